#include "worker/symbols/symbol_reader.hpp"

#include <cstring>
#include <deque>
#include <fstream>

#include <fmt/core.h>

#include "worker/symbols/debug_info.hpp"

namespace visor {
namespace {

class ElfSymbols final : public SymbolReader {
public:
    explicit ElfSymbols(std::uint64_t code_bias = 0) : code_bias_(code_bias) {}

    void add(std::unique_ptr<ElfFile> file) {
        file->visit_functions([&](std::uint64_t start, std::uint64_t size, const char* name) {
            entries_.push_back({start, size, name});
        });
        if (!debug_) debug_ = DebugInfo::open(*file);
        files_.push_back(std::move(file));
    }

    // All its addresses are 0 for a user who may not know them.
    void add_kernel() {
        std::ifstream list("/proc/kallsyms");
        for (std::string line; std::getline(list, line);) {
            const std::uint64_t address = std::strtoull(line.c_str(), nullptr, 16);
            if (address < code_bias_ || line.size() < 20 || (line[17] | 0x20) != 't') continue;
            names_.push_back(line.substr(19, line.find('\t') - 19));
            entries_.push_back({address - code_bias_, SymbolCode::max_bytes, names_.back().c_str()});
        }
        sort();
        for (std::size_t index = 1; index < entries_.size(); ++index) {
            entries_[index - 1].size =
                std::min(entries_[index - 1].size, entries_[index].start - entries_[index - 1].start);
        }
        if (std::unique_ptr<ElfFile> memory = ElfFile::open("/proc/kcore")) files_.push_back(std::move(memory));
    }

    // Of the names of one function, the plainest is kept.
    void sort() {
        std::ranges::sort(entries_, {},
                          [](const Entry& entry) { return std::pair(entry.start, std::strspn(entry.name, "_")); });
        entries_.erase(std::unique(entries_.begin(), entries_.end(),
                                   [](const Entry& a, const Entry& b) { return a.start == b.start; }),
                       entries_.end());
        entries_.shrink_to_fit();
    }

    bool has_files() const { return !files_.empty(); }
    bool has_lines() const { return debug_ != nullptr; }

    std::optional<Symbol> symbol_at(std::uint64_t offset) override {
        const auto later = std::ranges::upper_bound(entries_, offset, {}, &Entry::start);
        if (later == entries_.begin() || offset - later[-1].start >= later[-1].size) return std::nullopt;
        return Symbol{later[-1].start, later[-1].size, function_name(later[-1].name)};
    }

    std::vector<SourceFrame> frames_at(std::uint64_t offset, const Symbol& symbol) override {
        std::vector<SourceFrame> frames = debug_ ? debug_->frames_at(offset) : std::vector<SourceFrame>();
        if (frames.empty()) frames.emplace_back();
        frames.back().function = symbol.name;
        return frames;
    }

    std::string code_of(const Symbol& symbol) override {
        for (const std::unique_ptr<ElfFile>& file : files_) {
            if (std::string code = file->read(code_bias_ + symbol.start, symbol.size); !code.empty()) return code;
        }
        return "";
    }

    std::size_t memory_bytes() const override {
        return entries_.size() * sizeof(Entry) + names_.size() * 56 + (debug_ ? debug_->memory_bytes() : 0);
    }

    bool is_current() const override { return std::ranges::none_of(files_, &ElfFile::has_changed); }

private:
    struct Entry {
        std::uint64_t start;
        std::uint64_t size;
        const char* name;
    };

    const std::uint64_t code_bias_;
    std::vector<std::unique_ptr<ElfFile>> files_;
    std::unique_ptr<DebugInfo> debug_;
    std::vector<Entry> entries_;
    std::deque<std::string> names_;  // the kernel's
};

}  // namespace

std::unique_ptr<SymbolReader> SymbolReader::open(const Module& module,
                                                 std::span<const std::filesystem::path> candidates) {
    namespace fs = std::filesystem;
    if (module.path == Module::kernel) {
        auto kernel = std::make_unique<ElfSymbols>(module.bias);
        kernel->add_kernel();
        return kernel;
    }
    auto symbols = std::make_unique<ElfSymbols>();
    const fs::path own = module.path;
    std::string mismatch;
    std::string link;
    const auto consider = [&](const fs::path& path, std::unique_ptr<ElfFile> file) {
        if (!file) return;
        const bool is_namesake = path.filename() == own.filename() || path.stem() == own.filename();
        const std::string id = file->build_id();
        if (id == module.build_id && (is_namesake || !id.empty())) {
            if (file->debug_link() != nullptr) link = file->debug_link();
            symbols->add(std::move(file));
        } else if (is_namesake && mismatch.empty()) {
            mismatch = fmt::format("{} has the build id {}, and the capture's {} has {}", path.string(),
                                   id.empty() ? "none" : id, own.filename().string(),
                                   module.build_id.empty() ? "none" : module.build_id);
        }
    };
    for (const fs::path& path : candidates) {
        consider(path, ElfFile::open(path));
    }
    if (!symbols->has_files() && !mismatch.empty()) throw MismatchedBinary(mismatch);
    consider(own, module.path.starts_with("linux-vdso") ? ElfFile::open_vdso() : ElfFile::open(own));
    const fs::path system = "/usr/lib/debug";
    std::vector<fs::path> separate;
    if (module.build_id.size() > 2)
        separate.push_back(system / ".build-id" / module.build_id.substr(0, 2) /
                           (module.build_id.substr(2) + ".debug"));
    const fs::path folder = own.parent_path();
    if (!link.empty())
        separate.insert(separate.end(),
                        {folder / link, folder / ".debug" / link, system / folder.relative_path() / link});
    for (const fs::path& path : separate) {
        if (!symbols->has_lines()) consider(path, ElfFile::open(path));
    }
    symbols->sort();
    return symbols->has_files() ? std::move(symbols) : nullptr;
}

}  // namespace visor

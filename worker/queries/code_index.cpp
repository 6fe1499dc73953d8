#include "worker/queries/code_index.hpp"

#include <array>
#include <mutex>
#include <utility>

#include <fmt/core.h>

#include "worker/blocks/records.hpp"
#include "worker/wording/format.hpp"
#include "worker/wording/function_names.hpp"

namespace visor {
namespace {

constexpr std::size_t max_stack_frames = 1024;

std::string file_name_in(const std::string& path) {
    return path.substr(path.find_last_of("/\\") + 1);
}

bool is_systems(const std::string& path) {
    const std::string name = file_name_in(path);
    const auto is_under = [&](std::string_view folder) { return path.starts_with(folder); };
    const auto has = [&](std::string_view part) { return path.find(part) != std::string::npos; };
    return is_under("/usr/lib") || is_under("/lib") || is_under("/usr/include") || is_under("linux-vdso") ||
           path == Module::kernel || has(":\\windows\\") || has(":\\Windows\\") || has(":\\WINDOWS\\") ||
           has("\\Microsoft Visual Studio\\") || has("/visor_tracy/") || name.starts_with("libvisor") ||
           name == "visor.dll";
}

BlockPtr module_list_of(const Snapshot& snapshot) {
    const auto found = snapshot.lists.find(BlockType::modules);
    return found != snapshot.lists.end() ? found->second : nullptr;
}

}  // namespace

std::shared_ptr<const CodeIndex> CodeIndex::of(const Snapshot& snapshot) {
    struct Last {
        std::mutex mutex;
        std::array<std::uint64_t, 3> key{};
        std::weak_ptr<const CodeIndex> index;
    };
    // Never destroyed, since a view's thread may be running during exit.
    static Last& last = *new Last;
    const BlockPtr modules = module_list_of(snapshot);
    const std::array<std::uint64_t, 3> key{modules ? modules->serial() : 0, snapshot.code.size(),
                                           snapshot.code.empty() ? 0 : snapshot.code.back()->serial()};
    std::unique_lock lock(last.mutex);
    if (std::shared_ptr<const CodeIndex> held = last.index.lock(); held && last.key == key) return held;
    lock.unlock();
    const auto made = std::make_shared<CodeIndex>();
    made->update(snapshot, snapshot.code.size());
    lock.lock();
    last.key = key;
    last.index = made;
    return made;
}

void CodeIndex::update(const Snapshot& snapshot, std::size_t blocks) {
    if (const BlockPtr list = module_list_of(snapshot); list != module_list_ || nameless_.empty()) {
        module_list_ = list;
        modules_ = list ? decode_records<Module>(*list) : std::vector<Module>();
        nameless_.clear();
        for (std::size_t number = 0; number <= modules_.size(); ++number) {
            const std::string& path = module(code_address(number, 0)).path;
            const std::string image = file_name_in(path);
            const std::string name = image.empty() ? "[unknown]" : image.starts_with('[') ? image : "[" + image + "]";
            Function& function = functions_[{CodeAddress::none, false, name}];
            function = {.name = name, .image = image, .is_external = is_systems(path)};
            nameless_.push_back({&function, &*files_.emplace().first});
        }
    }
    for (; blocks_ < blocks; ++blocks_) {
        const Block& block = *snapshot.code[blocks_];
        if (block.series() == code_series<StackNode>) {
            std::ranges::copy(decode_records<StackNode>(block), std::back_inserter(nodes_));
        } else if (block.series() == code_series<CodeLocation>) {
            for (const CodeLocation& location : decode_records<CodeLocation>(block)) {
                add(location);
            }
        } else if (block.series() == code_series<SymbolCode>) {
            for (SymbolCode& code : decode_records<SymbolCode>(block)) {
                code_[code.symbol] = std::move(code.bytes);
            }
        }
    }
}

const Function* CodeIndex::function_for(const CodeLocation& location, const SourceFrame& frame) {
    const bool is_inlined = &frame != &location.frames.back();
    const auto [entry, is_new] = functions_.try_emplace({location.symbol, is_inlined, frame.function});
    Function& function = entry->second;
    if (is_new || function.file.empty()) {
        const std::string& path = location.image.empty() ? module(location.address).path : location.image;
        function = {frame.function,
                    file_name_in(path),
                    frame.file,
                    frame.line,
                    location.symbol,
                    is_inlined,
                    is_systems(path) || is_systems(frame.file)};
    }
    if (frame.file == function.file && frame.line > 0)
        function.line = std::min(function.line > 0 ? function.line : frame.line, frame.line);
    return &function;
}

void CodeIndex::add(const CodeLocation& location) {
    if (location.frames.empty()) return;
    std::vector<CodeFrame>& frames = frames_[location.address];
    frames.clear();
    for (const SourceFrame& frame : location.frames) {
        frames.push_back({function_for(location, frame), &*files_.insert(frame.file).first, frame.line});
    }
}

std::vector<CodeAddress> CodeIndex::addresses_of(StackId stack, CodeAddress address) const {
    std::vector<CodeAddress> addresses;
    if (address != CodeAddress::none) addresses.push_back(address);
    while (stack != StackId::none && raw(stack) <= nodes_.size() && addresses.size() < max_stack_frames) {
        const StackNode& node = nodes_[raw(stack) - 1];
        addresses.push_back(node.address);
        stack = node.caller;
    }
    return addresses;
}

std::span<const CodeFrame> CodeIndex::frames_at(CodeAddress address) const {
    if (const auto found = frames_.find(address); found != frames_.end()) return found->second;
    return {&nameless_[module_of(address) < nameless_.size() ? module_of(address) : 0], 1};
}

std::string_view CodeIndex::code_of(CodeAddress symbol) const {
    const auto found = code_.find(symbol);
    return found != code_.end() ? std::string_view(found->second) : "";
}

const Module& CodeIndex::module(CodeAddress address) const {
    static const Module& unknown = *new Module();
    return module_of(address) - 1 < modules_.size() ? modules_[module_of(address) - 1] : unknown;
}

const Function* CodeIndex::only_symbol_named(std::string_view name) const {
    const Function* found = nullptr;
    const std::string qualified = "::" + std::string(name);
    for (const auto& [key, function] : functions_) {
        if (function.is_inlined || (function.name != name && !function.name.ends_with(qualified))) continue;
        if (std::exchange(found, &function) != nullptr) return nullptr;
    }
    return found;
}

std::vector<std::string> describe_stack(const CodeIndex& index, StackId stack) {
    std::vector<std::string> lines;
    for (const CodeAddress address : index.addresses_of(stack)) {
        for (const CodeFrame& frame : index.frames_at(address)) {
            const Function& function = *frame.function;
            const std::string where = !frame.file->empty() ? fmt::format("{}:{}", file_name_in(*frame.file), frame.line)
                                      : function.name.starts_with('[') ? fmt::format("+{:#x}", offset_of(address))
                                                                       : function.image;
            lines.push_back(fmt::format("{} ({}{})", shown_function(function.name), shown(where),
                                        function.is_inlined ? ", inlined" : ""));
        }
    }
    return lines;
}

std::vector<std::string> describe_stack(const Snapshot& snapshot, StackId stack) {
    return stack == StackId::none ? std::vector<std::string>() : describe_stack(*CodeIndex::of(snapshot), stack);
}

}  // namespace visor

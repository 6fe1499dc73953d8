#include "profiler/files/symbolize.hpp"

#include <fmt/core.h>

#include "client/log.hpp"
#include "client/path.hpp"
#include "worker/blocks/block_builder.hpp"
#include "worker/file/capture_file.hpp"
#include "worker/file/capture_writer.hpp"
#include "worker/queries/stack_costs.hpp"
#include "worker/symbols/symbolizer.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_searched_files = 200'000;

std::vector<fs::path> files_among(const std::vector<fs::path>& search) {
    std::vector<fs::path> files;
    for (const fs::path& place : search) {
        if (!fs::exists(place)) throw std::runtime_error(utf8_of(place) + ": there is no such folder");
        if (!fs::is_directory(place)) {
            files.push_back(place);
            continue;
        }
        for (const fs::directory_entry& entry :
             fs::recursive_directory_iterator(place, fs::directory_options::skip_permission_denied)) {
            std::error_code ignored;
            if (entry.is_regular_file(ignored)) files.push_back(entry.path());
            if (files.size() > max_searched_files)
                throw std::runtime_error(utf8_of(place) + " has over 200,000 files; name a smaller folder");
        }
    }
    return files;
}

// Whether each was sampled, and so needs its code.
std::map<CodeAddress, bool> addresses_in(const Snapshot& capture, const CodeIndex& index) {
    std::map<CodeAddress, bool> addresses;
    for (const StackNode& node : index.nodes()) {
        addresses.try_emplace(node.address);
    }
    for (const bool waits : {true, false}) {
        StackWeights sampled;
        add_samples(sampled, capture, {{0, max_time}, {}, waits});
        for (const auto& [stack, weight] : sampled) {
            for (const CodeAddress address : index.addresses_of(stack.second, stack.first)) {
                addresses[address] = !waits;
            }
        }
    }
    return addresses;
}

}  // namespace

void symbolize_capture(const fs::path& input, const std::vector<fs::path>& search, const fs::path& output) {
    CaptureFile file(input);
    const auto capture = std::make_shared<Snapshot>(*file.latest());
    const std::shared_ptr<const CodeIndex> index = CodeIndex::of(*capture);
    const std::map<CodeAddress, bool> addresses = addresses_in(*capture, *index);
    if (addresses.empty()) throw std::runtime_error(utf8_of(input) + ": it has no stacks or samples");

    struct Tally {
        std::size_t addresses = 0;
        std::size_t named = 0;
    };
    std::map<std::string, Tally> modules;
    Symbolizer symbolizer(SIZE_MAX, files_among(search));
    BlockBuilder builder([&](const BlockPtr& block) { capture->add(block); });
    for (const auto& [address, is_sampled] : addresses) {
        const Module& module = index->module(address);
        // This machine's kernel is at other addresses.
        if (module.path.empty() || module.path == Module::kernel) continue;
        FoundSymbols found;
        const bool is_found = symbolizer.resolve(module, address, is_sampled, found);
        Tally& tally = modules[module.path];
        ++tally.addresses;
        tally.named += is_found || index->function_at(address).symbol != CodeAddress::none ? 1 : 0;
        for (const CodeLocation& location : found.locations) {
            // What the game's own machine knew is not replaced by less.
            if (index->frames_at(location.address).back().file->empty())
                builder.add(code_series<CodeLocation>, location);
        }
        for (const SymbolCode& code : found.code) {
            if (index->code_of(code.symbol).empty()) builder.add(code_series<SymbolCode>, code);
        }
    }
    builder.seal();
    file.check_unchanged();
    save_capture(capture, output);
    for (const auto& [path, tally] : modules) {
        log_line(fmt::format("{}: {} of {} addresses have names", printable(path), format_count(tally.named),
                             format_count(tally.addresses)));
    }
    log_line("saved " + printable(utf8_of(output)));
}

}  // namespace visor

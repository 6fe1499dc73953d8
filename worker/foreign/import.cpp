#include "worker/foreign/import.hpp"

#include "worker/foreign/trace_readers.hpp"

namespace visor {

std::vector<std::string> import_trace(ByteSpan file, const std::function<void(ByteSpan)>& on_read, Snapshot& snapshot,
                                      Progress& progress) {
    TraceInput input(file, on_read);
    if (!input.extend_to(8) && !input.fault().empty()) throw std::runtime_error(input.fault());
    ImportedTrace trace(snapshot);
    const bool is_fuchsia = is_fuchsia_trace(input.ahead());
    const bool is_whole = is_fuchsia ? read_fuchsia_trace(input, trace) : read_chrome_trace(input, trace);
    trace.finish(progress);

    std::vector<std::string> remarks = trace.complaints.lines();
    if (!is_whole || !input.fault().empty()) {
        snapshot.truncated = true;
        remarks.push_back(input.fault().empty() ? "it breaks off within an event" : input.fault());
    }
    std::vector<HostFact> facts{{"imported from", is_fuchsia ? "Fuchsia trace" : "Chrome trace"}};
    for (const std::string& remark : remarks) {
        facts.push_back({"import remark " + std::to_string(facts.size()), remark});
    }
    snapshot.add(encode_list(facts));
    return remarks;
}

}  // namespace visor

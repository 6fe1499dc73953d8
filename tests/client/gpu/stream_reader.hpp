// Records for as long as it exists, and reads the GPU events out of the threads' streams as the
// collector would.
#pragma once

#include <string>
#include <vector>

#include "client/gpu_events.hpp"
#include "client/recorder.hpp"

namespace visor::test {

class StreamReader {
public:
    StreamReader();
    StreamReader(const StreamReader&) = delete;
    StreamReader& operator=(const StreamReader&) = delete;
    ~StreamReader();

    // Brings the members below up to date.
    void read();
    std::string name_of(const GpuZoneEvent& zone) const;
    std::vector<std::string> names() const;

    std::vector<GpuZoneEvent> zones;
    std::uint64_t lost = 0;
    std::vector<GpuContextInfo> contexts;  // in order of creation

private:
    Recorder& recorder_;
    std::uint64_t contexts_version_ = 0;
};

}  // namespace visor::test

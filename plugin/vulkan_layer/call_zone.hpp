// CPU zones around the game's Vulkan calls.
#pragma once

#include <cstdint>

#include <visor/visor.h>

namespace visor::layer {

// It has no location, since the layer's own would not help the user.
constexpr VisorSite call_site(const char* name, std::uint32_t flags = 0) {
    return {.name = name, .flags = flags};
}

class CallZone {
public:
    explicit CallZone(VisorSite& site, bool recorded = true) : zone_(recorded ? visor_zone_begin(&site) : 0) {}
    ~CallZone() { visor_zone_end(zone_); }
    CallZone(const CallZone&) = delete;
    CallZone& operator=(const CallZone&) = delete;

    VisorZone get() const { return zone_; }

private:
    VisorZone zone_;
};

}  // namespace visor::layer

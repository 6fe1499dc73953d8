// The zones around a game's presents, fence waits and pipeline creations.
#include <visor/d3d12.h>

#include "client/compiler.hpp"
#include "client/instrumentation.hpp"

using namespace visor;

namespace {

// The macros are expressions, and so have no variable to keep the zone in. Only the outermost call gets one.
struct OpenCall {
    int depth;
    VisorZone zone;
};

VISOR_THREAD_LOCAL OpenCall open_call{};

constinit VisorSite present_site{.name = "Present", .flags = VISOR_SITE_WAITING};
constinit VisorSite wait_site{.name = "Wait for fence", .flags = VISOR_SITE_WAITING};

void end_call() {
    OpenCall& call = own_copy(open_call);
    if (--call.depth == 0) visor_zone_end(call.zone);
}

}  // namespace

void visor_detail_d3d12_begin_call(uint32_t kind) {
    OpenCall& call = own_copy(open_call);
    if (call.depth++ != 0) return;
    call.zone = kind == VISOR_DETAIL_D3D12_COMPILE
                    ? begin_compilation_zone("CreatePipelineState")
                    : visor_zone_begin(kind == VISOR_DETAIL_D3D12_PRESENT ? &present_site : &wait_site);
}

HRESULT visor_detail_d3d12_end_call(HRESULT result) {
    end_call();
    return result;
}

DWORD visor_detail_d3d12_end_wait(DWORD result) {
    end_call();
    return result;
}

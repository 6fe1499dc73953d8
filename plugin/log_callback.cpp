// The game's callback for Visor's log.
#include <visor/log.h>

#include <mutex>
#include <string>

#include "client/instrumentation.hpp"
#include "client/log_route.hpp"
#include "client/recorder.hpp"
#include "plugin/code_identity.hpp"
#include "plugin/lifetime.hpp"
#include "plugin/session.hpp"

namespace visor {
namespace {

struct LogCallback {
    VisorLogCallback function = nullptr;
    void* user = nullptr;
    CodeIdentity identity;
};

// Held during the call, which may set another callback.
std::recursive_mutex log_mutex;
LogCallback log_callback;

bool give_to_log_callback(std::string_view text) noexcept {
    if (threads_are_gone()) return false;
    const Unrecorded unrecorded;
    const std::lock_guard lock(log_mutex);
    // Its module may have been unloaded, and another loaded in its place.
    if (log_callback.function == nullptr ||
        identify(reinterpret_cast<const void*>(log_callback.function)) != log_callback.identity)
        return false;
    try {
        log_callback.function(std::string(text).c_str(), log_callback.user);
        return true;
    } catch (...) {
        return false;
    }
}

// Runs before the destructors of the static objects that the game had made when it first set a callback.
void forget_log_callback() {
    visor_on_log(nullptr, nullptr);
}

}  // namespace
}  // namespace visor

void visor_on_log(VisorLogCallback callback, void* user) {
    using namespace visor;
    if (threads_are_gone()) return;
    const Unrecorded unrecorded;
    [[maybe_unused]] static const bool registered = (call_at_exit(forget_log_callback), true);
    const LogCallback next{callback, user, identify(reinterpret_cast<const void*>(callback))};
    const std::lock_guard lock(log_mutex);
    log_callback = next;
    log_route = give_to_log_callback;
}

#include "plugin/saved_callback.hpp"

#include <mutex>

#include "client/instrumentation.hpp"
#include "client/path.hpp"
#include "client/recorder.hpp"
#include "plugin/code_identity.hpp"
#include "plugin/lifetime.hpp"
#include "plugin/session.hpp"

namespace visor {
namespace {

struct Callback {
    VisorSavedCallback function = nullptr;
    void* user = nullptr;
    CodeIdentity identity;
};

// Held during the call, which may set another callback.
std::recursive_mutex mutex;
Callback current_callback;

// Runs before the destructors of the static objects that the game had made when it first set a
// callback, which is the last moment at which the callback can use them.
void finish_with_callback() {
    if (threads_are_gone() || is_own_thread()) return;
    flush_saves();
    const std::lock_guard lock(mutex);
    current_callback = {};
}

}  // namespace

void call_saved_callback(const std::filesystem::path& path, Save::Reason reason) {
    const std::lock_guard lock(mutex);
    // Its module may have been unloaded, and another loaded in its place.
    if (current_callback.function == nullptr ||
        identify(reinterpret_cast<const void*>(current_callback.function)) != current_callback.identity)
        return;
    const RunningGameCode recorded;
    current_callback.function(utf8_of(path).c_str(),
                              reason == Save::Reason::hitch   ? VISOR_SAVED_FOR_HITCH
                              : reason == Save::Reason::stall ? VISOR_SAVED_FOR_STALL
                                                              : VISOR_SAVED_ON_REQUEST,
                              current_callback.user);
}

}  // namespace visor

void visor_on_saved(VisorSavedCallback function, void* user) {
    using namespace visor;
    if (threads_are_gone()) return;
    const Unrecorded unrecorded;
    [[maybe_unused]] static const bool registered = (call_at_exit(finish_with_callback), true);
    const Callback next{function, user, identify(reinterpret_cast<const void*>(function))};
    const std::lock_guard lock(mutex);
    current_callback = next;
}

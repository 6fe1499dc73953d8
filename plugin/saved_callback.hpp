// The game's callback for saved captures.
#pragma once

#include "worker/file/saver.hpp"

namespace visor {

// For the saver's thread.
void call_saved_callback(const std::filesystem::path& path, Save::Reason reason);

}  // namespace visor

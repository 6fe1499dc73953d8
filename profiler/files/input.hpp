// How the commands read a capture or a trace, and show that they are at work.
#pragma once

#include "worker/file/capture_file.hpp"

namespace visor {

// Runs `work` on another thread. Ctrl+C cancels it, once count_interrupts() has been called.
void with_progress(const char* doing, const std::function<void(Progress&)>& work);

// Says on stderr what an import could not use.
std::unique_ptr<CaptureFile> open_input(const std::string& path);

}  // namespace visor

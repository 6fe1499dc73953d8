// All of Tracy's C functions, for an engine that compiles this one file. It then links Visor's library.
#ifdef TRACY_ENABLE
// NOLINTBEGIN(bugprone-suspicious-include)
#include "visor_tracy/frames.cpp"
#include "visor_tracy/gpu.cpp"
#include "visor_tracy/locks.cpp"
#include "visor_tracy/memory.cpp"
#include "visor_tracy/plots.cpp"
#include "visor_tracy/sections.cpp"
#include "visor_tracy/zones.cpp"
// NOLINTEND(bugprone-suspicious-include)
#endif

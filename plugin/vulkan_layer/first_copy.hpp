// A game may ship its own copy of this library, which is then loaded beside the layer's.
#pragma once

namespace visor::layer {

// The exported function of the copy that the process loaded first, or null if that is this one.
void* function_of_earlier_copy(const char* name);

}  // namespace visor::layer

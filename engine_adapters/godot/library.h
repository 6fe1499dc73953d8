/* Finds Visor for the add-on. */
#ifndef VISOR_GODOT_LIBRARY_H
#define VISOR_GODOT_LIBRARY_H

#include <visor/load.h>

/* Has the Vulkan loader find the layer that is beside the add-on, if it is there. Call it before Vulkan starts. */
void offer_own_layer(void);

/* Returns false unless the game was started by `visor run`, or the add-on has Visor beside it. */
bool load_library(VisorApi* api);

#endif

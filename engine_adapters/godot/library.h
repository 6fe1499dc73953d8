/* What the add-on needs of the system. */
#ifndef VISOR_GODOT_LIBRARY_H
#define VISOR_GODOT_LIBRARY_H

#include <visor/load.h>

/* Has the Vulkan loader find the layer that is beside the add-on, if it is there. Call it before Vulkan starts. */
void offer_own_layer(void);

/* Returns false unless the game was started by `visor run`, or the add-on has Visor beside it. */
bool load_library(VisorApi* api);

/* The path in `--remote-debug unix://PATH` if the add-on is to listen there, or null. Free it. */
char* debugger_socket(void);

#endif

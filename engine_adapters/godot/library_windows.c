#include "library.h"

/* The Windows add-on has no layer of its own. */
void offer_own_layer(void) {}

bool load_library(VisorApi* api) {
    return GetModuleHandleW(L"visor.dll") != NULL && visor_load(api, NULL);
}

char* debugger_socket(void) {
    return NULL;
}

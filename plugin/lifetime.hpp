// How the library's life is tied to the process's.
#pragma once

namespace visor {

// Writers, threads' destructors and exit handlers must outlast a host that unloads the library.
void pin_library();

// Whether the executable has VISOR_STAY_DORMANT().
bool program_stays_dormant();

// Has `callback` run when the program calls exit() or returns from main, while its threads still run, and
// before what was registered earlier. It may run again afterwards, when they are gone.
void call_at_exit(void (*callback)());

// Whether the caller is within a DLL's constructors or destructors, during which no thread starts or ends.
bool holds_up_threads();

}  // namespace visor

/* module_host ENDING: has never heard of Visor, and loads a DLL that has. */
#include <stdio.h>
#include <string.h>
#include <windows.h>

static void call(HMODULE module, const char* name, int argument) {
    ((void (*)(int))(ULONG_PTR)GetProcAddress(module, name))(argument);
}

int main(int argc, char** argv) {
    const char* const ending = argc > 1 ? argv[1] : "";
    /* Visor's slot is then not among the thread's first 64. */
    for (int slot = 0; slot < 100; ++slot) {
        TlsAlloc();
    }
    const HMODULE module = LoadLibraryW(L"engine.dll");
    int (*const slow_calls)(void) = (int (*)(void))(ULONG_PTR)GetProcAddress(module, "slow_calls");
    slow_calls();
    call(module, "play", 10000);
    printf("%d", slow_calls());
    fflush(stdout);
    if (strcmp(ending, "return") != 0) call(module, "stop_when_unloaded", 0);
    if (strcmp(ending, "ExitProcess") == 0) {
        Sleep(2500); /* an output is at most a second behind */
        ExitProcess(7);
    }
    FreeLibrary(module);
    return 0;
}

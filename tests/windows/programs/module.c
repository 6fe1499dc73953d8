/* One of a game's DLLs. */
#include <stdlib.h>
#include <windows.h>

#include <visor/visor.h>

static LONG calls;
static VisorZone (*library_begin)(VisorSite*);
static void (*library_end)(VisorZone);
extern void* __imp_visor_zone_begin;
extern void* __imp_visor_zone_end;

static VisorZone counted_begin(VisorSite* site) {
    InterlockedIncrement(&calls);
    return library_begin(site);
}

static void counted_end(VisorZone zone) {
    InterlockedIncrement(&calls);
    library_end(zone);
}

static ULONG_PTR replace_import(void** import, ULONG_PTR function) {
    DWORD protection = 0;
    VirtualProtect(import, sizeof *import, PAGE_READWRITE, &protection);
    return (ULONG_PTR)InterlockedExchangePointer(import, (void*)function);
}

/* How many of its zones' beginnings and ends have left the fast path since the first call. */
__declspec(dllexport) int slow_calls(void) {
    if (!library_begin) {
        library_begin = (VisorZone(*)(VisorSite*))replace_import(&__imp_visor_zone_begin, (ULONG_PTR)counted_begin);
        library_end = (void (*)(VisorZone))replace_import(&__imp_visor_zone_end, (ULONG_PTR)counted_end);
    }
    return calls;
}

__declspec(dllexport) void play(int zones) {
    for (; zones > 0; --zones) {
        VISOR_ZONE_BEGIN(zone, PROGRAM);
        VISOR_ZONE_END(zone);
    }
}

/* As the destructor of a static object would. */
__declspec(dllexport) void stop_when_unloaded(int unused) {
    (void)unused;
    atexit(visor_stop);
}

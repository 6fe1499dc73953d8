/* Routes Visor's log (C99). */
#ifndef VISOR_LOG_H
#define VISOR_LOG_H

#include "visor.h"

#ifdef __cplusplus
extern "C" {
#endif

/* `line` has no prefix and no newline, and lasts for the call. */
typedef void (*VisorLogCallback)(const char* line, void* user);

/* Visor's complaints go to `callback` in place of stderr, until exit begins or this is called with null. It runs
 * on any thread, one call at a time, perhaps within a call to Visor. So it must not call Visor, except for
 * markup, which is ignored. Once this returns, the previous callback is not running, unless it is the caller. */
VISOR_API void visor_on_log(VisorLogCallback callback, void* user);

#ifdef __cplusplus
}
#endif

#endif

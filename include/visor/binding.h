/* For a binding to another language or another profiler's interface (C99). A game needs none of it.
 * The rules of visor.h hold, but there are no macros. */
#ifndef VISOR_BINDING_H
#define VISOR_BINDING_H

#include "visor.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Sets the `id` of a site that is filled at run time, whose strings have these sizes and may go afterwards. A
 * site with that id and no strings is then as good, in any later recording too. Equal sites share an id, and count
 * among those that can be made at run time. The id is 0 if nothing is being recorded. */
VISOR_API void visor_site_intern(VisorSite* site, size_t name_size, size_t function_size, size_t file_size);

typedef enum VisorUnit { VISOR_UNIT_NONE, VISOR_UNIT_BYTES, VISOR_UNIT_PERCENT } VisorUnit;

/* As visor_plot. A name makes one plot for each unit that it is given. */
VISOR_API void visor_plot_in(const char* name, double value, VisorUnit unit);

/* For an engine that knows how long something took in a frame, but not when: its calls in the present main frame,
 * or one up to 15 before it, and their time without and with what they called. `site` has been interned. */
VISOR_API void visor_frame_total(const VisorSite* site, uint32_t frames_ago, uint32_t calls, double self_ms,
                                 double total_ms);

#ifdef __cplusplus
}
#endif

#endif

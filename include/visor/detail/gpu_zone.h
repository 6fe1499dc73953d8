/* What the headers of the graphics APIs share. Not for direct use. */
#ifndef VISOR_DETAIL_GPU_ZONE_H
#define VISOR_DETAIL_GPU_ZONE_H

#include "../visor.h"

/* An open GPU zone, or 0 for one that is not being recorded. */
typedef uint64_t VisorGpuZone;

/* Keeps a pointer from being an unused variable when Visor is disabled, without evaluating it. */
#define VISOR_DETAIL_MENTION(pointer) (void)sizeof((const void*)(pointer))

#define VISOR_DETAIL_IS_COMPILED_IN(category) ((category) == 0 || (VISOR_CATEGORIES & (category)) != 0)

#endif

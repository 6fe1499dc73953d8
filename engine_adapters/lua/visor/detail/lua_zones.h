/* Keeps a Lua state's zones nested. Not for direct use.
 *
 * Lua does not report the functions that an error or a yield leaves, so ends are not matched with beginnings.
 * Each zone notes the depth of its function, and ends once the stack is seen to be shallower. */
#ifndef VISOR_DETAIL_LUA_ZONES_H
#define VISOR_DETAIL_LUA_ZONES_H

#include <limits.h>

#include "lua_sites.h"

#define VISOR_LUA_MOST_OPEN 200

typedef enum VisorLuaKind { VISOR_LUA_COROUTINE, VISOR_LUA_CALL, VISOR_LUA_MARKED } VisorLuaKind;

/* A zone, or the coroutine that owns the zones after it. */
typedef struct VisorLuaEntry {
    VisorLuaKind kind;
    int depth;
    uint32_t site;
    VisorZone zone;
    lua_State* coroutine;
} VisorLuaEntry;

typedef struct VisorLuaZones {
    VisorLuaEntry open[VISOR_LUA_MOST_OPEN];
    int count;
    int refused;     /* marked zones for which there was no room, and whose ends are to come */
    lua_State* main; /* null if Lua 5.1 has not shown it */
    bool tracing;
    bool jit_was_on;
} VisorLuaZones;

static inline void visor_lua_pop(VisorLuaZones* zones) {
    visor_zone_end(zones->open[--zones->count].zone);
    zones->refused = 0;
}

static inline int visor_lua_finalise(lua_State* lua) {
    VisorLuaZones* zones = (VisorLuaZones*)lua_touserdata(lua, 1);
    while (zones->count > 0)
        visor_lua_pop(zones);
    return 0;
}

static inline VisorLuaZones* visor_lua_zones(lua_State* lua) {
    lua_getfield(lua, LUA_REGISTRYINDEX, "visor.zones");
    VisorLuaZones* zones = (VisorLuaZones*)lua_touserdata(lua, -1);
    lua_pop(lua, 1);
    if (zones != NULL) return zones;
    zones = (VisorLuaZones*)memset(lua_newuserdata(lua, sizeof *zones), 0, sizeof *zones);
    lua_newtable(lua);
    lua_pushcfunction(lua, visor_lua_finalise);
    lua_setfield(lua, -2, "__gc");
    lua_setmetatable(lua, -2);
    lua_setfield(lua, LUA_REGISTRYINDEX, "visor.zones");
#if LUA_VERSION_NUM >= 502
    lua_rawgeti(lua, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
    zones->main = lua_tothread(lua, -1);
#else
    zones->main = lua_pushthread(lua) ? lua : NULL;
#endif
    lua_pop(lua, 1);
    return zones;
}

static inline bool visor_lua_push(VisorLuaZones* zones, VisorLuaEntry entry) {
    if (zones->count == VISOR_LUA_MOST_OPEN) return false;
    VisorSite site = {NULL, NULL, NULL, 0, 0, 0, 0, entry.site};
    entry.zone = entry.site != 0 ? visor_zone_begin(&site) : 0u;
    zones->open[zones->count++] = entry;
    return true;
}

/* Ends the zones of the last coroutine, and keeps them for when it goes on. */
static inline void visor_lua_park(lua_State* lua, VisorLuaZones* zones) {
    const int end = zones->count;
    do
        visor_lua_pop(zones);
    while (zones->open[zones->count].kind != VISOR_LUA_COROUTINE);
    const int first = zones->count + 1;
    visor_lua_push_table(lua, "visor.coroutines", "");
    visor_lua_push_table(lua, "visor.parked", "k");
    lua_rawgeti(lua, -2, first);
    lua_pushlstring(lua, (const char*)(zones->open + first), (size_t)(end - first) * sizeof(VisorLuaEntry));
    lua_rawset(lua, -3);
    lua_pushnil(lua);
    lua_rawseti(lua, -3, first);
    lua_pop(lua, 2);
}

static inline void visor_lua_unpark(lua_State* lua, VisorLuaZones* zones) {
    VisorLuaEntry entry = {VISOR_LUA_COROUTINE, 0, 0, 0, lua};
    size_t size = 0;
    if (zones->count == VISOR_LUA_MOST_OPEN) return;
    /* This table keeps it from being collected while an entry points to it. */
    visor_lua_push_table(lua, "visor.coroutines", "");
    lua_pushthread(lua);
    lua_rawseti(lua, -2, zones->count + 1);
    visor_lua_push(zones, entry);
    visor_lua_push_table(lua, "visor.parked", "k");
    lua_pushthread(lua);
    lua_rawget(lua, -2);
    const char* parked = lua_tolstring(lua, -1, &size);
    for (size_t at = 0; at < size; at += sizeof entry) {
        memcpy(&entry, parked + at, sizeof entry);
        /* With no hook, nothing would end a call. */
        if (entry.kind == VISOR_LUA_MARKED || lua_gethook(lua) != NULL) visor_lua_push(zones, entry);
    }
    lua_pop(lua, 3);
}

static inline lua_State* visor_lua_last_coroutine(const VisorLuaZones* zones) {
    return zones->count > 0 ? zones->open[zones->count - 1].coroutine : NULL;
}

/* Parks the coroutines that have yielded or ended, down to `kept`. */
static inline void visor_lua_park_idle(lua_State* lua, VisorLuaZones* zones, const lua_State* kept) {
    lua_Debug call;
    lua_State* last = NULL;
    while ((last = visor_lua_last_coroutine(zones)) != NULL && last != kept &&
           (lua_status(last) != 0 || !lua_getstack(last, 0, &call)))
        visor_lua_park(lua, zones);
}

/* Makes `lua` the last coroutine. Returns false if there is no room. */
static inline bool visor_lua_enter(lua_State* lua, VisorLuaZones* zones) {
    if (visor_lua_last_coroutine(zones) == lua) return true;
    for (int at = 0; at < zones->count; ++at) {
        if (zones->open[at].coroutine != lua) continue;
        while (visor_lua_last_coroutine(zones) != lua)
            visor_lua_park(lua, zones);
        return true;
    }
    visor_lua_park_idle(lua, zones, lua);
    visor_lua_unpark(lua, zones);
    return visor_lua_last_coroutine(zones) == lua;
}

/* Each probe walks the stack, so the search starts at the last zone's depth, which is nearly right. It gives up
 * just above that if no more zones have room. */
static inline int visor_lua_depth(lua_State* lua, const VisorLuaZones* zones) {
    lua_Debug call;
    int depth = zones->open[zones->count - 1].depth;
    while (depth > 0 && !lua_getstack(lua, depth - 1, &call))
        --depth;
    const int most = zones->count == VISOR_LUA_MOST_OPEN ? depth + 2 : INT_MAX;
    while (depth < most && lua_getstack(lua, depth, &call))
        ++depth;
    return depth;
}

/* Ends the last coroutine's zones that are deeper, and returns whether there were any. */
static inline bool visor_lua_leave(VisorLuaZones* zones, int depth) {
    const int count = zones->count;
    while (zones->open[zones->count - 1].kind != VISOR_LUA_COROUTINE && zones->open[zones->count - 1].depth > depth)
        visor_lua_pop(zones);
    return zones->count != count;
}

#endif

/* Visor for a host that embeds Lua 5.1 to 5.4 or LuaJIT (C99).
 * Without VISOR_ENABLE, scripts get the same functions, which do nothing. */
#ifndef VISOR_LUA_H
#define VISOR_LUA_H

/* A host whose Lua is compiled as C++ includes lua.h first. */
#if defined(__cplusplus) && !defined(LUA_VERSION_NUM)
#include <lua.hpp>
#else
#include <lauxlib.h>
#endif
#include <visor/visor.h>

#ifdef VISOR_ENABLE
#include "detail/lua_functions.h"
#define VISOR_LUA_FUNCTION(function) function
#else
#define VISOR_LUA_FUNCTION(function) visor_lua_nothing
#endif

static inline int visor_lua_nothing(lua_State* lua) {
    (void)lua;
    return 0;
}

static inline void visor_lua_set(lua_State* lua, const char* name, lua_CFunction function) {
    lua_pushcfunction(lua, function);
    lua_setfield(lua, -2, name);
}

/* Pushes the module. It suits luaL_requiref and package.preload. */
static inline int visor_lua_open(lua_State* lua) {
    VISOR_DETAIL_CALL((void)visor_lua_zones(lua));
    lua_newtable(lua);
    visor_lua_set(lua, "zone_begin", VISOR_LUA_FUNCTION(visor_lua_zone_begin));
    visor_lua_set(lua, "zone_end", VISOR_LUA_FUNCTION(visor_lua_zone_end));
    visor_lua_set(lua, "zone_text", VISOR_LUA_FUNCTION(visor_lua_zone_text));
    visor_lua_set(lua, "zone_name", VISOR_LUA_FUNCTION(visor_lua_zone_name));
    visor_lua_set(lua, "frame", VISOR_LUA_FUNCTION(visor_lua_frame));
    visor_lua_set(lua, "plot", VISOR_LUA_FUNCTION(visor_lua_plot));
    visor_lua_set(lua, "message", VISOR_LUA_FUNCTION(visor_lua_message));
    visor_lua_set(lua, "trace_calls", VISOR_LUA_FUNCTION(visor_lua_trace_calls));
    return 1;
}

/* Ends the zones that an error or a yield has left open. Call it after lua_pcall fails and after lua_resume,
 * with the state that the host called from. */
static inline void visor_lua_returned(lua_State* lua) {
#ifdef VISOR_ENABLE
    if (!lua_checkstack(lua, LUA_MINSTACK)) return;
    VisorLuaZones* zones = visor_lua_zones(lua);
    if (visor_lua_enter(lua, zones)) visor_lua_leave(zones, visor_lua_depth(lua, zones));
#else
    (void)lua;
#endif
}

#endif

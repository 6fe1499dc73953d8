/* The functions that scripts call. Not for direct use. */
#ifndef VISOR_DETAIL_LUA_FUNCTIONS_H
#define VISOR_DETAIL_LUA_FUNCTIONS_H

#include "lua_trace.h"

/* Ends what the calling script has outlived, and returns the depth of its function, or -1 if there is no room. */
static inline int visor_lua_catch_up(lua_State* lua, VisorLuaZones* zones) {
    if (!visor_lua_enter(lua, zones)) return -1;
    const int depth = visor_lua_depth(lua, zones) - 1;
    visor_lua_leave(zones, depth);
    return depth;
}

static inline int visor_lua_zone_begin(lua_State* lua) {
    const char* name = luaL_optstring(lua, 1, NULL);
    VisorLuaZones* zones = visor_lua_zones(lua);
    VisorLuaEntry entry = {VISOR_LUA_MARKED, visor_lua_catch_up(lua, zones), 0, 0, lua};
    lua_Debug caller;
    if (entry.depth < 0) return 0;
    if (lua_getstack(lua, 1, &caller) || lua_getstack(lua, 0, &caller)) {
        lua_getinfo(lua, "Sl", &caller);
        entry.site =
            name != NULL ? visor_lua_intern(name, &caller, caller.currentline) : visor_lua_site_of(lua, &caller);
    }
    if (!visor_lua_push(zones, entry)) ++zones->refused;
    return 0;
}

static inline int visor_lua_zone_end(lua_State* lua) {
    VisorLuaZones* zones = visor_lua_zones(lua);
    if (!visor_lua_enter(lua, zones)) return 0;
    const int depth = visor_lua_depth(lua, zones) - 1;
    const bool ended_some = visor_lua_leave(zones, depth);
    const VisorLuaEntry* last = &zones->open[zones->count - 1];
    if (zones->refused > 0) {
        --zones->refused;
    } else if (last->kind == VISOR_LUA_MARKED && (!ended_some || last->depth == depth)) {
        visor_lua_pop(zones);
    }
    return 0;
}

static inline int visor_lua_describe(lua_State* lua, void (*describe)(VisorZone, const char*, size_t)) {
    size_t size = 0;
    const char* text = luaL_checklstring(lua, 1, &size);
    VisorLuaZones* zones = visor_lua_zones(lua);
    if (visor_lua_catch_up(lua, zones) >= 0 && zones->refused == 0)
        describe(zones->open[zones->count - 1].zone, text, size);
    return 0;
}

static inline int visor_lua_zone_text(lua_State* lua) {
    return visor_lua_describe(lua, visor_zone_text);
}

static inline int visor_lua_zone_name(lua_State* lua) {
    return visor_lua_describe(lua, visor_zone_name);
}

static inline int visor_lua_frame(lua_State* lua) {
    const char* name = luaL_optstring(lua, 1, NULL);
    visor_lua_catch_up(lua, visor_lua_zones(lua));
    visor_frame(name);
    return 0;
}

static inline int visor_lua_plot(lua_State* lua) {
    const char* name = luaL_checkstring(lua, 1);
    visor_plot(name, (double)luaL_checknumber(lua, 2));
    return 0;
}

static inline int visor_lua_message(lua_State* lua) {
    static const char* const severities[] = {"trace", "debug", "info", "warning", "error", "fatal", NULL};
    size_t size = 0;
    const char* text = luaL_checklstring(lua, 1, &size);
    visor_message((VisorSeverity)luaL_checkoption(lua, 2, "info", severities), text, size);
    return 0;
}

static inline int visor_lua_trace_calls(lua_State* lua) {
    luaL_checktype(lua, 1, LUA_TBOOLEAN);
    const bool wanted = lua_toboolean(lua, 1) != 0;
    VisorLuaZones* zones = visor_lua_zones(lua);
    if (wanted && !zones->tracing) {
        if (lua_gethook(lua) != NULL && lua_gethook(lua) != visor_lua_hook) {
            lua_pushnil(lua);
            lua_pushliteral(lua, "calls cannot be traced while another hook is set, such as a debugger's");
            return 2;
        }
        visor_lua_start_tracing(lua, zones);
    } else if (!wanted && zones->tracing) {
        visor_lua_stop_tracing(lua, zones);
    }
    lua_pushboolean(lua, 1);
    return 1;
}

#endif

/* Makes a zone of each call, through Lua's hook. Not for direct use. */
#ifndef VISOR_DETAIL_LUA_TRACE_H
#define VISOR_DETAIL_LUA_TRACE_H

#include "lua_zones.h"

/* LuaJIT reports no return from pcall or resume, so the stack is also looked at after so many instructions. */
#define VISOR_LUA_JIT_INSTRUCTIONS 200

/* Returns whether the event is the call of a C function. */
static inline bool visor_lua_trace(lua_State* lua, VisorLuaZones* zones, lua_Debug* event) {
    if (!visor_lua_enter(lua, zones)) return false;
    int depth = visor_lua_depth(lua, zones);
    bool is_call = event->event == LUA_HOOKCALL;
#if LUA_VERSION_NUM >= 502
    if (event->event == LUA_HOOKTAILCALL) {
        is_call = true;
        if (LUA_VERSION_NUM < 504) --depth; /* the caller's frame has yet to be replaced */
    }
#endif
    const bool within = event->event == LUA_HOOKCOUNT || event->event == LUA_HOOKLINE;
    visor_lua_leave(zones, within ? depth : depth - 1);
    if (!is_call) return false;
    lua_getinfo(lua, "S", event);
    /* One of LuaJIT's own functions may be written in Lua, and has no line. */
    if (event->linedefined < 0) return true;
    const VisorLuaEntry entry = {VISOR_LUA_CALL, depth, visor_lua_site_of(lua, event), 0, lua};
    visor_lua_push(zones, entry);
    return false;
}

/* Pops a value. If that is a coroutine with no hook, it gets the one of `lua`. */
static inline void visor_lua_share_hook(lua_State* lua) {
    lua_State* other = lua_tothread(lua, -1);
    if (other != NULL && lua_gethook(other) == NULL)
        lua_sethook(other, lua_gethook(lua), lua_gethookmask(lua), lua_gethookcount(lua));
    lua_pop(lua, 1);
}

static inline void visor_lua_hook(lua_State* lua, lua_Debug* event) {
    VisorLuaZones* zones = visor_lua_zones(lua);
    if (!zones->tracing) {
        lua_sethook(lua, NULL, 0, 0);
    } else if (visor_lua_trace(lua, zones, event)) {
        /* A coroutine that is older than the hook lacks it. It is the argument of resume, or the upvalue of wrap. */
        if (lua_getlocal(lua, event, 1) != NULL) visor_lua_share_hook(lua);
        lua_getinfo(lua, "f", event);
        if (lua_getupvalue(lua, -1, 1) != NULL) visor_lua_share_hook(lua);
        lua_pop(lua, 1);
    }
}

/* Calls jit.NAME(), and returns -1 if there is none, or the truth of its result. */
static inline int visor_lua_call_jit(lua_State* lua, const char* name) {
    const int top = lua_gettop(lua);
    int result = -1;
    lua_getfield(lua, LUA_REGISTRYINDEX, "_LOADED");
    if (lua_istable(lua, -1)) lua_getfield(lua, -1, "jit");
    if (lua_istable(lua, -1)) lua_getfield(lua, -1, name);
    if (lua_isfunction(lua, -1) && lua_pcall(lua, 0, 1, 0) == 0) result = lua_toboolean(lua, -1);
    lua_settop(lua, top);
    return result;
}

static inline void visor_lua_start_tracing(lua_State* lua, VisorLuaZones* zones) {
    const int jit = visor_lua_call_jit(lua, "status");
    const int mask = LUA_MASKCALL | LUA_MASKRET | (jit >= 0 ? LUA_MASKCOUNT : 0);
    /* Compiled code calls no hook. */
    zones->jit_was_on = jit > 0;
    visor_lua_call_jit(lua, "off");
    visor_lua_call_jit(lua, "flush");
    zones->tracing = true;
    if (zones->main != NULL && lua_gethook(zones->main) == NULL)
        lua_sethook(zones->main, visor_lua_hook, mask, VISOR_LUA_JIT_INSTRUCTIONS);
    lua_sethook(lua, visor_lua_hook, mask, VISOR_LUA_JIT_INSTRUCTIONS);
}

/* The calls end, and marked zones within them go on. Each coroutine drops the hook when it next runs. */
static inline void visor_lua_stop_tracing(lua_State* lua, VisorLuaZones* zones) {
    const int end = zones->count;
    int first = 0;
    zones->tracing = false;
    while (first < end && zones->open[first].kind != VISOR_LUA_CALL)
        ++first;
    while (zones->count > first)
        visor_lua_pop(zones);
    visor_lua_push_table(lua, "visor.coroutines", "");
    for (int at = first; at < end; ++at) {
        if (zones->open[at].kind == VISOR_LUA_CALL) continue;
        lua_rawgeti(lua, -1, at + 1);
        lua_pushnil(lua);
        lua_rawseti(lua, -3, at + 1);
        lua_rawseti(lua, -2, zones->count + 1);
        visor_lua_push(zones, zones->open[at]);
    }
    lua_pop(lua, 1);
    if (zones->jit_was_on) visor_lua_call_jit(lua, "on");
}

#endif

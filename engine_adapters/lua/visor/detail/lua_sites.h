/* Names Lua's functions. Not for direct use. */
#ifndef VISOR_DETAIL_LUA_SITES_H
#define VISOR_DETAIL_LUA_SITES_H

#include <string.h>
#include <visor/binding.h>

/* A table with more is data rather than a module, and the search gives it up. */
#define VISOR_LUA_MOST_FIELDS 1000

/* Pushes one of Visor's tables in the registry. `mode` is its __mode. */
static inline void visor_lua_push_table(lua_State* lua, const char* name, const char* mode) {
    lua_getfield(lua, LUA_REGISTRYINDEX, name);
    if (!lua_isnil(lua, -1)) return;
    lua_pop(lua, 1);
    lua_newtable(lua);
    lua_newtable(lua);
    lua_pushstring(lua, mode);
    lua_setfield(lua, -2, "__mode");
    lua_setmetatable(lua, -2);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, LUA_REGISTRYINDEX, name);
}

/* Looks for the value at index `wanted` exactly `levels` tables below the top of the stack, and pushes its path. */
static inline bool visor_lua_push_path(lua_State* lua, int wanted, int levels) {
    const int table = lua_gettop(lua);
    if (!lua_istable(lua, table)) return false;
    lua_pushnil(lua);
    for (int seen = 0; seen < VISOR_LUA_MOST_FIELDS && lua_next(lua, table); ++seen) {
        if (lua_type(lua, -2) == LUA_TSTRING &&
            (levels == 1 ? lua_rawequal(lua, -1, wanted) != 0 : visor_lua_push_path(lua, wanted, levels - 1))) {
            if (levels > 1) {
                lua_pushfstring(lua, "%s.%s", lua_tostring(lua, table + 1), lua_tostring(lua, -1));
                lua_replace(lua, table + 1);
            }
            lua_settop(lua, table + 1);
            return true;
        }
        lua_pop(lua, 1);
    }
    lua_settop(lua, table);
    return false;
}

/* What the function at index `function` is called as a global, in a module or in a global table, or null. The
 * text is left on the stack. Unlike the name in a call, this one is also known to pcall and to a tail call. */
static inline const char* visor_lua_public_name(lua_State* lua, int function) {
    lua_getfield(lua, LUA_REGISTRYINDEX, "_LOADED");
    if (!lua_istable(lua, -1)) return NULL;
    lua_getfield(lua, -1, "_G");
    if (visor_lua_push_path(lua, function, 1) || visor_lua_push_path(lua, function, 2)) return lua_tostring(lua, -1);
    lua_pop(lua, 1);
    return visor_lua_push_path(lua, function, 2) ? lua_tostring(lua, -1) : NULL;
}

/* `call` has its "S" filled. */
static inline uint32_t visor_lua_intern(const char* name, const lua_Debug* call, int line) {
    VisorSite site = {
        name, name, call->source[0] == '@' ? call->source + 1 : call->short_src, line > 0 ? (uint32_t)line : 0u, 0, 0,
        0,    0};
    visor_site_intern(&site, VISOR_TERMINATED, VISOR_TERMINATED, VISOR_TERMINATED);
    return site.id;
}

static inline uint32_t visor_lua_new_site(lua_State* lua, lua_Debug* call, int function) {
    const char* name = NULL;
    lua_getinfo(lua, "Sn", call);
    /* Each closure of a function comes here, so a search that fails is not repeated. */
    const char* place = lua_pushfstring(lua, "%s:%d", call->short_src, call->linedefined);
    visor_lua_push_table(lua, "visor.searched", "");
    const int searched = lua_gettop(lua);
    lua_getfield(lua, searched, place);
    if (lua_isnil(lua, -1)) name = visor_lua_public_name(lua, function);
    if (name == NULL) {
        lua_pushboolean(lua, 1);
        lua_setfield(lua, searched, place);
        name = call->name != NULL && strpbrk(call->name, "?( ") == NULL ? call->name : place;
    }
    return visor_lua_intern(call->linedefined == 0 ? call->short_src : name, call, call->linedefined);
}

/* The site of the function that `call` runs. */
static inline uint32_t visor_lua_site_of(lua_State* lua, lua_Debug* call) {
    const int sites = lua_gettop(lua) + 1, function = sites + 1;
    visor_lua_push_table(lua, "visor.sites", "k");
    lua_getinfo(lua, "f", call);
    lua_pushvalue(lua, function);
    lua_rawget(lua, sites);
    uint32_t site = (uint32_t)lua_tonumber(lua, -1);
    if (site == 0) {
        site = visor_lua_new_site(lua, call, function);
        lua_settop(lua, function);
        lua_pushnumber(lua, (lua_Number)site);
        lua_rawset(lua, sites);
    }
    lua_settop(lua, sites - 1);
    return site;
}

#endif

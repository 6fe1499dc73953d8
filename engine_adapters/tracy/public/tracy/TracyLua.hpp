// Tracy's Lua interface, recorded by Visor. Include lua.h and lauxlib.h first.
#pragma once

#include <cctype>
#include <cstring>

#include "../visor_tracy/common.h"
#ifdef TRACY_ENABLE
#include "../visor_tracy/functions.h"
#define VISOR_TRACY_LUA(function) function
#include <visor/lua.h>
#else
#define VISOR_TRACY_LUA(function) [](lua_State*) { return 0; }
#endif

namespace tracy {
namespace detail {

#ifdef TRACY_ENABLE
static inline int lua_unnamed_zone(lua_State* lua) {
    lua_settop(lua, 0);
    return visor_lua_zone_begin(lua);
}

static inline int lua_plain_message(lua_State* lua) {
    lua_settop(lua, 1);
    return visor_lua_message(lua);
}

static inline int lua_section_enter(lua_State* lua) {
    const char* label = luaL_checkstring(lua, 1);
    const auto category = static_cast<uint16_t>(luaL_optinteger(lua, 2, 0));
    lua_pushinteger(lua, visor_tracy_section_enter(category, "%s", label));
    return 1;
}

static inline int lua_section_leave(lua_State* lua) {
    visor_tracy_section_leave(static_cast<uint32_t>(luaL_checkinteger(lua, 1)));
    return 0;
}
#endif

// Just past the bracket that closes the one at `at`, or null.
inline char* after_lua_arguments(char* at) {
    char quote = 0;
    for (int depth = 0; *at != 0; ++at) {
        if (quote != 0) {
            if (*at == quote) quote = 0;
            if (*at == '\\' && at[1] != 0) ++at;
        } else if (*at == '"' || *at == '\'') {
            quote = *at;
        } else if (*at == '(') {
            ++depth;
        } else if (*at == ')' && --depth == 0) {
            return at + 1;
        }
    }
    return nullptr;
}

}  // namespace detail

// Sets the global `tracy`.
static inline void LuaRegister(lua_State* lua) {
    const auto set = [lua](const char* name, lua_CFunction function) {
        lua_pushcfunction(lua, function);
        lua_setfield(lua, -2, name);
    };
    lua_newtable(lua);
    set("ZoneBegin", VISOR_TRACY_LUA(detail::lua_unnamed_zone));
    set("ZoneBeginS", VISOR_TRACY_LUA(detail::lua_unnamed_zone));
    set("ZoneBeginN", VISOR_TRACY_LUA(visor_lua_zone_begin));
    set("ZoneBeginNS", VISOR_TRACY_LUA(visor_lua_zone_begin));
    set("ZoneEnd", VISOR_TRACY_LUA(visor_lua_zone_end));
    set("ZoneText", VISOR_TRACY_LUA(visor_lua_zone_text));
    set("ZoneName", VISOR_TRACY_LUA(visor_lua_zone_name));
    set("Message", VISOR_TRACY_LUA(detail::lua_plain_message));
    set("SectionEnter", VISOR_TRACY_LUA(detail::lua_section_enter));
    set("SectionLeave", VISOR_TRACY_LUA(detail::lua_section_leave));
    lua_setglobal(lua, "tracy");
}

// For lua_sethook, with calls and returns.
static inline void LuaHook([[maybe_unused]] lua_State* lua, [[maybe_unused]] lua_Debug* event) {
    VISOR_TRACY(visor_lua_trace(lua, visor_lua_zones(lua), event));
}

// Without TRACY_ENABLE, blanks a script's calls for zones and messages. Its lines keep their numbers.
static inline void LuaRemove(char* script) {
    if (VISOR_TRACY_OR(true, false)) return;
    const auto in_name = [](char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; };
    for (char* call = script; (call = std::strstr(call, "tracy.")) != nullptr; ++call) {
        if (call != script && (in_name(call[-1]) || call[-1] == '.')) continue;
        char* at = call + std::strlen("tracy.");
        if (std::strncmp(at, "Zone", 4) != 0 && std::strncmp(at, "Message", 7) != 0) continue;
        while (in_name(*at))
            ++at;
        at += std::strspn(at, " \t");
        char* const end = *at == '(' ? detail::after_lua_arguments(at) : nullptr;
        for (at = call; end != nullptr && at != end; ++at)
            *at = *at == '\n' ? '\n' : ' ';
    }
}

}  // namespace tracy

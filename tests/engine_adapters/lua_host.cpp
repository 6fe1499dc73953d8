// Embeds Lua as a game written for Tracy does. Its arguments are a script, and "hook" to trace it.
#include <visor/lua.h>
#include <cstdio>
#include <lua.hpp>
#include <tracy/Tracy.hpp>
#include <tracy/TracyLua.hpp>

int main(int count, char** arguments) {
    lua_State* lua = luaL_newstate();
    luaL_openlibs(lua);
    tracy::LuaRegister(lua);
    luaL_requiref(lua, "visor", visor_lua_open, 0);
    if (count > 2) lua_sethook(lua, tracy::LuaHook, LUA_MASKCALL | LUA_MASKRET, 0);
    tracy::LuaRemove(arguments[1]);
    std::puts(arguments[1]);
    {
        ZoneScopedN("script");
        if (luaL_loadbuffer(lua, arguments[1], std::strlen(arguments[1]), "=chunk") != 0 ||
            lua_pcall(lua, 0, 0, 0) != 0)
            std::puts(lua_tostring(lua, -1));
        visor_lua_returned(lua);
    }
    { ZoneScopedN("after"); }
    lua_close(lua);
}

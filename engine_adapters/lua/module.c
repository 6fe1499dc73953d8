/* What `require "visor"` loads. The host provides Lua. */
#include <visor/lua.h>

VISOR_DETAIL_EXPORT int luaopen_visor(lua_State* lua) {
    return visor_lua_open(lua);
}

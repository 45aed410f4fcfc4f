// Runs the Lua program on standard input, with the libraries that need no system.
#include <lauxlib.h>
#include <lualib.h>

#include "driver.h"

int main(void) {
	static const luaL_Reg libraries[] = {
		{"_G", luaopen_base},   {"string", luaopen_string}, {"table", luaopen_table},
		{"math", luaopen_math}, {"bit32", luaopen_bit32},
	};
	lua_State *state = luaL_newstate();
	if (!state) fail("lua", "out of memory");
	for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++) {
		luaL_requiref(state, libraries[i].name, libraries[i].func, 1);
		lua_pop(state, 1);
	}
	if (luaL_dostring(state, read_input())) fail("lua", luaL_tolstring(state, -1, NULL));
	lua_close(state);
	return 0;
}

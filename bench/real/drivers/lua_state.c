// Lua's lstate.c with a pinned seed for string hashes. The original hashes the
// clock and some addresses, and the seed decides the order of pairs().
#define LUA_CORE
#include <lstring.h>

#define luai_makeseed() 0
#define luaS_hash(bytes, size, seed) 0x2545f491u
#include <lstate.c>

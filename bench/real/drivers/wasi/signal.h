// Lua includes this header but uses nothing from it; WASI's own refuses to compile.

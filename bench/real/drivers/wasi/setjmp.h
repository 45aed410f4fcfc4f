// WASI has no setjmp. A run that throws nothing does not need one, and a run
// that throws ends in a trap.
#pragma once

typedef int jmp_buf[1];
#define setjmp(buffer) 0
#define longjmp(buffer, value) __builtin_trap()

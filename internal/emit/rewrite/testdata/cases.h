// Each program takes a number: how many of its cases to run. Training runs a few, and the test all.
// A function named moved_* must move in every build. What may differ goes to standard error.
#ifdef __clang__
#define KEEP __attribute__((noinline))
#else
#define KEEP __attribute__((noipa))
#endif

enum { TRAINED = 3 };

// HIDE keeps the compiler from knowing a value.
#define HIDE(x) ({ __auto_type hidden = (x); __asm__ volatile("" : "+r"(hidden)); hidden; })
#ifdef __cplusplus
#define __auto_type auto
#endif

typedef int (*function)(int);

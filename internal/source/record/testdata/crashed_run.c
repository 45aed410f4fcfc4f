#include <stdio.h>

/* About 40 MB of stack, which the raised limit allows. */
__attribute__((noinline)) static long descend(int depth) {
  volatile char frame[1000];
  frame[0] = depth & 63;
  return depth == 0 ? 0 : descend(depth - 1) + frame[0];
}

int main(void) { printf("%ld\n", descend(40000)); }

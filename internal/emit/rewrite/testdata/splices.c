// Calls and jumps of each kind that can be spliced, with no signal or exception, so that each count can be foretold.
#include <stdio.h>
#include <stdlib.h>

#include "cases.h"

static volatile int sink;

KEEP int moved_leaf(int n) { return n & 4 ? n * sink : n + 1; }
KEEP static int moved_other(int n) { return sink = n ^ 0x5555; }

KEEP static int moved_recursive(int n) { return n > 0 ? HIDE(moved_recursive(n - 1)) + moved_leaf(n) : 1; }

// Its last block cannot be inlined, since it moves the stack pointer in a way that is not followed. Only a late call gets there.
KEEP static int moved_framed(int n) {
  int kept = moved_other(n);
  if (n % 3) return kept + moved_leaf(kept);
  __asm__ volatile("lea -128(%%rsp),%%rsp; lea 128(%%rsp),%%rsp" ::: "memory");
  return kept - moved_other(kept);
}

KEEP static int moved_tail(int n) { return n & 1 ? moved_framed(n) : moved_other(n + 1); }
KEEP static int moved_tail_by_pointer(int n) { return HIDE(n < TRAINED ? &moved_other : &moved_tail)(n); }
KEEP static int moved_tail_to_library(int n) { return atoi(n & 1 ? "1" : "20"); }

KEEP static int moved_switch(int n) {
  int sum = 0;
  for (int i = 0; i < n + 12; i++) {
    switch (HIDE(i % 6)) {
    case 0: sum += moved_leaf(i); break;
    case 1: sum ^= 77, sink = 1; break;
    case 2: sum -= moved_framed(i); break;
    case 3: sum += moved_tail(i); break;
    case 4: sum += sink; break;
    case 5: sum *= 3, sink = 2; break;
    }
    sum &= 0xfff;
  }
  return sum;
}

int main(int argc, char **argv) {
  static function volatile table[] = {moved_leaf, moved_framed, moved_recursive, moved_other};
  for (int n = 0, count = strtol(argv[1], NULL, 10); n < count; n++) {
    unsigned sum = 0;
    for (int i = 0; i < 20; i++) sum += table[n % 4](i % 5) + moved_tail_by_pointer(n) + moved_tail_to_library(i) + moved_switch(n);
    printf("%u\n", sum);
  }
}

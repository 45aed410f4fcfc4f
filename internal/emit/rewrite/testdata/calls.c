// Calls through pointers, for compilers that check them or work them out.
#include <stdio.h>
#include <stdlib.h>

#include "cases.h"

KEEP static int moved_add(int n) { return HIDE(n) + 12345; }
KEEP static int moved_multiply(int n) { return HIDE(n) * 12345; }
KEEP static int moved_divide(int n) { return 12345 / (n + 1); }
KEEP static int untrained(int n) { return moved_add(n) - 1; }

static function volatile table[] = {moved_add, moved_multiply, moved_divide, untrained};

int main(int argc, char **argv) {
  unsigned sum = 0;
  for (int n = 0, count = atoi(argv[1]); n < count; n++) {
    sum += table[n % 4](n);
    if (n < 24) printf("%u %d\n", sum, table[n % 4] == moved_multiply);
  }
}

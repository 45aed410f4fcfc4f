// A small machine, with a switch, pointers, and branches that go against the compiler's guess. NEWER makes a later release of it.
#include <stdio.h>
#include <stdlib.h>

#define APART __attribute__((noinline))
#define WRONGLY(condition) __builtin_expect(!!(condition), 1)

static volatile long seen[8];

#ifdef NEWER
APART static long added(long x) { return WRONGLY(x % 97 == 0) ? seen[7]++ : x >> 1; }
#endif

APART static long update(long i, long sum) {
#ifdef NEWER
  if (i % 59 == 0) seen[4]++; else sum += added(i);
#endif
  if (WRONGLY(i % 61 == 0)) seen[0]++; else sum += i;
  if (WRONGLY(i % 67 == 0)) seen[1] += sum; else sum ^= 5;
  if (WRONGLY(i % 71 == 0)) seen[2] -= i; else sum += 3;
  return sum;
}

APART static long never(long x) { return printf("%ld\n", x * 31); }

APART static long leaf(long x) { return x * 5 + 1; }

APART __attribute__((cold)) static void rare(long x) { seen[3] += x; }

// GCC moves the call to leaving.cold.
APART static long leaving(long x) {
  if (x % 10 != 0) { rare(x); return 0; }
  return x % 20 ? leaf(x) + seen[0] : seen[1] * seen[2];
}

APART static long scramble(long x) {
  seen[6] = leaving(x);
  for (int round = 0; round < 3; round++) {
    if (WRONGLY((x & 63) == 5)) seen[3] = x; else x = x * 33 + round;
    x &= 0xffffff;
  }
  return x;
}

static long (*volatile hooks[])(long) = {scramble, never};

APART static long step(long op, long sum) {
  switch (op) {
  case 0: seen[5]++; /* falls through */
  case 1: return update(sum & 0xffff, sum);
  case 2: return hooks[0](sum) + 1;
  case 3: return sum * 3 & 0xfffff;
  case 4: seen[6] = sum; return sum - 9;
  case 5: return abs((int)sum) + 17;
  default: return hooks[1](sum);
  }
}

int main(int argc, char **argv) {
  long sum = 1, rounds = atol(argv[1]);
  for (long i = 0; i < rounds; i++) sum = step(i % 6, sum + i);
  printf("%ld\n", sum);
}

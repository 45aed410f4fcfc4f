#define _GNU_SOURCE
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

extern char _init[], etext[];

__attribute__((noinline)) static long steps(long n) {
  long count = 0;
  for (; n != 1; count++)
    if (n & 1) { n = 3 * n + 1; __asm__ volatile(""); } else n /= 2;
  return count;
}

int main(int argc, char **argv) {
  if (argc == 1) { /* as servers do to get their text on huge pages */
    char *text = (char *)((unsigned long)_init & -4096ul);
    size_t size = (etext - text + 4095) & -4096ul;
    char *copy = mmap(0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memcpy(copy, text, size);
    if (mprotect(copy, size, PROT_READ | PROT_EXEC)) return 2;
    if (mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, text) != text) return 2;
  }
  long sum = 0;
  for (long n = 1; n < 10000; n++) sum += steps(n);
  printf("%ld\n", sum);
}

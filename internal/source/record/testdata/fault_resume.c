#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>

enum { PAGE = 4096, PAGES = 64 };
static char *heap;
static volatile unsigned long stores;

/* A collector's write barrier: open the page, and let the store run again. */
static void open_page(int sig, siginfo_t *info, void *context) {
  mprotect(heap + ((char *)info->si_addr - heap) / PAGE * PAGE, PAGE, PROT_READ | PROT_WRITE);
}

__attribute__((noinline)) static unsigned long touch(volatile unsigned long *p, unsigned long x) {
  x = x * 33 + ++stores;
  *p = x;
  return (x ^ x >> 5) * 9;
}

int main(void) {
  struct sigaction action = {.sa_sigaction = open_page, .sa_flags = SA_SIGINFO};
  sigaction(SIGSEGV, &action, 0);
  heap = mmap(0, PAGES * PAGE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  unsigned long sum = 1;
  for (int i = 0; i < PAGES; i++) sum = touch((unsigned long *)(heap + i * PAGE), sum + i);
  printf("%016lx after %lu stores\n", sum, stores);
}

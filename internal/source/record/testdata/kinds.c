/* Each argument names something that real processes do. */
#include <dlfcn.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define APART __attribute__((noinline))

static volatile int sink, rounds = 100;

APART void spin(int n) {
  for (int i = 0; i < n; i++)
    if (i % 3) sink++;
}

APART int odd(int n);
APART int even(int n) { return n ? odd(n - 1) : sink; }
APART int odd(int n) { return n ? even(n - 1) : -sink; }

APART void choose(int n) {
  switch (n) {
  case 0: sink += 3; break;
  case 1: sink *= 5; break;
  case 2: sink ^= 9; /* falls through */
  case 3: sink -= 7; break;
  case 4: sink <<= 1; break;
  case 5: spin(2); sink = 1; break;
  }
}

static jmp_buf back;
APART void leap(void) { longjmp(back, 1); }
APART void handle(int number) { sink += number; }
APART void *worker(void *unused) { spin(rounds); return unused; }
APART void in_child(void) { spin(2000 * rounds); sink = 0; }

APART void generate(void) {
  unsigned char *code = mmap(0, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  memcpy(code, "\xff\xcf\x75\xfc\xc3", 5); /* dec %edi; jnz back; ret */
  ((void (*)(int))code)(100);
  memcpy(code, "\x90\xff\xcf\x75\xfb\xc3", 6);
  ((void (*)(int))code)(100);
}

APART void load(const char *path) {
  void *library = dlopen(path, RTLD_NOW);
  sink = ((int (*)(int))dlsym(library, "plugin"))(rounds);
  dlclose(library);
}

int main(int count, char **words) {
  for (volatile int w = 1; w < count; w++) {
    const char *word = words[w];
    if (!strcmp(word, "tail")) sink = even(rounds);
    if (!strcmp(word, "cases")) for (int i = 0; i < rounds; i++) choose(i % 3);
    if (!strcmp(word, "more-cases")) for (int i = 0; i < rounds; i++) choose(i % 7);
    if (!strcmp(word, "print")) printf("%d %s %g\n", rounds, word, rounds / 7.0);
    if (!strcmp(word, "jit")) generate();
    if (!strcmp(word, "longjmp") && !setjmp(back)) leap();
    if (!strcmp(word, "signal")) signal(SIGUSR1, handle), raise(SIGUSR1);
    if (!strcmp(word, "abort")) abort();
    if (!strcmp(word, "exec")) execv(words[w + 1], words + w + 1);
    if (!strcmp(word, "fork")) fork() ? (void)wait(0) : (in_child(), _exit(0));
#ifndef STATIC
    if (strstr(word, ".so")) load(word);
#endif
    if (!strcmp(word, "threads")) {
      pthread_t threads[3];
      for (int i = 0; i < 3; i++) pthread_create(threads + i, 0, worker, 0);
      for (int i = 0; i < 3; i++) pthread_join(threads[i], 0);
    }
  }
  return 0;
}

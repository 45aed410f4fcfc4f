#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>

#include "cases.h"

extern function cases[];

static void skip_trap(int signal, siginfo_t *info, void *context) {
  greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
  if (*(unsigned short *)registers[REG_RIP] != 0x0b0f) abort();
  registers[REG_RIP] += 2, registers[REG_RAX] = 500;
}

int main(int argc, char **argv) {
  sigaction(SIGILL, &(struct sigaction){.sa_sigaction = skip_trap, .sa_flags = SA_SIGINFO}, NULL);
  for (function *f = cases; *f; f++) {
    for (int n = 0; n < atoi(argv[1]); n++) printf("%d ", (*f)(n));
    puts(""), fflush(stdout);
  }
}

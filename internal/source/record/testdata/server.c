/* It counts interrupts for a second after the first, and leaves behind a child that ignores them. */
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static volatile sig_atomic_t interrupts;
static void count(int number) { interrupts++; }

int main(void) {
  signal(SIGINT, SIG_IGN);
  pid_t child = fork();
  while (child == 0) pause();
  signal(SIGINT, count);
  printf("%d\n", child);
  fflush(stdout);
  while (!interrupts) usleep(1000);
  for (int i = 0; i < 100; i++) usleep(10000);
  printf("%d\n", interrupts);
  return 3;
}

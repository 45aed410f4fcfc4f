#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv) {
  if (argc == 1) {
    execv("/proc/self/exe", (char *[]){argv[0], "again", 0});
    perror("execv");
    return 1;
  }
  unsigned long sum = 0;
  for (unsigned long i = 0; i < 1000000; i++) sum = sum * 31 + i;
  printf("%016lx\n", sum);
}

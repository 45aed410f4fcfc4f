#define _GNU_SOURCE
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int main(void) {
  int fd = memfd_create("code", 0);
  if (fd < 0 || ftruncate(fd, 4096)) return 2;
  unsigned char *writable = mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  void *executable = mmap(0, 4096, PROT_READ | PROT_EXEC, MAP_SHARED, fd, 0);
  if (writable == MAP_FAILED || executable == MAP_FAILED) return 2;
  int sum = 0;
  for (int i = 1; i <= 100; i++) {
    writable[0] = 0xb8; /* mov $i, %eax; ret */
    memcpy(writable + 1, &i, 4);
    writable[5] = 0xc3;
    sum += ((int (*)(void))executable)();
  }
  printf("%d\n", sum);
}

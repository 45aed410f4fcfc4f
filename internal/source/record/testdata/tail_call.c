// pick leaves by a conditional jump, seven times in eight.
__asm__(".text\n"
        ".type pick, @function\n"
        "pick: test $7, %dil\n"
        "  jne often\n"
        "  xor %eax, %eax\n"
        "  ret\n"
        ".size pick, . - pick\n"
        ".type often, @function\n"
        "often: lea 1(%rdi), %eax\n"
        "  ret\n"
        ".size often, . - often\n");

int pick(int);

int main(void) {
  int sum = 0;
  for (int i = 0; i < CALLS; i++) sum += pick(i);
  return sum == 0;
}

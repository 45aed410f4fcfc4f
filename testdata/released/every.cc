// A program that fills every field of a recording:
//   clang++-19 -O2 -static -nostdlib -fuse-ld=lld -fbasic-block-address-map -mllvm -pgo-analysis-map=br-prob every.cc -o every
extern "C" {
void __gxx_personality_v0() {}
void _Unwind_Resume() {}
long pieces(long), system_call(long number, long a, long b, long c, long d);
volatile long sink;
struct Guard { ~Guard() { sink = 1; } };

__attribute__((noinline)) long guarded(long x) {
  Guard guard;
  return x % 3 ? pieces(x) : (sink = x);
}
long guarded_alias(long) __attribute__((alias("guarded")));

void _start() {
  auto *generated = (volatile char *)system_call(9, 0, 4096, 7, 0x22); // mmap
  generated[0] = 0xc3;
  ((void (*)())generated)();
  for (long i = 0; i < 20 + sink; i++) guarded(i);
  system_call(60, 0, 0, 0, 0);
}
}

asm(R"(
	.type pieces, @function
pieces:	test $1, %dil
	jnz pieces.cold
	ret
	.size pieces, .-pieces
	.type pieces.cold, @function
pieces.cold:
	lea 1f(%rip), %rax
	jmp *%rax
1:	jmp 2f
	nop
2:	ret
	.size pieces.cold, .-pieces.cold
system_call: # with no size, it is no whole function
	mov %rdi, %rax; mov %rsi, %rdi; mov %rdx, %rsi; mov %rcx, %rdx; mov %r8, %r10; xor %r9, %r9
	syscall
	ret
)");

# Valgrind has no AVX-512.
	.globl _start
_start:	nop
	vpxorq %zmm0, %zmm0, %zmm0

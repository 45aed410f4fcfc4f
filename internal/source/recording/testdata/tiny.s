# A program without libraries. An argument sends it where training never goes.
#
#   gcc -nostdlib -static tiny.s -o tiny
#   experiment record -o inputs/tiny.train.rec -- ./tiny
#   experiment record -o tiny.rec -- ./tiny ref
#
# The recordings stand for every file of their version, so do not make them again.

	.macro function name
	.p2align 5
	.type \name, @function
\name:
	.endm

	.globl _start
	function _start
	mov (%rsp), %r12	# 1 in training, and 2 with an argument
	mov $40, %ebx
1:	xor %edi, %edi
	cmp $1, %r12
	je 2f
	mov $2, %edi
	call again
	mov %ebx, %edi
	and $3, %edi
2:	call choose
	test $7, %bl
	jnz 3f
	lea -64(%rsp), %rdi
	mov $5, %ecx
	rep stosb
	.rept 70		# longer than one translation, and than a short jump
	inc %edx
	.endr
	.p2align 4
3:	dec %ebx
	jnz 1b
	mov $60, %eax
	xor %edi, %edi
	syscall
	.size _start, . - _start

	function choose
	jmp *cases(,%rdi,8)
.Ltrained:
	test $1, %bl
	jnz .Lodd
.Ljump:				# looks like the other half of the branch
	jmp .Lout
.Lodd:
	inc %eax
.Lmiddle:
	inc %eax
	ret
.Lnop:				# looks like padding
	nop
	nop
.Lout:
	ret
	.size choose, . - choose

	function again		# a tail call of itself, through a pointer
	lea again(%rip), %rax
	dec %edi
	jz 1f
	jmp *%rax
1:	ret
	.size again, . - again

	.section .rodata
cases:	.quad .Ltrained, .Ljump, .Lmiddle, .Lnop
	.section .note.GNU-stack, "", @progbits

# Four instructions run, and the last of them faults.
	.globl _start
	.type _start, @function
_start:	xor %eax, %eax
	inc %ebx
	inc %ebx
	call *(%rax)
	inc %ebx
	ret
	.size _start, .-_start

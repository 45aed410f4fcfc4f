# A computed goto to the start of its own piece, which is not the function's entry.
	.globl _start
	.type _start, @function
_start:
	mov $100, %ecx
	lea _start.cold(%rip), %rdx
	jmp _start.cold
	.size _start, .-_start

	.type _start.cold, @function
_start.cold:
	dec %ecx
	jz 1f
	jmp *%rdx
1:	mov $60, %eax # exit
	xor %edi, %edi
	syscall
	.size _start.cold, .-_start.cold

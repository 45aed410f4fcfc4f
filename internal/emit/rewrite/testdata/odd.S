// Code that hand-written assembly, or a compiler on a rare day, has. Each case takes a number and returns one.
// In training that is below 3.
#define BEGIN(name) .text; .p2align 4; .type name, @function; name: .cfi_startproc
#define END(name) .cfi_endproc; .size name, . - name
#define CASE(name) .pushsection .data.cases; .quad name; .popsection; BEGIN(name)

	.section .data.cases, "aw"
	.globl cases
cases:

BEGIN(moved_double)
	lea 1(%rdi,%rdi), %eax
	add $1000, %eax
	ret
END(moved_double)

// Jumps into the middle of a function, and into its first five bytes.
BEGIN(entered_within)
	inc %edi
.Lsecond:
	add $3, %edi
.Lthird:
	lea 5(%rdi), %eax
	ret
END(entered_within)
CASE(moved_jumps_in)
	cmp $3, %edi
	je .Lsecond
	jg .Lthird
	jmp entered_within
END(moved_jumps_in)

// A short function that falls through its padding into the next, but not in training.
BEGIN(moved_falls_through)
	test %edi, %edi
	jns .Lfallen_into
END(moved_falls_through)
BEGIN(moved_fallen_into)
.Lfallen_into:
	lea 9(%rdi,%rdi,4), %eax
	add $1000, %eax
	ret
END(moved_fallen_into)
CASE(moved_calls_falling)
	neg %edi
	add $2, %edi
	jmp moved_falls_through
END(moved_calls_falling)

// A table of constants that is read from before its start, which is in the midst of a jump table.
CASE(moved_biased_array)
	mov %edi, %edi
	and $3, %edi
	lea .Larray-8(%rip), %rcx
	mov 8(%rcx,%rdi,4), %esi
	lea .Ltable(%rip), %rdx
	movslq (%rdx,%rdi,4), %rax
	add %rdx, %rax
	jmp *%rax
1:	lea 1(%rsi), %eax
	ret
2:	lea 2(%rsi), %eax
	ret
3:	lea 3(%rsi), %eax
	ret
4:	lea 4(%rsi), %eax
	ret
5:	lea 5(%rsi), %eax
	ret
	.section .rodata
	.p2align 2
.Ltable: .long 1b-.Ltable, 2b-.Ltable, 1b-.Ltable, 4b-.Ltable, 3b-.Ltable, 5b-.Ltable
.Larray: .long 0x10000000, 0x20000000, 0x30000000, 0x40000000
	.text
END(moved_biased_array)

// The same, where the table's later entries lead into the first bytes of a cold part.
BEGIN(cold_part)
	inc %edi
.Lcold_second:
	lea 70(%rdi), %eax
	ret
END(cold_part)
CASE(cut_table)
	and $3, %edi
	lea .Lcut(%rip), %rdx
	movslq (%rdx,%rdi,4), %rax
	add %rdx, %rax
	jmp *%rax
END(cut_table)
BEGIN(takes_middle_of_table)
	lea .Lcut+12(%rip), %rax
	ret
END(takes_middle_of_table)
	.section .rodata
.Lcut:	.long cold_part-.Lcut, cold_part-.Lcut, cold_part-.Lcut, .Lcold_second-.Lcut, 0x40000000

// Threaded code: a label's address is worked out from another's, and stored. Training sees only the base.
CASE(stored_label)
	lea .Lbase(%rip), %rax
	mov %rax, -8(%rsp)
	cmp $3, %edi
	jl 1f
	addq $.Lother-.Lbase, -8(%rsp)
1:	jmp *-8(%rsp)
.Lbase:	test %edi, %edi
	js 2f
	{disp32} jmp .Lother
2:	ud2
.Lother:
	lea 30(%rdi), %eax
	ret
END(stored_label)

// Data within a function that training never runs, which reads as a call of one that moves.
BEGIN(holds_data)
	mov 1f+1(%rip), %eax
	ret
1:	call moved_double
END(holds_data)
CASE(moved_reads_data)
	call moved_double
	cmp $3, %edi
	jge holds_data
	ret
END(moved_reads_data)

// A function's own bytes are read through a pointer.
BEGIN(is_read)
	mov $0x12345678, %eax
	jmp moved_double
END(is_read)
CASE(moved_reads_code)
	call is_read
	lea is_read(%rip), %rdx
	xor 1(%rdx), %eax
	xor 6(%rdx), %eax
	ret
END(moved_reads_code)

// The large code model finds its table from its own address, and a function from its table.
BEGIN(moved_far)
	lea 11(%rdi), %eax
	add $1000, %eax
	ret
END(moved_far)
BEGIN(finds_itself)
1:	lea 1b(%rip), %rax
	jmp 2f
2:	movabs $_GLOBAL_OFFSET_TABLE_-1b, %r11
	add %r11, %rax
	movabs $moved_far@GOTOFF, %rdx
	add %rdx, %rax
	ret
END(finds_itself)
CASE(moved_large_model)
	call moved_far
	call finds_itself
	lea moved_far(%rip), %rdx
	cmp %rax, %rdx
	sete %al
	movzbl %al, %eax
	ret
END(moved_large_model)

// A call for its own address, branches with no long form, and a trap that a handler goes on after.
CASE(calls_next)
	call 1f
1:	pop %rax
	movzbl 2f-1b(%rax), %eax
2:	ret
END(calls_next)
CASE(loops)
	lea 1(%rdi), %ecx
	xor %eax, %eax
1:	add %ecx, %eax
	loop 1b
	ret
END(loops)
CASE(moved_traps)
	xor %eax, %eax
	cmp $3, %edi
	jl 1f
	ud2
1:	add %edi, %eax
	ret
END(moved_traps)

// A pointer with a tag in its low bit, to a function that ends in an indirect jump.
BEGIN(moved_tagged)
	lea moved_double(%rip), %rax
	mov %rax, -8(%rsp)
	jmp *-8(%rsp)
END(moved_tagged)
CASE(moved_strips_tag)
	call moved_tagged
	mov tagged(%rip), %rdx
	and $-2, %rdx
	lea moved_tagged(%rip), %rcx
	cmp %rcx, %rdx
	sete %al
	ret
END(moved_strips_tag)
	.data
	.p2align 3
tagged:	.quad moved_tagged+1

// A tail call by a pointer among the arguments on the stack. Training sees only the first target.
BEGIN(moved_jumps_by_argument)
	jmp *8(%rsp)
END(moved_jumps_by_argument)
CASE(moved_passes_pointer)
	lea moved_double(%rip), %rax
	lea moved_fallen_into(%rip), %rdx
	cmp $3, %edi
	cmovge %rdx, %rax
	push %rax
	.cfi_adjust_cfa_offset 8
	call moved_jumps_by_argument
	pop %rdx
	.cfi_adjust_cfa_offset -8
	ret
END(moved_passes_pointer)

// A leaf fills an array that starts below the stack, by an index that counts up to 0, as clang's loops do.
// Training never gets to the block that reads it.
BEGIN(moved_fills_red_zone)
	sub $16, %rsp
	.cfi_adjust_cfa_offset 16
	mov $-16, %rax
1:	mov %rdi, 8(%rsp,%rax)
	add $8, %rax
	jne 1b
	cmp $3, %edi
	jl 2f
	mov -8(%rsp), %eax
2:	add $16, %rsp
	.cfi_adjust_cfa_offset -16
	ret
END(moved_fills_red_zone)
CASE(moved_calls_filling)
	xor %esi, %esi
	.rept 4 // each gets a path of its own
	call moved_fills_red_zone
	add %eax, %esi
	.endr
	mov %esi, %eax
	ret
END(moved_calls_filling)

// A leaf with a switch keeps a value in the red zone. Its one call is a profiler's hook, as from clang's -mfentry.
BEGIN(hook)
	ret
END(hook)
CASE(moved_hooked_leaf)
	call hook
	lea 1(%rdi), %eax
	lea -8(%rsp), %rcx
	mov %eax, (%rcx)
	and $1, %edi
	lea .Lhooked(%rip), %rdx
	movslq (%rdx,%rdi,4), %rax
	add %rdx, %rax
	jmp *%rax
1:	mov (%rcx), %eax
	ret
2:	imul $3, (%rcx), %eax
	ret
END(moved_hooked_leaf)
	.section .rodata
	.p2align 2
.Lhooked: .long 1b-.Lhooked, 2b-.Lhooked, 0x40000000

// A thunk outside .text that is as short as a linker's stub. Training sees only one target.
	.section thunks, "ax"
	.type thunk, @function
thunk:	.cfi_startproc
	mov %rsi, %rax
	jmp *%rax
END(thunk)
CASE(moved_calls_thunk)
	lea moved_double(%rip), %rsi
	lea moved_fallen_into(%rip), %rdx
	cmp $3, %edi
	cmovge %rdx, %rsi
	call thunk
	ret
END(moved_calls_thunk)

#ifdef NUMBER
// A number that the linker fills in, which happens to be a function's address.
	.globl moved_numbered
BEGIN(moved_numbered)
	mov $number, %eax
	ret
END(moved_numbered)
CASE(moved_calls_numbered)
	jmp moved_numbered
END(moved_calls_numbered)
#endif

#ifndef __PIC__
// An array in .data whose index starts so high that the instruction names a place among the constants.
CASE(moved_biased_call)
	and $1, %edi
	mov $handlers, %eax
	sub $.Lconstants, %rax
	shr $3, %rax
	add %rdi, %rax
	jmp *.Lconstants(,%rax,8)
END(moved_biased_call)
	.section .rodata
	.p2align 3
.Lconstants: .quad 1, 2
	.data
	.p2align 3
handlers: .quad moved_double, entered_within

// A computed goto whose target, on a path that training does not take, compares the label that it came by.
CASE(keeps_label)
	mov %edi, %ecx
	cmp $3, %edi
	setge %al
	movzbl %al, %eax
	mov .Lkept(,%rax,8), %rax
	jmp *%rax
1:	mov %ecx, %eax
	ret
2:	cmp .Lkept+8, %rax
	sete %al
	movzbl %al, %eax
	ret
END(keeps_label)
CASE(moved_drops_label)
	and $1, %edi
	mov .Ldropped(,%rdi,8), %rax
	jmp *%rax
3:	mov $70, %eax
	ret
4:	lea 80(%rdi), %eax
	ret
END(moved_drops_label)
	.section .rodata
	.p2align 3
.Lkept: .quad 1b, 2b, 1
.Ldropped: .quad 3b, 4b, 1
#endif

	.section .data.cases
	.quad 0
	.section .note.GNU-stack, "", @progbits

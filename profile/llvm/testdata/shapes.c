// Each function ends its blocks in some way that a reader of counts could get wrong.
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#define APART __attribute__((noinline))

static volatile int sink;
static jmp_buf escape;

APART int leaf(int x) { return sink += x; }
int another_name(int) __attribute__((alias("leaf")));
APART void no_code(void) { __builtin_unreachable(); }

// Under -Os nothing is aligned, so the tail call may lead to the very next address.
APART int neighbour(int x);
APART int next_door(int x) { return neighbour(x + 1); }
APART int neighbour(int x) { return sink -= x; }

APART int table(int x) {
	switch (x % 6) {
	case 0: sink++; // and on
	case 1: sink ^= 5; break;
	case 2: return leaf(x);
	case 3: sink *= 3; break;
	case 4: puts("four"); break;
	case 5: sink -= 7; break;
	default: __builtin_unreachable();
	}
	return sink;
}

APART int threaded(const char *code) {
	static const void *steps[] = {&&stop, &&add, &&twice};
	int sum = 0;
	goto *steps[(int)*code++];
add:
	sum += sink;
	goto *steps[(int)*code++];
twice:
	sum += leaf(2);
	goto *steps[(int)*code++];
stop:
	return sum;
}

APART int fib(int n) {
	if (n < 2) return n;
	int sum = fib(n - 1) + fib(n - 2);
	sink = sum;
	return sum;
}

APART __attribute__((minsize)) int maybe_tail(int x) { return x & 3 ? leaf(x) : 0; }

// The loop starts where the function does, after an empty entry.
APART void drain(void) { while (--sink > 0) {} }

// The arguments arrive where rep wants them, so it is a whole block.
APART void repeat(char *to, const void *from, int wanted, unsigned long n) {
	if (wanted) __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(n) : : "memory");
}

APART void leave(int x) { if (x % 4 == 0) longjmp(escape, 1); }

// The block's first instruction is a call through the PLT.
APART void stub_first(int x) { if (rand(), x % 3) rand(); sink++; }

static int by_value(const void *a, const void *b) { return *(int *)a < *(int *)b ? leaf(0) * 0 - 1 : 1; }

int main(void) {
	int values[30];
	char bytes[30];
	for (volatile int i = 0; i < 30; i++) {
		values[i] = i * 7 % 30;
		table(i);
		maybe_tail(i);
		next_door(i);
		stub_first(i);
		sink = i;
		repeat(bytes, "abcde", i & 1, i % 5);
		drain();
		if (!setjmp(escape)) leave(i);
	}
	qsort(values, 30, sizeof *values, by_value);
	sink = 1;
	int sum = threaded("\1\2\2\1\1\2");
	printf("%d %d %d\n", sum, fib(10), values[3]);
	exit(0);
}

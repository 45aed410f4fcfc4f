/* Sorts the words of its input into classes: a jump table, skewed branches, recursion, and code that training misses. */
#include <stdio.h>
#include <stdlib.h>

static unsigned long sums[8];

__attribute__((noinline)) static unsigned collatz(unsigned long n) {
	unsigned steps = 0;
	for (; n > 1; steps++) {
		if (n % 2 == 0) {
			n /= 2;
		} else {
			sums[n % 7]++;
			n = 3 * n + 1;
		}
	}
	return steps;
}

__attribute__((noinline)) static unsigned long split(unsigned n) {
	if (n < 3)
		return n;
	if (n % 5 == 0)
		sums[7] += n;
	return split(n / 2) * 3 + split(n / 3);
}

__attribute__((noinline)) static void classify(int c, unsigned length) {
	switch (c % 8) {
	case 0: sums[0] += collatz(length + 20); break;
	case 1: sums[1] ^= split(length * 9); break;
	case 2: sums[2] = sums[2] * 31 + length; break;
	case 3: if (length > 4) sums[3] += split(length); break;
	case 4: sums[4] += sums[1] >> 3; break;
	case 5: while (length--) sums[5] += collatz(length); break;
	case 6: sums[6] -= length; break;
	}
}

int main(void) {
	unsigned length = 0;
	for (int c; (c = getchar()) != EOF;) {
		if (c == '!')
			printf("shout after %u\n", collatz(length));
		else if (c == ' ' || c == '\n')
			length = 0;
		else
			classify(c, ++length);
	}
	for (int i = 0; i < 8; i++)
		printf("%lu\n", sums[i]);
	return EXIT_SUCCESS;
}

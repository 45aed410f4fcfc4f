/* Runs through enough of the C library, in turns, to overflow a small cache. */
#include <stdio.h>
#include <stdlib.h>

static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

int main(void) {
	int values[16];
	char text[64];
	unsigned state = 1;
	for (int round = 0; round < 4; round++) {
		for (int i = 0; i < 16; i++) {
			state = state * 69069 + 1;
			snprintf(text, sizeof text, "%.3f", (state >> 16) / 7.0);
			values[i] = (int)strtod(text, NULL);
		}
		qsort(values, 16, sizeof values[0], compare);
	}
	return values[0] > values[15];
}

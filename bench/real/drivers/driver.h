// What the drivers share, in C that is also C++.
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

__attribute__((noreturn)) static inline void fail(const char *what, const char *why) {
	fprintf(stderr, "%s: %s\n", what, why);
	exit(1);
}

// read_input returns all of standard input, with a zero byte after it.
static inline char *read_input(void) {
	char *text = NULL;
	size_t size = 0;
	for (size_t room = 1 << 15;; room *= 2) {
		text = (char *)realloc(text, room);
		if (!text) fail("input", "out of memory");
		size += fread(text + size, 1, room - 1 - size, stdin);
		if (size < room - 1) break;
	}
	text[size] = 0;
	return text;
}

// next_random gives 24 bits, the same with every libc.
static inline uint32_t next_random(void) {
	static uint32_t state = 1;
	state = state * 1664525u + 1013904223u;
	return state >> 8;
}

// digest folds bytes into a checksum, so that a short output depends on all the work.
static inline uint32_t digest(uint32_t sum, const void *bytes, size_t size) {
	for (size_t i = 0; i < size; i++) sum = sum * 31 + ((const unsigned char *)bytes)[i];
	return sum;
}

// Branches and indirect calls that a predictor gets partly right. It needs no C library.
static volatile unsigned sink;

static void add(unsigned x) { sink += x; }
static void flip(unsigned x) { sink ^= x; }
static void (*volatile const actions[2])(unsigned) = {add, flip};

__attribute__((force_align_arg_pointer)) void _start(void) {
	unsigned state = 1;
	for (int round = 0; round < 20000; round++) {
		state = state * 1103515245 + 12345;
		if (state >> 29 == 0)
			sink++;
		for (unsigned i = state >> 16 & 7; i > 0; i--)
			sink += i;
		if (round % 3 == 0)
			actions[state >> 20 & 1](state);
	}
	__asm__ volatile("syscall" : : "a"(60), "D"(0)); // exit
}

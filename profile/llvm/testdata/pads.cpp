// Landing pads, of which one runs and one does not, and a constructor with two names.
extern "C" int printf(const char *, ...);
#define APART __attribute__((noinline))

static volatile int sink;

struct Guard {
	Guard(int);
	~Guard() { sink++; }
};
APART Guard::Guard(int x) { if (x < 0) printf("negative\n"); }

APART static int risky(int x) {
	if (x % 7 == 0) throw x;
	return x * 3;
}

APART static int guarded(int x) {
	Guard guard(x);
	return risky(x);
}

int main(int argc, char **) {
	int sum = 0;
	for (int i = 0; i < 20 * argc; i++) {
		try { sum += guarded(i); } catch (int thrown) { sum -= thrown; }
	}
	try { sum += risky(argc); } catch (...) { printf("never\n"); }
	printf("%d\n", sum);
}

// probe SEED PART... drives the parts of the C and C++ runtimes that are hardest to move.
// Training uses one seed and the comparisons others, which take other paths through the same functions.
#include <cfenv>
#include <cmath>
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <execinfo.h>
#include <iomanip>
#include <iostream>
#include <map>
#include <pthread.h>
#include <sstream>
#include <stdexcept>
#include <unistd.h>
#include <vector>

static int seed;

struct Noisy {
	int id;
	~Noisy() { std::printf("left %d\n", id); }
};

[[gnu::noinline]] static void descend(int depth, int kind) {
	Noisy noisy{depth};
	if (depth > 0) return descend(depth - 1, kind);
	std::istringstream in("x");
	switch (kind % 7) {
	case 0: throw kind;
	case 1: std::stoi("none"); break;
	case 2: (void)std::vector<int>(1).at(kind); break;
	case 3: in.exceptions(std::ios::failbit), in >> kind; break;
	case 4: std::locale("no such locale"); break;
	case 5: std::printf("%p\n", operator new(size_t{1} << 62)); break;
	case 6: std::rethrow_exception(std::make_exception_ptr(std::domain_error("again")));
	}
}

static void throws() {
	for (int kind = seed; kind < 3 * seed; kind++) {
		try {
			descend(kind % 4, kind);
		} catch (const std::exception &e) {
			std::cout << typeid(e).name() << ": " << e.what() << '\n';
		} catch (...) {
			std::cout << "something else\n";
		}
	}
}

// The exception passes through libc's frames.
static void throwsThroughSort() {
	std::vector<int> values(20 * seed);
	for (int &v : values) v = std::rand() % 100;
	values[seed] = -1;
	try {
		std::qsort(values.data(), values.size(), sizeof(int), [](const void *a, const void *b) {
			int x = *static_cast<const int *>(a), y = *static_cast<const int *>(b);
			return x < 0 || y < 0 ? throw std::range_error("negative") : x - y;
		});
	} catch (const std::range_error &e) {
		std::puts(e.what());
	}
}

static void cancels() {
	pthread_t thread;
	void *result;
	pthread_create(&thread, nullptr, [](void *) -> void * {
		Noisy noisy{seed};
		for (;;) seed % 2 ? pause() : sleep(100);
	}, nullptr);
	usleep(2000);
	pthread_cancel(thread);
	pthread_join(thread, &result);
	std::printf("cancelled %d\n", result == PTHREAD_CANCELED);
}

// An inlined call leaves no frame, so only the end of a backtrace must stay the same.
static void *outermostFrame() {
	void *frames[64];
	return frames[backtrace(frames, 64) - 1];
}

static void signals() {
	static sigjmp_buf back;
	static void *start = outermostFrame();
	std::signal(SIGUSR1, [](int) {
		std::printf("the backtrace is whole: %d\n", outermostFrame() == start);
		siglongjmp(back, seed);
	});
	if (!sigsetjmp(back, 1)) std::raise(SIGUSR1);
}

static void loads() {
	void *library = dlopen(seed % 2 ? "libresolv.so.2" : "libanl.so.1", seed % 3 ? RTLD_LAZY : RTLD_NOW);
	std::printf("%d %d\n", dlsym(library, "puts") == (void *)std::puts, dlsym(RTLD_DEFAULT, "strlen") == (void *)std::strlen);
	if (!dlsym(library, "missing")) std::puts(dlerror());
	if (!dlopen("libmissing.so", RTLD_NOW)) std::puts(dlerror());
	dlclose(library);
}

static void computes() {
	double (*const functions[])(double) = {sin, cos, tan, asin, atan, exp, expm1, log, log1p, cbrt, sinh, tanh, erf, tgamma, lgamma, j0, y1};
	const int roundings[] = {FE_TOWARDZERO, FE_TONEAREST, FE_UPWARD, FE_DOWNWARD};
	std::fesetround(roundings[seed % 4]);
	for (int i = -60; i <= 60; i++) {
		double x = std::ldexp(i % 2 ? 0.37 * i : -0.61 * i, i * (seed - 1) * (seed - 1) / 4);
		for (auto f : functions) {
			std::feclearexcept(FE_ALL_EXCEPT);
			double y = f(x);
			std::printf("%a %x ", y, std::fetestexcept(FE_ALL_EXCEPT));
		}
		std::printf("%.17g %g %Lg %g\n", pow(x, i), fmod(x, seed), powl(x, 0.3L), sinf(x));
	}
	std::fesetround(FE_TONEAREST);
}

static void formats() {
	std::map<std::string, double> table;
	for (int i = 0; i < 40 * seed; i++) table[std::string(i % (9 * seed), 'a' + i % 26)] += std::pow(-1.7, i);
	for (const auto &[key, value] : table) {
		std::stringstream text;
		text << (seed % 2 ? std::fixed : std::scientific) << std::setprecision(3 * seed) << value;
		double back = 0;
		text >> back;
		std::cout << std::setw(seed * 5) << key << ' ' << text.str() << ' ' << std::hex << key.rfind("cc") << ' ' << back << '\n';
	}
}

int main(int argc, char **argv) {
	const std::map<std::string, void (*)()> parts = {
		{"throw", throws}, {"sort", throwsThroughSort}, {"cancel", cancels}, {"signal", signals},
		{"load", loads},   {"math", computes},          {"format", formats},
	};
	// Without this, the shell would report an abort with the process's number.
	std::signal(SIGABRT, [](int) { _exit(134); });
	seed = argc > 1 ? std::stoi(argv[1]) : 1;
	for (int i = 2; i < argc; i++) parts.at(argv[i])();
}

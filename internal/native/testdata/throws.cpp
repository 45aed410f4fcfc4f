// Scores the words of its input. Some throw, through a destructor and a rethrow; one kind is not thrown in training.
#include <cstdio>
#include <stdexcept>

namespace {

unsigned long unwound, rethrown, thirds;

struct Guard {
	~Guard() { unwound++; }
};

struct Shout {
	unsigned length;
};

[[gnu::noinline]] unsigned letter(char c, unsigned at) {
	if (c == '!')
		throw Shout{at};
	if (c == 'z')
		throw std::range_error("z");
	unsigned value = c;
	for (; value > 9; value /= 2)
		if (value % 3 == at % 3)
			thirds += value;
	return value;
}

[[gnu::noinline]] unsigned score(const char *word) {
	Guard guard;
	unsigned sum = 0;
	for (unsigned at = 0; word[at]; at++) {
		try {
			sum += letter(word[at], at);
		} catch (const std::range_error &) {
			if (at > 2) {
				rethrown++;
				throw;
			}
			sum *= 2;
		}
	}
	return sum;
}

} // namespace

int main() {
	unsigned long sum = 0, errors = 0, shouts = 0;
	for (char word[64]; std::scanf("%63s", word) == 1;) {
		try {
			sum += score(word);
		} catch (const std::exception &) {
			errors++;
		} catch (Shout shout) {
			shouts += shout.length;
		}
	}
	std::printf("sum %lu, unwound %lu\nrethrown %lu, errors %lu, shouts %lu\n", sum + thirds, unwound, rethrown, errors, shouts);
}

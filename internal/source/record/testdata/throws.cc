static volatile int sink;

namespace shapes {
struct Guard {
  ~Guard() { sink = sink + 1; }
};

__attribute__((noinline)) void fail(int n) {
  if (n % 4 == 3) throw n;
}

__attribute__((noinline)) void guarded(int n) {
  Guard guard;
  fail(n);
}
}

// It throws only with an argument.
int main(int count, char **) {
  for (int i = 0; i < (count > 1 ? 20 : 3); i++) {
    try {
      shapes::guarded(i);
    } catch (int n) {
      sink = n;
    }
  }
}

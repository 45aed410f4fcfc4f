// What compilers make of ordinary programs.
#include <dlfcn.h>
#include <execinfo.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

#include <exception>

#include "cases.h"

static volatile int sink;

struct Guard {
  int id;
  ~Guard() { printf("~%d ", id); }
};
struct Base { int n; };
struct Derived : Base { Derived(int n) : Base{n} {} };
struct Shape { virtual int area(int) const = 0; };
struct Square : Shape { KEEP int area(int n) const override { return n * n; } };
struct Line : Shape {
  KEEP int area(int n) const override { return n - 1; }
  KEEP int length(int n) const { return n + 7; }
};

extern "C" {
extern function peer_table[];
extern __thread int peer_local;
function peer_pointer(), peer_own_pointer();
int peer_function(int), peer_call_back(function, int), peer_untrained(int), peer_interposed(int);

// Jumps.

KEEP int moved_leaf(int n) { return sink = n * 7 + 1; }
KEEP __attribute__((cold)) int rare(int n) { return sink = n ^ 0x55; }

KEEP int moved_switch(int n) {
  int sum = 0;
  for (int i = 0; i <= n; i++) {
    switch (i % 11) {
    case 0: sum += moved_leaf(i); break;
    case 1: sum ^= 77; sink = 1; break;
    case 2: sum *= 3; sink = sum; // and on
    case 3: sum -= moved_leaf(sum & 7); break;
    case 4: sum += rare(sum); break;
    case 5: sink = 5; continue;
    case 6: sum = rare(i) - rare(sum); break;
    case 7: sum += sink; break;
    case 9: sum /= i; break;
    default: sum++;
    }
    sum &= 0xffff;
  }
  return sum;
}

// Training takes the cold part too, which jumps back into the middle.
KEEP int moved_cold(int n) {
  int sum = 0;
  for (int i = 0; i < n + 2; i++) {
    if (sink = i, sink % 3 == 1) sum += rare(sum) * rare(i);
    sum = (sum + moved_leaf(i)) & 0xfff;
  }
  return sum;
}

KEEP int label_table(int n) {
  static void *const labels[] = {&&add, &&triple, &&next, &&flip, &&cold};
  int sum = 1, i = 0;
next:
  if (i > n) return sum;
  goto *labels[i++ % 5];
add: sum += moved_leaf(i); goto next;
triple: sum = sum * 3 & 0xfff; goto *labels[HIDE(2)];
flip: sum ^= 0x33; goto next;
cold: sum += rare(sum) + (HIDE(labels[3]) == &&flip); goto next;
}

KEEP int label_differences(int n) {
  static const int offsets[] = {0, int((char *)&&triple - (char *)&&base), 0, int((char *)&&flip - (char *)&&base)};
  int sum = 1, i = 0;
next:
  if (i > n) return sum;
  goto *((char *)&&base + offsets[i++ % 4]);
base: sum += moved_leaf(i); goto next;
triple: sum = sum * 3 & 0xfff; goto next;
flip: sum ^= 0x33; goto next;
}

// Exceptions.

KEEP int moved_throw(int n) {
  Guard g{1};
  switch (n % 7) {
  case 1: throw n;
  case 3: throw Derived(n);
  case 4: throw "text";
  case 5: throw 2.5;
  }
  return moved_leaf(n);
}

KEEP int moved_cleanup(int n) {
  Guard outer{2};
  int sum = moved_leaf(n);
  for (int i = 0; i < 2; i++) {
    Guard inner{3 + i};
    sum += (n + i) & 1 ? moved_throw(n) : moved_leaf(sum);
  }
  return sum;
}

KEEP int moved_rethrow(int n) {
  try {
    return moved_cleanup(n);
  } catch (Base &b) {
    Guard g{5};
    b.n += 10;
    throw;
  } catch (const char *) {
    throw Base{-1};
  }
}

// A call with arguments on the stack, which its landing pad must pop.
KEEP int moved_many(int a, int b, int c, int d, int e, int f, int g, int h) { return moved_rethrow(a) + b + c + d + e + f + g + h; }

KEEP int moved_catch(int n) {
  try {
    return moved_many(n, 1, 2, 3, 4, 5, n, sink & 0);
  } catch (int thrown) {
    return -thrown;
  } catch (Base &b) {
    return b.n;
  } catch (...) {
    return 99;
  }
}

KEEP int moved_specified(int n) throw(int, Base) { return moved_throw(n) + 1; }
KEEP int moved_noexcept(int n) noexcept { return moved_throw(n) + 1; }

KEEP int moved_unexpected(int n) {
  std::set_unexpected([] { throw 42; });
  try {
    return moved_specified(n);
  } catch (int thrown) {
    return thrown;
  } catch (Base &b) {
    return -b.n;
  }
}

// Other ways up the stack.

static void *outermost;

// It reports whether the walk ends where main's did.
KEEP int moved_backtrace(int n) {
  if (n > 0) return HIDE(moved_backtrace(n - 1));
  void *frames[64];
  int count = backtrace(frames, 64);
  printf("frames=%d ", count);
  return (outermost = outermost ? outermost : frames[count - 1]) == frames[count - 1];
}

static jmp_buf escape;
KEEP int moved_longjmp(int n) {
  if (n & 1) longjmp(escape, n);
  return moved_leaf(n);
}
KEEP int moved_setjmp(int n) {
  if (int value = setjmp(escape)) return -value;
  return moved_longjmp(n) + 1;
}

static sigjmp_buf recovery;
static volatile int depth;
KEEP void moved_handler(int signal) {
  depth = moved_backtrace(0);
  if (signal == SIGSEGV) siglongjmp(recovery, 1);
}
KEEP int moved_fault(int *p) { return *p + moved_leaf(1); }
KEEP int moved_signal(int n) {
  signal(SIGUSR1, moved_handler), signal(SIGSEGV, moved_handler);
  if (sigsetjmp(recovery, 1)) return -depth;
  raise(SIGUSR1);
  return moved_fault(n < TRAINED ? &n : nullptr) + depth;
}

KEEP void *moved_thread(void *n) {
  Guard g{6};
  if (intptr_t(n) >= TRAINED) pthread_cancel(pthread_self());
  pthread_testcancel();
  if (intptr_t(n) == 1) pthread_exit(n);
  return nullptr;
}
KEEP int moved_cancel(int n) {
  pthread_t thread;
  void *result = moved_thread(nullptr);
  pthread_create(&thread, nullptr, moved_thread, (void *)intptr_t(n));
  pthread_join(thread, &result);
  return intptr_t(result);
}

// Unwinding from every instruction. The trap flag stops after each, and the handler must
// find the stepper's caller with the same stack and registers each time.

void set_trap_flag();
asm(".pushsection .text\n.type set_trap_flag,@function\nset_trap_flag: .cfi_startproc\n"
    "pushf\n.cfi_adjust_cfa_offset 8\norl $0x100,(%rsp)\npopf\n.cfi_adjust_cfa_offset -8\nret\n"
    ".cfi_endproc\n.size set_trap_flag,.-set_trap_flag\n.popsection");

static volatile uintptr_t caller, expected, found;
static volatile int steps, lost;

static void on_step(int, siginfo_t *, void *context) {
  if (!caller) {
    ((ucontext_t *)context)->uc_mcontext.gregs[REG_EFL] &= ~0x100;
    return;
  }
  found = 0;
  _Unwind_Backtrace([](_Unwind_Context *frame, void *) {
    if (_Unwind_GetIP(frame) != caller) return _URC_NO_REASON;
    found = _Unwind_GetCFA(frame);
    static const int saved[] = {3, 6, 12, 13, 14, 15};
    for (int r : saved) found = found * 31 + _Unwind_GetGR(frame, r);
    return _URC_END_OF_STACK;
  }, nullptr);
  if (steps++ == 0) expected = found;
  lost += !found || found != expected;
}

// Callees of each shape that can be inlined, and one that cannot. Training takes only their first paths.
KEEP int moved_stackless(int n) { return n < TRAINED ? n + 1 : sink * n; }
KEEP int moved_saving(int n) {
  int a = moved_stackless(n), b = moved_stackless(a);
  return a > TRAINED + 1 ? moved_stackless(a * b) + a + n : a - b;
}
KEEP int moved_with_arguments(int a, int b, int c, int d, int e, int f, int g, int h) {
  volatile int locals[4] = {a, b + c, d + e, f};
  return a & 4 ? moved_saving(h) + locals[a & 3] + g : moved_leaf(g) + h;
}
KEEP int moved_tail(int n) { return n & 8 ? moved_stackless(n) : moved_saving(n + 1); }
KEEP int moved_tail_by_pointer(int n) { return HIDE(n < TRAINED ? &moved_saving : &moved_tail)(n); }
KEEP int moved_knows_caller(int n) { // its return address follows a call: a direct one, or one that skips a stub
  unsigned char *after = (unsigned char *)__builtin_return_address(0);
  return n + (after[-5] == 0xe8 || after[-6] == 0xff && after[-5] == 0x15);
}
KEEP int moved_calls(int n) {
  int kept = moved_tail(n) * 3 + moved_tail_by_pointer(n);
  return moved_with_arguments(n, 1, 2, 3, 4, 5, kept, n + 2) + HIDE(n & 2 ? &moved_tail : &moved_stackless)(kept) + moved_knows_caller(n) + kept;
}

KEEP int moved_throws_late(int n) {
  int kept = moved_saving(n);
  if (n % 5 == 2) throw n;
  return moved_stackless(kept) + n;
}
KEEP int moved_passes_on(int n) { return moved_throws_late(n) + moved_throws_late(n + 1) * n; }
KEEP int moved_passes_twice(int n) { return moved_passes_on(n) + n; }
KEEP int moved_catch_inlined(int n) {
  int a = HIDE(n * 3), b = HIDE(n * 5), c = HIDE(n * 7);
  try {
    return moved_passes_twice(n) + moved_stackless(n);
  } catch (int thrown) {
    return thrown + a + b * c;
  }
}

KEEP int moved_stepper(int n) {
  caller = uintptr_t(__builtin_return_address(0)), steps = lost = 0;
  if (n == 11) set_trap_flag();
  int sum = moved_switch(n) + moved_cold(n) + label_table(n) + label_differences(n) + moved_calls(n) + moved_calls(n - 10);
  caller = 0;
  return sum;
}
KEEP int moved_step(int n) {
  struct sigaction action = {};
  action.sa_sigaction = on_step, action.sa_flags = SA_SIGINFO;
  sigaction(SIGTRAP, &action, nullptr);
  int sum = moved_stepper(n);
  printf("stepped=%d lost=%d ", steps > 500, lost);
  return sum;
}

// Pointers and the loader.

KEEP int moved_exported(int n) { return moved_leaf(n) + 2; }
KEEP static int moved_private(int n) { return moved_leaf(n) + 3; }
KEEP __attribute__((aligned(128))) static int moved_aligned(int n) { return moved_leaf(n) + 4; }
KEEP __attribute__((aligned(2))) static int is_tagged(int n) { return moved_leaf(n) + 5; }
KEEP __attribute__((weak)) int interposed(int n) { return n + 2000; }
KEEP static int moved_chosen(int n) { return moved_leaf(n) + 6; }
int indirect(int) __attribute__((ifunc("resolver")));
function resolver() { return moved_chosen; }

static function volatile writable[] = {moved_private, moved_exported, moved_aligned, indirect, peer_function};
static const function constant[] = {moved_private, moved_exported, moved_aligned, moved_leaf, rare};
static volatile struct __attribute__((packed)) { char c; function f; } packed = {1, moved_private};
static char *volatile tagged = (char *)is_tagged + 1;
static __thread function volatile local_pointer = moved_private;
static __thread int local = 3;

KEEP function untrained_pointer() { return moved_private; }

KEEP int moved_pointers(int n) {
  static const Square square;
  static const Line line;
  const Shape *shape = HIDE(n & 1 ? (const Shape *)&square : &line);
  int (Line::*volatile member)(int) const = n & 2 ? &Line::area : &Line::length;
  function mine = HIDE(&moved_private), exported = HIDE(&moved_exported), untagged = function(uintptr_t(tagged) & ~1);
  printf("equal=%d%d%d%d%d", mine == writable[0], mine == constant[HIDE(0)], mine == packed.f, mine == local_pointer, n < TRAINED || mine == untrained_pointer());
  printf("%d%d%d%d", exported == writable[1], exported == peer_pointer(), exported == peer_table[0], writable[4] == peer_own_pointer());
  printf("%d%d%d ", untagged == HIDE(&is_tagged), uintptr_t(writable[2]) % 128 == 0, writable[3] == HIDE(&indirect));
  return writable[n % 5](n) + constant[n % 5](n) + HIDE(&is_tagged)(n) + shape->area(n) + (line.*member)(n);
}

KEEP int moved_loader(int n) {
#ifndef STATIC
  Dl_info info;
  void *symbol = dlsym(RTLD_DEFAULT, "moved_exported");
  printf("dlsym=%d,%s ", symbol == (void *)moved_exported, dladdr(symbol, &info) ? info.dli_sname : "");
#endif
  local += n, peer_local += local;
  return indirect(n) + interposed(n) + peer_interposed(n) + peer_local + peer_call_back(moved_exported, n) + (n < TRAINED ? 0 : peer_untrained(n));
}

KEEP int moved_through_peer(int n) {
  try {
    return peer_call_back(moved_throw, n);
  } catch (...) {
    return -1;
  }
}
}

int main(int, char **argv) {
  static const function cases[] = {moved_switch, moved_cold, label_table, label_differences, moved_catch, moved_unexpected, moved_backtrace,
                                   moved_setjmp, moved_signal, moved_cancel, moved_step, moved_pointers, moved_loader, moved_through_peer,
                                   moved_calls, moved_catch_inlined};
  int count = atoi(argv[1]);
  moved_backtrace(0);
  for (function f : cases) {
    for (int n = 0; n < count; n++) printf("%d, ", f(n));
    puts("");
  }
  for (int i = 0; i < 200; i++) moved_switch(2), moved_cold(2); // hot enough for copies and alignment
  std::set_terminate([] { puts("terminated"), fflush(stdout), _exit(7); });
  try {
    return HIDE(&moved_noexcept)(count > TRAINED) * 0;
  } catch (...) {
    return 1;
  }
}

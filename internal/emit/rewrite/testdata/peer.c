// The other object: a library of the program under test, or the program of the library under test.
#include "cases.h"

int moved_exported(int);
function peer_table[] = {moved_exported};
__thread int peer_local = 5;

function peer_pointer(void) { return moved_exported; }
KEEP int peer_function(int n) { return n + 100; }
function peer_own_pointer(void) { return peer_function; }
int peer_call_back(function f, int n) { return f(n) + 1; }
int peer_untrained(int n) { return moved_exported(n) * 3; }

// Whichever object is the program has its way.
__attribute__((weak)) int interposed(int n) { return n + 1000; }
int peer_interposed(int n) { return interposed(n); }

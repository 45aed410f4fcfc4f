// Runs the JavaScript program on standard input, which may call print.
#include <duktape.h>

#include "driver.h"

static duk_ret_t print(duk_context *context) {
	duk_push_string(context, " ");
	duk_insert(context, 0);
	duk_join(context, duk_get_top(context) - 1);
	puts(duk_to_string(context, -1));
	return 0;
}

int main(void) {
	duk_context *context = duk_create_heap_default();
	if (!context) fail("duktape", "out of memory");
	duk_push_c_function(context, print, DUK_VARARGS);
	duk_put_global_string(context, "print");
	if (duk_peval_string(context, read_input())) fail("duktape", duk_safe_to_string(context, -1));
	duk_destroy_heap(context);
	return 0;
}

// Duktape itself, with its clock, time zone and random source pinned. Its sort
// draws random pivots.
#define DUK_COMPILING_DUKTAPE
#include <duk_config.h>

#include "driver.h"

#undef DUK_USE_DATE_GET_NOW
#undef DUK_USE_DATE_GET_LOCAL_TZOFFSET
#undef DUK_USE_DATE_PARSE_STRING
#undef DUK_USE_DATE_FORMAT_STRING
#undef DUK_USE_GET_MONOTONIC_TIME
#define DUK_USE_DATE_GET_NOW(context) 1e12
#define DUK_USE_DATE_GET_LOCAL_TZOFFSET(time) 0
#define DUK_USE_GET_RANDOM_DOUBLE(data) (next_random() / 16777216.0)

#include <duktape.c>

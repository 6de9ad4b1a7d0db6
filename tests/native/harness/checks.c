// Comparisons, and the log that most tests compare.
#include "internal.h"

#include <stdarg.h>
#include <stdio.h>

enum { MOST_FAILURES_SHOWN = 100 };

static size_t failures;
static char context[256];
static char entries[1 << 16];
static size_t entries_length;

size_t failure_count(void) {
    return failures;
}

void set_context(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
}

bool fail(const char *file, int line, const char *format, ...) {
    if (++failures > MOST_FAILURES_SHOWN) return false;
    printf("  FAILED %s:%d: ", file, line);
    if (context[0]) printf("(%s) ", context);
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    printf("\n");
    fflush(stdout);
    return false;
}

bool check_true(const char *file, int line, const char *what, bool holds) {
    return holds || fail(file, line, "%s is false", what);
}

bool check_int(const char *file, int line, const char *what, long long actual, long long expected) {
    return actual == expected || fail(file, line, "%s is %lld, not %lld", what, actual, expected);
}

bool check_near(const char *file, int line, const char *what, double actual, double expected,
                double within) {
    if (actual >= expected - within && actual <= expected + within) return true;
    return fail(file, line, "%s is %.17g, not within %g of %.17g", what, actual, within, expected);
}

bool check_text(const char *file, int line, const char *what, const char *actual,
                const char *expected) {
    if (!actual) return fail(file, line, "%s is NULL, not \"%s\"", what, expected);
    if (strcmp(actual, expected) == 0) return true;
    return fail(file, line, "%s\n     is \"%s\"\n    not \"%s\"", what, actual, expected);
}

bool check_contains(const char *file, int line, const char *what, const char *text,
                    const char *part) {
    if (text && strstr(text, part)) return true;
    return fail(file, line, "%s is \"%s\", without \"%s\"", what, text ? text : "NULL", part);
}

void note(const char *format, ...) {
    if (entries_length > 0) entries[entries_length++] = ' ';
    size_t room = sizeof entries - entries_length;
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(entries + entries_length, room, format, arguments);
    va_end(arguments);
    entries_length += length;
    if (length + 1 < room) return;
    fail(HERE, "the log is full");
    entries_length = 0;
}

void note_cleanup(void *text) {
    note("%s", (const char *)text);
}

const char *take_log(void) {
    entries[entries_length] = '\0';
    entries_length = 0;
    return entries;
}

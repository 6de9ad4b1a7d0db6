// Turns each way in which a program can end badly into a message. The compiler sends its calls of
// `assert` and `abort` here, and so do the checks that it adds: see src/compiler/checks.ts. Those
// are needed because address zero is ordinary memory in WebAssembly.
#include "screen.h"
#include "worker.h"

#include <emscripten.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

EMSCRIPTEN_KEEPALIVE volatile int playground_line;

EMSCRIPTEN_KEEPALIVE int playground_current_line(void) {
    return playground_line;
}

/// Static, since a coroutine may have little stack left.
static char words[600];

static _Noreturn void fail(const char *what, const char *detail) {
    fflush(NULL);
    worker_fail(what, detail);
}

void screen_fail(const char *what) {
    fail(what, NULL);
}

static void fail_for_misuse(const char *message) {
    fail("Misuse", message);
}

__attribute__((constructor)) static void catch_misuse(void) {
    fw_set_misuse_handler(fail_for_misuse);
}

EMSCRIPTEN_KEEPALIVE void playground_assert_fail(const char *condition, const char *file, int line,
                                                 const char *function) {
    (void)file, (void)line, (void)function;
    snprintf(words, sizeof words, "assert(%s) failed", condition);
    fail(words, NULL);
}

EMSCRIPTEN_KEEPALIVE void playground_abort(void) {
    fail("abort() was called", NULL);
}

// The checks of src/compiler/checks.ts

/// Called before room is made for a large local. Gives 1, which the optimiser cannot know.
EMSCRIPTEN_KEEPALIVE int playground_note_local(int line) {
    playground_line = line;
    return 1;
}

EMSCRIPTEN_KEEPALIVE void playground_null_call(void) {
    fail("A null function pointer was called", NULL);
}

EMSCRIPTEN_KEEPALIVE void playground_null_argument(const char *function) {
    snprintf(words, sizeof words, "%s was given a null pointer", function);
    fail(words, NULL);
}

EMSCRIPTEN_KEEPALIVE void playground_overrun(const char *function, size_t needed, size_t room) {
    static char sizes[80];
    snprintf(words, sizeof words, "%s overran its buffer", function);
    snprintf(sizes, sizeof sizes, "it needs %zu bytes, and there are %zu", needed, room);
    fail(words, sizes);
}

/// `strlen`, under a name that no program has taken for something else.
EMSCRIPTEN_KEEPALIVE size_t playground_length(const char *text) {
    return strlen(text);
}

/// Takes the argument of one printf conversion. Returns whether it is a null pointer that is used.
static bool takes_null(char conversion, const char *length, va_list *arguments) {
    if (strchr("snp", conversion)) return !va_arg(*arguments, void *) && conversion != 'p';
    // NOLINTBEGIN(bugprone-branch-clone): the types differ
    if (strchr("aAeEfFgG", conversion)) {
        if (*length == 'L')
            (void)va_arg(*arguments, long double);
        else
            (void)va_arg(*arguments, double);
    } else if (strchr("cdiouxX", conversion)) {
        if (*length == 'j' || strncmp(length, "ll", 2) == 0)
            (void)va_arg(*arguments, long long);
        else
            (void)va_arg(*arguments, int);
    }
    // NOLINTEND(bugprone-branch-clone)
    return false;
}

/// Checks the arguments of a call such as vprintf, as far as the first that is given by number.
EMSCRIPTEN_KEEPALIVE void playground_vprinted(const char *function, const char *format,
                                              va_list given) {
    va_list arguments;
    va_copy(arguments, given);
    for (const char *at = format; at && (at = strchr(at, '%')); at++) {
        const char *length = at + 1 + strspn(at + 1, "#0- +'123456789.*");
        const char *conversion = length + strspn(length, "hjlLtz");
        if (!*conversion || *conversion == '$') break;
        for (; at < conversion; at++)
            if (*at == '*') (void)va_arg(arguments, int);
        if (takes_null(*conversion, length, &arguments)) playground_null_argument(function);
    }
    va_end(arguments);
}

EMSCRIPTEN_KEEPALIVE void playground_printed(const char *function, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    playground_vprinted(function, format, arguments);
    va_end(arguments);
}

/// The bytes of the string that a scan has left in `buffer`, its destination of that index, or 0 if
/// it has left none there. `assigned` is what the scan returned.
EMSCRIPTEN_KEEPALIVE size_t playground_scanned(const char *buffer, const char *format, int index,
                                               int assigned) {
    for (const char *at = format; at && assigned > 0 && (at = strchr(at, '%'));) {
        bool has_destination = at[1] != '%' && at[1] != '*';
        // With `l` or `m`, the destination is no array of chars.
        const char *modifiers = at + 1 + strspn(at + 1, "*0123456789");
        at = modifiers + strspn(modifiers, "hjlLmtz");
        if (!*at) break;
        if (has_destination && index-- == 0)
            return at == modifiers && strchr("s[", *at) ? strlen(buffer) + 1 : 0;
        if (has_destination && *at != 'n') assigned--;
        // The first character of a set may be its bracket.
        if (*at == '[' && at[1] == '^') at++;
        at = strchr("[^", *at) && at[1] ? strchr(at + 2, ']') : at + 1;
    }
    return 0;
}

// Clang's own checks, which pass descriptions laid out as in compiler-rt's ubsan_handlers.h

typedef struct described_type {
    uint16_t kind;
    uint16_t info; ///< For an integer: 1 if it is signed, plus twice the logarithm of its width.
    char name[];
} described_type;

typedef struct bounds_check {
    const char *file;
    uint32_t line, column;
    const described_type *array, *index;
} bounds_check;

/// A value that is wider than a pointer is passed by its address.
static long long integer_of(const described_type *type, const void *value) {
    int width = 1 << (type->info >> 1);
    if (width > 32) return *(const long long *)value;
    long long bits = (uintptr_t)value;
    bool is_negative = (type->info & 1) && bits >> (width - 1);
    return is_negative ? bits - (1LL << width) : bits;
}

EMSCRIPTEN_KEEPALIVE void __ubsan_handle_out_of_bounds_abort(const bounds_check *check,
                                                             const void *index) {
    snprintf(words, sizeof words, "Index %lld is outside an array of type %s",
             integer_of(check->index, index), check->array->name);
    fail(words, NULL);
}

EMSCRIPTEN_KEEPALIVE void __ubsan_handle_type_mismatch_v1_abort(void *check, void *pointer) {
    (void)check, (void)pointer;
    fail("A null pointer was dereferenced", NULL);
}

EMSCRIPTEN_KEEPALIVE void __ubsan_handle_pointer_overflow_abort(void *check, void *base, void *to) {
    (void)check, (void)to;
    fail(base ? "A pointer was moved outside all memory" : "A null pointer was indexed", NULL);
}

EMSCRIPTEN_KEEPALIVE void __ubsan_handle_divrem_overflow_abort(void *check, void *left,
                                                               void *right) {
    (void)check, (void)left, (void)right;
    fail("Division by zero", NULL);
}

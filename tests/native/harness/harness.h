/// The harness of the C tests. Each test gets a fresh, active `runner`. It fails on a failed check,
/// on a leak, and on any misuse, unhandled error or warning that it has not checked for.
#ifndef FRAMEWISE_TESTS_HARNESS_H
#define FRAMEWISE_TESTS_HARNESS_H

#include "portable.h"

#include <framewise/detail/core.h>

/// Defines a test; its body follows in braces.
#define TEST(name)                                                        \
    static void name(void);                                               \
    BEFORE_MAIN(name##_register) {                                        \
        static test_case entry = {#name, __FILE__, __LINE__, name, NULL}; \
        register_test(&entry);                                            \
    }                                                                     \
    static void name(void)

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// The runner

extern fw_runner *runner;

/// Replaces `runner` with one that has these options. The allocator is always the counting one.
void renew_runner(fw_runner_options options);

/// Replaces `runner` with a rewindable one.
void renew_rewindable_runner(void);

/// Whether such a runner can have bodies with stacks here. If not, this skips the test.
bool can_rewind_bodies(void);

/// Destroys `runner` before the test ends, and sets it to NULL.
void destroy_runner(void);

/// Detaches the hooks that capture unhandled errors and warnings, which then go to stderr.
void detach_capture(void);

/// Runs `count` updates of 1/60, or of `dt`.
void update(int count);
void update_by(int count, double dt);

// Checks. Each gives whether it held. A failed one lets the test go on, since it may be on a
// coroutine's stack.

#define CHECK(condition) check_true(HERE, #condition, (condition))
#define CHECK_INT(actual, expected) \
    check_int(HERE, #actual, (long long)(actual), (long long)(expected))
#define CHECK_NEAR(actual, expected, within) check_near(HERE, #actual, actual, expected, within)
#define CHECK_STATUS(actual, expected) \
    check_text(HERE, #actual, fw_status_name(actual), fw_status_name(expected))
#define CHECK_TEXT(actual, expected) check_text(HERE, #actual, actual, expected)
#define CHECK_CONTAINS(text, part) check_contains(HERE, #text, text, part)

/// Says what a table-driven test is doing; the text is printed with each failure that follows.
void set_context(const char *format, ...) FW_PRINTF_(1);

/// Marks the test as one that cannot run here. Return after calling it.
void skip(const char *reason);

// The log

/// Adds an entry to the log. Entries are separated by one space.
void note(const char *format, ...) FW_PRINTF_(1);

/// A cleanup that logs its argument: `fw_defer(note_cleanup, "closed")`.
void note_cleanup(void *text);

/// Compares the log with `expected`, and empties it.
#define CHECK_LOG(expected) check_text(HERE, "the log", take_log(), expected)

/// Empties the log, and gives what it held until the next entry is made.
const char *take_log(void);

// What the library has complained of. Each check takes the oldest complaint of its kind.

/// The message begins with "<call>: " and contains `cause`.
#define CHECK_MISUSE(call, cause) check_misuse(HERE, call, cause)
/// An unhandled error with this code and, unless it is NULL, exactly this chain.
#define CHECK_REPORT(code, chain) check_report(HERE, code, chain)
/// A warning of this kind, whose message contains `part`.
#define CHECK_WARNING(kind, part) check_warning(HERE, kind, part)

/// How many have yet to be checked for.
size_t pending_misuses(void);
size_t pending_reports(void);

/// Takes the oldest unhandled error, or returns false. `handle` may be NULL.
bool take_report(fw_error *error, fw_handle *handle);

/// Takes the oldest warning if it is of this kind, or returns false.
bool take_warning(fw_warning kind);

// Memory

typedef struct memory_counts {
    size_t requests; ///< Calls to `allocate` in this test, refused ones included.
    size_t refused;
    size_t blocks; ///< Live now.
    size_t bytes;  ///< Live now.
} memory_counts;

extern memory_counts memory;

/// Counts, checks the size of each block given back, and fills blocks with junk both ways.
fw_allocator counting_allocator(void);

/// Lets `granted` more requests through, then refuses the next `refused` (SIZE_MAX: all of them).
/// In a static build on Linux, the library's own calls of mmap and malloc are requests too.
void refuse_memory(size_t granted, size_t refused);

/// For a test that a warm runner allocates nothing. Under ASan or Valgrind a runner pools nothing,
/// so this skips the test and returns false.
bool can_warm_up(void);

/// Bytes of native stacks that are mapped now; 0 where that cannot be observed.
size_t mapped_bytes(void);

/// Runs `scenario` with each of its requests for memory refused in turn, then with all from that
/// one on refused. It must log what it logs with memory, or else meet a clear error. After that the
/// same runner must run it properly, and leak nothing. `prepare` is given each new runner.
void sweep_memory(void (*scenario)(void), void (*prepare)(fw_runner *fresh));

/// A `prepare` that makes the runner ask its allocator for every single block.
void stop_pooling(fw_runner *fresh);

/// In such a scenario: gives `succeeded`, and if that is false counts it as a clear error.
bool served(bool succeeded);

// What the macros are made of

typedef struct test_case {
    const char *name, *file;
    int line;
    void (*run)(void);
    struct test_case *next;
} test_case;

#define HERE __FILE__, __LINE__

void register_test(test_case *test);
bool check_true(const char *file, int line, const char *what, bool holds);
bool check_int(const char *file, int line, const char *what, long long actual, long long expected);
bool check_near(const char *file, int line, const char *what, double actual, double expected,
                double within);
bool check_text(const char *file, int line, const char *what, const char *actual,
                const char *expected);
bool check_contains(const char *file, int line, const char *what, const char *text,
                    const char *part);
bool check_misuse(const char *file, int line, const char *call, const char *cause);
bool check_report(const char *file, int line, int code, const char *chain);
bool check_warning(const char *file, int line, fw_warning kind, const char *part);

#endif

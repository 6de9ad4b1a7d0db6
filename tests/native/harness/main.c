// Runs every test, or those that the arguments name: a test, or a file such as "stop_test".
#include "internal.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef __EMSCRIPTEN__
#include <emscripten.h>
// Emscripten loses what main returns once it has slept, and `exit` is then an error.
EM_JS(void, leave, (int code), { process.exit(code); })
#else
#define leave exit
#endif

static test_case *tests;
static const char *skipped_because;

static bool comes_before(const test_case *a, const test_case *b) {
    int order = strcmp(a->file, b->file);
    return order < 0 || (order == 0 && a->line < b->line);
}

// Constructors run in no fixed order, so the list is kept sorted.
void register_test(test_case *test) {
    test_case **place = &tests;
    while (*place && comes_before(*place, test)) place = &(*place)->next;
    test->next = *place;
    *place = test;
}

void skip(const char *reason) {
    skipped_because = reason;
}

static bool is_named(const test_case *test, const char *name) {
    const char *file = test->file;
    while (strpbrk(file, "/\\")) file = strpbrk(file, "/\\") + 1;
    size_t length = strlen(name);
    bool is_its_file = strncmp(file, name, length) == 0 && file[length] == '.';
    return is_its_file || strcmp(test->name, name) == 0;
}

static bool is_selected(const test_case *test, int count, char **names) {
    for (int i = 0; i < count; i++) {
        if (is_named(test, names[i])) return true;
    }
    return count == 0;
}

static bool run_test(const test_case *test) {
    size_t failures_before = failure_count();
    skipped_because = NULL;
    set_context("%s", "");
    // Named first, so that a crash can be placed.
    printf("%s\n", test->name);
    fflush(stdout);

    begin_fixture();
    test->run();
    end_fixture(test);

    if (skipped_because) printf("  skipped: %s\n", skipped_because);
    return failure_count() == failures_before;
}

int main(int argc, char **argv) {
    int ran = 0;
    int failed = 0;
    for (const test_case *test = tests; test; test = test->next) {
        if (!is_selected(test, argc - 1, argv + 1)) continue;
        ran++;
        if (!run_test(test)) failed++;
    }
    printf("%d tests, %d failed\n", ran, failed);
    fflush(stdout);
    leave(ran > 0 && failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}

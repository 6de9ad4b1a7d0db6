// model_test <first seed> <count>   plays those programs on the library and on the reference model
// model_test --list <first> <count> prints those for generators, with the model's log, as JSON
// lines
#include "detours.h"
#include "library.h"
#include "player.h"

#include <stdlib.h>
#include <string.h>

/// One seed in so many is played again, with detours. It is prime, so they are of every kind.
enum { REWOUND_SEEDS = 7 };
enum { MOST_SHOWN = 3, LEAD_IN = 1200, LEAD_OUT = 200 };

static transcript expected, actual;

static void show_difference(void) {
    size_t at = 0;
    while (at < actual.length && actual.log[at] == expected.log[at]) at++;
    while (at > 0 && actual.log[at - 1] != ';') at--;
    size_t from = at > LEAD_IN ? at - LEAD_IN : 0;
    printf("  both:    %.*s\n", (int)(at - from), actual.log + from);
    printf("  library: %.*s\n  model:   %.*s\n", LEAD_OUT, actual.log + at, LEAD_OUT,
           expected.log + at);
}

static bool agrees(const program *source, bool explain) {
    play(source, &reference_machine, &expected);
    play(source, &library_machine, &actual);
    if (!expected.broken && !actual.broken && strcmp(expected.log, actual.log) == 0) return true;
    if (!explain) return false;
    printf("seed %u fails%s\n", (unsigned)source->seed, source->rewinds ? " when rewound" : "");
    if (actual.broken) printf("  untrue of the library: %s\n", actual.broken);
    if (expected.broken) printf("  untrue of the model: %s\n", expected.broken);
    show_difference();
    return false;
}

static void list(const program *source) {
    play(source, &reference_machine, &expected);
    printf("{");
    print_program(source, stdout);
    printf(",\"log\":\"%s\"}\n", expected.log);
}

int main(int argc, char **argv) {
    bool lists = argc == 4 && strcmp(argv[1], "--list") == 0;
    if (argc != 3 && !lists) {
        fputs("Usage: model_test [--list] <first seed> <count>\n", stderr);
        return EXIT_FAILURE;
    }
    unsigned long first = strtoul(argv[argc - 2], NULL, 10);
    unsigned long count = strtoul(argv[argc - 1], NULL, 10);
    unsigned long failed = 0;
    for (unsigned long i = 0; i < count; i++) {
        program source = make_program((uint32_t)(first + i));
        adapt_program(&source);
        if (lists) {
            if (source.generators) list(&source);
            continue;
        }
        failed += !agrees(&source, failed < MOST_SHOWN);
        if (source.seed % REWOUND_SEEDS != 0) continue;
        make_rewinding(&source);
        failed += !agrees(&source, failed < MOST_SHOWN);
    }
    if (!lists) printf("%lu programs, %lu failed\n", count, failed);
    // Under Emscripten, what main returns is lost once fibers have been swapped.
    exit(count > 0 && failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}

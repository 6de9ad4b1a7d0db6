#include "detours.h"
#include "../../lib/context/context.h"
#include "validate.h"

enum { BOOKMARKS = 3, LONGEST_DETOUR = 12 };

static fw_runner *runner;
static fw_checkpoint *turning;              ///< Where the detour has left the program.
static fw_checkpoint *bookmarks[BOOKMARKS]; ///< From anywhere: the program, or a past detour.
static program other;
static uint32_t dice;
static bool is_away;

static void keep_to_what_rewinds(operation_code *code) {
    if (*code == FUTURE) *code = EVENT;
    if (*code == COMPLETE) *code = FIRE;
    if (*code == BUDGET) *code = YIELD;
}

void make_rewinding(program *source) {
    source->rewinds = true;
    for (script *each = source->scripts; each < source->scripts + SCRIPTS; each++) {
#ifdef WHERE_STACKS_CANNOT_REWIND
        each->stackless = true;
#endif
        operation_code *callbacks[] = {&each->in_cleanup.code, &each->in_predicate.code,
                                       &each->on_started.code, &each->on_finished.code,
                                       &each->on_report.code,  &each->in_get.code,
                                       &each->in_destroy.code};
        for (size_t i = 0; i < sizeof callbacks / sizeof *callbacks; i++) {
            keep_to_what_rewinds(callbacks[i]);
        }
        for (int i = 0; i < each->length; i++) keep_to_what_rewinds(&each->body[i].code);
    }
    for (int i = 0; i < OPERANDS / SCRIPTS; i++) keep_to_what_rewinds(&source->branch_kinds[i]);
    for (int i = 0; i < HOST_LENGTH; i++) keep_to_what_rewinds(&source->host[i].code);
    keep_to_what_rewinds(&source->before_update.code);
}

void begin_detours(fw_runner *rewindable, const program *source) {
    runner = rewindable;
    dice = source->seed;
    // A seed of the same parity has operations that suit this program.
    other = make_program(source->seed + 2);
    make_rewinding(&other);
    turning = fw_checkpoint_create(runner);
    for (int i = 0; i < BOOKMARKS; i++) bookmarks[i] = fw_checkpoint_create(runner);
}

void end_detours(void) {
    if (!runner) return;
    runner = NULL;
    fw_checkpoint_destroy(turning);
    for (int i = 0; i < BOOKMARKS; i++) fw_checkpoint_destroy(bookmarks[i]);
}

void keep_in_state(void *memory, size_t size) {
    if (runner) require(fw_state_include(runner, memory, size), "there is memory to include");
}

bool is_on_a_detour(void) {
    return is_away;
}

static int roll(int bound) {
    dice = dice * 1664525 + 1013904223;
    return (int)((dice >> 16) % (uint32_t)bound);
}

static void save_in(fw_checkpoint *checkpoint) {
    require(fw_checkpoint_save(checkpoint, runner), "there is memory to save");
}

static void go_to(const fw_checkpoint *checkpoint) {
    if (fw_checkpoint_size(checkpoint) > 0) fw_checkpoint_restore(checkpoint, runner);
    const char *broken = fw__validate(runner);
    require(!broken, broken);
}

void consider_a_detour(void) {
    if (!runner || roll(6) != 0) return;
    save_in(turning);
    is_away = true;
    for (int left = 1 + roll(LONGEST_DETOUR); left > 0; left--) {
        switch (roll(8)) {
        case 0: save_in(bookmarks[roll(BOOKMARKS)]); break;
        case 1: go_to(bookmarks[roll(BOOKMARKS)]); break;
        default: perform_as_host(other.host[roll(HOST_LENGTH)]);
        }
    }
    is_away = false;
    go_to(turning);
}

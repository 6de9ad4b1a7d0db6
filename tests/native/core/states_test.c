// Every operation on a coroutine in every state.
#include "actors.h"

typedef enum state {
    NOT_BEGUN,
    STAGED,
    RUNNING,
    WAITING,
    PARKED,
    WOKEN,
    PAUSED,
    ENDING,
    KEPT,
    ENDED,
    STATE_COUNT,
} state;

static const char *const state_names[STATE_COUNT] = {"not begun", "staged", "running", "waiting",
                                                     "parked",    "woken",  "paused",  "ending",
                                                     "kept",      "ended"};

/// One coroutine, brought into one state to undergo one operation.
static struct {
    state state;
    char (*operation)(void);
    fw_handle handle;
    fw_waker waker;
    char answer;
    int cleanups_added, cleanups_run, started, finished;
} trial;

static void count_cleanup(void *unused) {
    (void)unused;
    trial.cleanups_run++;
}

static char yes_or_no(bool answer) {
    return answer ? 'y' : 'n';
}

static char status_letter(fw_status status) {
    return "OPFSXTCM"[status]; // X is FW_STALE.
}

static char is_running(void) {
    return yes_or_no(fw_is_running(trial.handle));
}

static char stop(void) {
    bool stopped = fw_stop(trial.handle);
    CHECK(!fw_is_running(trial.handle));
    if (stopped) CHECK_INT(trial.cleanups_run, trial.cleanups_added);
    return yes_or_no(stopped);
}

static char restart(void) {
    fw_handle handle = trial.handle;
    fw_restart(&handle, gives(1, 0));
    return yes_or_no(fw_is_running(handle) && !fw_is_running(trial.handle));
}

static char stop_its_group(void) {
    fw_group_stop(fw_group_root(runner));
    CHECK_INT(trial.cleanups_run, trial.cleanups_added);
    return is_running();
}

static char pause_it(void) {
    bool running = fw_pause(trial.handle);
    CHECK(fw_is_paused(trial.handle) == running);
    return yes_or_no(running);
}

static char resume_it(void) {
    bool running = fw_resume(trial.handle);
    CHECK(!fw_is_paused(trial.handle));
    return yes_or_no(running);
}

static char wake(void) {
    return yes_or_no(fw_wake(trial.waker));
}

static char defer_on(void) {
    bool added = fw_defer_on(trial.handle, count_cleanup, NULL);
    trial.cleanups_added += added;
    return yes_or_no(added);
}

static char release(void) {
    return yes_or_no(fw_frame_release(trial.handle));
}

static char inspect(void) {
    wait_of(trial.handle);
    CHECK((fw_frame_of(trial.handle) != NULL) == (slot_of(trial.handle).state != FW_SLOT_FREE));
    return "fsrRwpk"[slot_of(trial.handle).state]; // r is ready, R is running.
}

static void watched(void *user, fw_status status) {
    (void)user, (void)status;
}

static char watch(void) {
    fw_watch *claim;
    fw_status status = fw_watch_begin(trial.handle, watched, NULL, &claim);
    if (status != FW_OK) return status_letter(status);
    status = fw_watch_status(claim);
    fw_watch_end(claim);
    return status_letter(status);
}

static FW_COROUTINE(joins_the_subject) {
    trial.answer = status_letter(fw_join(trial.handle, FW_DISCARD, NULL));
}

static char join(void) {
    trial.answer = 'P';
    fw_start(fw_eager(joins_the_subject()));
    return trial.answer;
}

static const struct {
    const char *name;
    char (*operation)(void);
    const char *answers; ///< One letter for each state, in order.
} table[] = {
    // clang-format off
    {"is_running", is_running,     "yyyyyyynnn"},
    {"stop",       stop,           "yyyyyyynnn"},
    {"restart",    restart,        "yyyyyyyyyy"},
    {"group stop", stop_its_group, "nnnnnnnnnn"},
    {"pause",      pause_it,       "yyyyyyynnn"},
    {"resume",     resume_it,      "yyyyyyynnn"},
    {"wake",       wake,           "nnyyynynnn"},
    {"defer_on",   defer_on,       "yyyyyyynnn"},
    {"release",    release,        "nnnnnnnnnn"},
    {"inspect",    inspect,        "rsRwwrpRkf"},
    {"watch",      watch,          "PPPPPPPPOX"},
    {"join",       join,           "PPPPPPPPOX"},
    // clang-format on
};

static void operate(void *unused) {
    (void)unused;
    note("%c", trial.operation());
}

static FW_COROUTINE(stackful_subject) {
    trial.waker = fw_waker_make();
    if (trial.state == RUNNING) operate(NULL);
    if (trial.state == PARKED || trial.state == WOKEN)
        fw_park(trial.waker, "a wake");
    else
        fw_yield();
}

static fw_step stackless_subject(void *began) {
    if (*(bool *)began) return FW_STEP_DONE;
    *(bool *)began = true;
    trial.waker = fw_waker_make();
    if (trial.state == RUNNING) operate(NULL);
    bool parks = trial.state == PARKED || trial.state == WOKEN;
    return parks ? fw_step_park(trial.waker, "a wake") : FW_STEP_YIELD;
}

static void fork_subject(const fw_task *subject) {
    trial.handle = fw_fork(*subject);
    defer_on();
    if (trial.state == ENDING) fw_defer_on(trial.handle, operate, NULL);
    if (trial.state == NOT_BEGUN || trial.state == STAGED) operate(NULL);
}

static FW_COROUTINE(forks_inside_an_update, (const fw_task *, subject)) {
    fork_subject(subject);
    yield_for_ever();
}

static void bring_about_and_operate(const fw_task *subject) {
    if (trial.state == STAGED)
        fw_start(forks_inside_an_update(subject));
    else
        fork_subject(subject);
    update(trial.state >= ENDING ? 2 : 1);
    if (trial.state == WOKEN) wake();
    if (trial.state == PAUSED) pause_it();
    if (trial.state == ENDED) stop();
    if (trial.state >= WAITING && trial.state != ENDING) operate(NULL);
}

static void count_started(void *user, fw_handle handle, fw_handle parent) {
    (void)user, (void)handle, (void)parent;
    trial.started++;
}

static void count_finished(void *user, fw_handle handle, fw_status status) {
    (void)user, (void)handle, (void)status;
    trial.finished++;
}

static void run_table(fw_task subject) {
    const fw_hooks counters = {.started = count_started, .finished = count_finished};
    for (size_t row = 0; row < COUNT_OF(table); row++) {
        for (state column = 0; column < STATE_COUNT; column++) {
            set_context("%s when %s", table[row].name, state_names[column]);
            memset(&trial, 0, sizeof trial);
            trial.state = column;
            trial.operation = table[row].operation;
            renew_runner((fw_runner_options){0});
            fw_runner_add_hooks(runner, &counters, NULL);

            bring_about_and_operate(&subject);
            CHECK_LOG(((char[]){table[row].answers[column], '\0'}));
            update(3);
            destroy_runner();
            CHECK_INT(trial.cleanups_run, trial.cleanups_added);
            CHECK_INT(trial.finished, trial.started);
            CHECK_INT(memory.blocks, 0);
        }
    }
}

TEST(every_operation_in_every_state_of_a_coroutine_with_a_stack) {
    run_table(stackful_subject());
}

TEST(every_operation_in_every_state_of_a_stackless_coroutine) {
    bool began = false;
    run_table(fw_task_step(stackless_subject, &began, sizeof began));
}

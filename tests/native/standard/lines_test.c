// Waits that note their place. cast.c is compiled without the flag, so its waits note nothing.
#define FW_WAIT_LINES
#include "cast.h"

#include <stdio.h>

/// The line of the latest wait that was written inside `MARK`.
static int marked;
#define MARK(...) (marked = __LINE__, __VA_ARGS__)

static int line_of(fw_handle handle) {
    fw_wait_info info = fw_inspect_waiting(runner, handle);
    if (info.file) CHECK_TEXT(info.file, __FILE__);
    return info.file ? info.line : 0;
}

// Every wait

static struct {
    fw_handle other;
    fw_event *event;
    fw_channel *channel;
    fw_semaphore *semaphore;
    fw_future *future;
    fw_completer *completer;
    fw_ticker ticker;
    fw_budget budget;
    fw_tween tween;
    fw_branch branch;
    float single;
    double twice;
    int item;
} props;

static bool never(void *unused) {
    (void)unused;
    return false;
}

static bool always(void *unused) {
    return !never(unused);
}

static bool write_nothing(void *user, double value, bool has_ended) {
    (void)user, (void)value, (void)has_ended;
    return true;
}

static void make_props_of_the_caller(void) {
    props.ticker = fw_ticker_make(9);
    props.budget = fw_budget_make(0);
    props.tween = fw_tween_make(0, 1, 9, FW_EASE_LINEAR);
    props.branch = (fw_branch){fw_delay(9), FW_DISCARD};
}

enum { BODY_WAITS = 35, STEP_WAITS = 23 };

static FW_COROUTINE(waits_in_a_body, (int, which)) {
    make_props_of_the_caller();
    fw_easing linear = FW_EASE_LINEAR;
    switch (which) {
    case 0: MARK(fw_yield()); break;
    case 1: MARK(fw_yield_handle(props.other)); break;
    case 2: MARK(fw_yield_until(FW_PREDICATE(never, which))); break;
    case 3: MARK(fw_await(fw_delay(9))); break;
    case 4: MARK(fw_park(fw_waker_make(), "a wake")); break;
    case 5: props.item = MARK(FW_AWAIT(int, gives_after(9, 1))); break;
    case 6: MARK(fw_try_await(fw_delay(9), FW_DISCARD, NULL)); break;
    case 7: MARK(fw_join(props.other, FW_DISCARD, NULL)); break;
    case 8: MARK(fw_wait_seconds(9)); break;
    case 9: MARK(fw_wait_seconds_unscaled(9)); break;
    case 10: MARK(fw_wait_frames(9)); break;
    case 11: MARK(fw_wait_until(never, NULL)); break;
    case 12: MARK(fw_wait_while(always, NULL)); break;
    case 13: MARK(fw_wait_for(props.other)); break;
    case 14: MARK(fw_wait_phase(FW_PHASE_LATE)); break;
    case 15: MARK(fw_budget_wait(&props.budget)); break;
    case 16: MARK(fw_tween_float(&props.single, 1, 9, linear)); break;
    case 17: MARK(fw_tween_double(&props.twice, 1, 9, linear)); break;
    case 18: MARK(fw_tween_float_unscaled(&props.single, 1, 9, linear)); break;
    case 19: MARK(fw_tween_double_unscaled(&props.twice, 1, 9, linear)); break;
    case 20: MARK(fw_tween_each(&props.tween, write_nothing, NULL)); break;
    case 21: MARK(FW_ALL(fw_delay(9), fw_delay(8))); break;
    case 22: MARK(FW_RACE(fw_delay(9), fw_delay(8))); break;
    case 23: MARK(fw_ticker_wait(&props.ticker)); break;
    case 24: MARK(fw_all(&props.branch, 1, NULL)); break;
    case 25: MARK(fw_race(&props.branch, 1, NULL, NULL)); break;
    case 26: MARK(fw_timeout(9, fw_delay(9), FW_DISCARD, NULL)); break;
    case 27: MARK(fw_join_any(&props.other, 1, NULL, FW_DISCARD, NULL)); break;
    case 28: MARK(fw_event_wait(props.event)); break;
    case 29: MARK(fw_channel_send(props.channel, &props.item)); break;
    case 30: MARK(fw_channel_receive(props.channel, &props.item)); break;
    case 31: MARK(fw_semaphore_acquire(props.semaphore)); break;
    case 32: MARK(fw_semaphore_hold(props.semaphore)); break;
    case 33: MARK(fw_future_wait(props.future, FW_DISCARD, NULL)); break;
    default: MARK(fw_future_take(props.future, FW_DISCARD, NULL));
    }
}

static fw_step waits_in_a_step(void *state) {
    make_props_of_the_caller();
    switch (*(int *)state) {
    case 0: return MARK(fw_step_handle(props.other));
    case 1: return MARK(fw_step_until(FW_PREDICATE(never, marked)));
    case 2: return MARK(fw_step_park(fw_waker_make(), "a wake"));
    case 3: return MARK(fw_step_await(fw_delay(9), FW_DISCARD));
    case 4: return MARK(fw_step_try_await(fw_delay(9), FW_DISCARD, NULL));
    case 5: return MARK(fw_step_join(props.other, FW_DISCARD, NULL));
    case 6: return MARK(fw_step_all(&props.branch, 1, NULL));
    case 7: return MARK(fw_step_race(&props.branch, 1, NULL, NULL));
    case 8: return MARK(fw_step_timeout(9, fw_delay(9), FW_DISCARD, NULL));
    case 9: return MARK(fw_step_join_any(&props.other, 1, NULL, FW_DISCARD, NULL));
    case 10: return MARK(fw_step_future_wait(props.future, FW_DISCARD, NULL));
    case 11: return MARK(fw_step_phase(FW_PHASE_LATE));
    case 12: return MARK(fw_step_budget(&props.budget));
    case 13: return MARK(fw_step_event_wait(props.event));
    case 14: return MARK(fw_step_channel_send(props.channel, &props.item));
    case 15: return MARK(fw_step_channel_receive(props.channel, &props.item));
    case 16: return MARK(fw_step_semaphore_acquire(props.semaphore));
    case 17: return MARK(fw_step_seconds(9));
    case 18: return MARK(fw_step_seconds_unscaled(9));
    case 19: return MARK(fw_step_frames(9));
    case 20: return MARK(fw_step_ticker(&props.ticker, &props.item));
    case 21: return MARK(fw_step_tween(&props.tween));
    default: return MARK(fw_step_tween_each(&props.tween, write_nothing, NULL));
    }
}

static void check_that_it_is_noted(fw_task task) {
    props.other = fw_start(sleeper("other", 99));
    props.event = fw_event_create();
    props.channel = fw_channel_create(sizeof(int), 0);
    props.semaphore = fw_semaphore_create(0);
    props.future = fw_future_create(0, NULL, &props.completer);
    fw_handle waiter = fw_start(task);
    update(1);
    CHECK_INT(line_of(waiter), marked);
    bool takes_the_future = strcmp(task.name_, "taker") == 0;
    fw_scope_stop(FW_ROOT_SCOPE);
    fw_event_destroy(props.event);
    fw_channel_destroy(props.channel);
    fw_semaphore_destroy(props.semaphore);
    if (!takes_the_future) fw_future_destroy(props.future);
    fw_complete(props.completer, NULL);
}

TEST(every_wait_notes_its_line) {
    for (int which = 0; which < BODY_WAITS; which++) {
        set_context("wait %d of a body", which);
        const char *name = which == BODY_WAITS - 1 ? "taker" : "waiter";
        check_that_it_is_noted(fw_named(waits_in_a_body(which), name));
    }
    for (int which = 0; which < STEP_WAITS; which++) {
        set_context("wait %d of a step", which);
        check_that_it_is_noted(fw_task_step(waits_in_a_step, &which, sizeof which));
    }
}

// A note is never left standing for another wait

static FW_COROUTINE(goes_on_unnoted, (bool, first_is_over_at_once)) {
    if (first_is_over_at_once) {
        fw_yield_handle(FW_NO_HANDLE);
    } else {
        fw_yield();
    }
    (fw_wait_seconds)(9);
}

static fw_step steps_on_unnoted(void *state) {
    return (*(int *)state)++ == 0 ? fw_step_handle(FW_NO_HANDLE) : (fw_step_seconds)(9);
}

TEST(wait_that_was_not_noted_has_no_line_of_an_earlier_one) {
    int turns = 0;
    fw_handle handles[] = {fw_start(goes_on_unnoted(true)), fw_start(goes_on_unnoted(false)),
                           fw_start(fw_task_step(steps_on_unnoted, &turns, sizeof turns))};
    update(2);
    for (size_t i = 0; i < COUNT_OF(handles); i++) {
        CHECK_CONTAINS(wait_words(handles[i]), "of 9 s");
        CHECK_INT(line_of(handles[i]), 0);
    }
}

static FW_COROUTINE_OF(int, naps, (double, seconds)) {
    MARK(fw_wait_seconds(seconds));
    return 9;
}

TEST(next_tenant_of_a_slot_has_no_line_of_the_last) {
    fw_handle first = fw_start(naps(9));
    update(1);
    fw_stop(first);
    fw_handle second = fw_start(sleeper("second", 9));
    update(1);
    CHECK_INT(fw_handle_index(second), fw_handle_index(first));
    CHECK_INT(line_of(second), 0);
    CHECK_INT(line_of(first), 0);
}

static FW_COROUTINE(waits_for_its_argument) {
    MARK(fw_wait_seconds(FW_AWAIT(int, gives_after(1, 9))));
}

TEST(wait_whose_argument_has_waited_is_noted) {
    fw_handle waiter = fw_start(waits_for_its_argument());
    update(3);
    CHECK_CONTAINS(wait_words(waiter), "of 9 s");
    CHECK_INT(line_of(waiter), marked);
}

static double naps_on_a_line_of_its_own(int *line) {
    *line = __LINE__, fw_wait_frames(2);
    return 9;
}

static FW_COROUTINE(waits_for_a_helper, (int *, line)) {
    MARK(fw_wait_seconds(naps_on_a_line_of_its_own(line)));
    (fw_wait_seconds)(9);
}

TEST(wait_inside_an_argument_has_its_own_line) {
    int inner = 0;
    fw_handle waiter = fw_start(waits_for_a_helper(&inner));
    update(1);
    CHECK_INT(line_of(waiter), inner);
    update(2);
    CHECK_INT(line_of(waiter), marked);
    update_by(1, 10);
    CHECK_CONTAINS(wait_words(waiter), "of 9 s");
    CHECK_INT(line_of(waiter), 0);
}

static FW_COROUTINE(waits_for_an_unnoted_argument) {
    MARK(fw_wait_seconds(((fw_wait_frames)(5), 9)));
}

TEST(wait_whose_argument_has_waited_unnoted_has_its_line_and_its_own_age) {
    fw_handle waiter = fw_start(waits_for_an_unnoted_argument());
    update(7);
    CHECK_CONTAINS(wait_words(waiter), "of 9 s");
    CHECK_INT(line_of(waiter), marked);
    CHECK(fw_inspect_waiting(runner, waiter).updates <= 2);
}

TEST(notes_outlast_the_growth_of_their_table) {
    fw_handle first = fw_start(naps(9)), last = first;
    for (int round = 0; round < 4; round++) {
        update(1);
        for (int i = 0; i < 100 << round; i++) last = fw_start(naps(9));
    }
    update(1);
    CHECK_INT(line_of(first), marked);
    CHECK_INT(line_of(last), marked);
}

TEST(noted_yield_is_timed_while_a_pause_holds_it) {
    fw_handle noted = fw_start(waits_in_a_body(0));
    fw_handle yielder = fw_start(chatter("chat"));
    update_by(1, 0.5);
    fw_pause(noted), fw_pause(yielder);
    update_by(3, 0.5);
    fw_wait_info info = fw_inspect_waiting(runner, noted);
    CHECK(info.is_timed && info.updates == 4 && info.seconds == 2);
    CHECK(!fw_inspect_waiting(runner, yielder).is_timed);
    fw_stop(yielder);
    CHECK_LOG("chat ~chat");
}

// Items, and ends

static void log_line(void *user, fw_handle handle, fw_status status) {
    (void)user, (void)status;
    fw_slot_info slot;
    fw_inspect(runner, handle, &slot);
    note("%s:%s", slot.name, line_of(handle) == marked ? "marked" : line_of(handle) ? "?" : "none");
}

static void start_a_delay(void *unused) {
    (void)unused;
    props.other = fw_start(fw_delay(9));
}

static FW_COROUTINE(combines) {
    fw_defer(start_a_delay, NULL);
    fw_spawn(fw_named(fw_delay(9), "spawned"));
    fw_task inner = fw_named(fw_delay(9), "inner"), outer = fw_named(fw_delay(9), "outer");
    MARK(FW_ALL(outer, fw_race_task(&inner, 1), sleeper("own", 9), fw_until_task(never, NULL),
                fw_tween_task(&props.single, 1, 9, FW_EASE_LINEAR), fw_event_task(props.event)));
}

TEST(items_have_the_line_of_their_all_and_keep_it_as_they_are_stopped) {
    props.event = fw_event_create();
    fw_handle top = fw_start(combines());
    update(2);
    fw_runner_add_hooks(runner, &(fw_hooks){.finished = log_line}, NULL);
    fw_stop(top);
    CHECK_LOG("event:marked tween:marked until:marked sleeper:none inner:marked race:marked "
              "outer:marked spawned:none combines:marked");
    update(1);
    CHECK_INT(line_of(props.other), 0);
    fw_event_destroy(props.event);
}

TEST(coroutine_that_has_returned_has_no_line) {
    fw_runner_add_hooks(runner, &(fw_hooks){.finished = log_line}, NULL);
    fw_start(naps(0));
    update(3);
    CHECK_LOG("naps:none");
}

// Errors

static FW_COROUTINE(passes_it_on, (int *, line)) {
    *line = __LINE__, fw_await(fails_after(1, 7));
}

static FW_COROUTINE(passes_it_on_by_hand, (int *, lines)) {
    fw_error error;
    lines[1] = __LINE__, fw_pass_on(fw_try_await(passes_it_on(lines), FW_DISCARD, &error), &error);
}

static FW_COROUTINE(passes_it_on_from_an_all, (int *, lines)) {
    lines[2] = __LINE__, FW_ALL(passes_it_on_by_hand(lines), fw_delay(9));
}

TEST(each_link_of_a_chain_has_the_line_of_its_wait) {
    int lines[3];
    fw_start(fw_named(passes_it_on_from_an_all(lines), "top"));
    update(3);
    char chain[256];
    (void)snprintf(chain, sizeof chain,
                   "fails_after <- passes_it_on (lines_test.c:%d) <- passes_it_on_by_hand "
                   "(lines_test.c:%d) <- top (lines_test.c:%d)",
                   lines[0], lines[1], lines[2]);
    CHECK_REPORT(7, chain);
}

static FW_COROUTINE(fails_afresh) {
    fw_try_await(fails_after(1, 7), FW_DISCARD, &(fw_error){0});
    fw_fail(8, "its own");
}

TEST(failure_of_its_own_has_no_line_of_a_wait) {
    fw_start(fails_afresh());
    update(3);
    CHECK_REPORT(8, "fails_afresh");
}

static FW_COROUTINE(times_out) {
    MARK(FW_ALL(fw_all_task(FW_TASKS(FW_TIMEOUT_TASK(0, fw_delay(9))))));
}

TEST(timeout_blames_the_line_of_its_wait) {
    fw_start(times_out());
    update(3);
    fw_error error;
    if (!CHECK(take_report(&error, NULL))) return;
    CHECK_INT(error.code, FW_ERROR_TIMEOUT);
    CHECK_CONTAINS(error.file ? error.file : "", "lines_test.c");
    CHECK_INT(error.line, marked);
}

static fw_step yields_without_memory(void *state) {
    (void)state;
    refuse_memory(0, 1);
    fw_note_wait(__FILE__, __LINE__);
    return FW_STEP_YIELD;
}

TEST(note_with_no_memory_is_only_missing) {
    fw_handle waiter = fw_start(fw_task_step(yields_without_memory, NULL, 0));
    update(1);
    CHECK_INT(memory.refused, 1);
    CHECK(fw_is_running(waiter));
    CHECK_INT(line_of(waiter), 0);
}

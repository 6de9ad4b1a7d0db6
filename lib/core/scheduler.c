#include "scheduler.h"

#include "ending.h"
#include "errors.h"
#include "hooks.h"
#include "outcome.h"
#include "pause.h"
#include "wait.h"

#include <framewise/core/wait.h>

// The two ends of a turn

/// Whether an entry of the due array can simply be run, unless its runner `needs_full_turns`.
static inline bool needs_only_a_turn(const fw_coroutine *coro) {
    return !coro->wait && !coro->under_pause && !coro->unguarded;
}

/// Whether an entry of the due array needs only a call of its wait's test.
static inline bool needs_only_a_test(const fw_coroutine *coro) {
    return coro->wait && coro->wait->test && !coro->under_pause;
}

static inline bool is_asleep(const fw_coroutine *coro) {
    return coro->wait && !coro->wait->type->polled;
}

/// Notes the count of wakes that a woken coroutine passes on to those that it starts.
static inline void note_inheritance(fw_runner *runner, const fw_coroutine *coro) {
    runner->chain = coro->wakes;
    runner->chain_round = coro->round;
}

static inline void begin_turn(fw_coroutine *coro) {
    queue_note_taken(coro);
    coro->executing = true;
    coro->resumes++;
    site_pass_to(coro);
}

static inline void end_turn_by_yielding(run_queue *queue, fw_coroutine *coro) {
    queue_for_next_update(queue, coro);
    coro->executing = false;
}

/// Call this before a callback of the coroutine's wait, and `stop_executing` after it.
static void begin_callback(fw_runner *runner, fw_coroutine *coro) {
    coro->executing = true;
    site_turn_to(runner, coro, SITE_CALLBACK);
}

/// Marks the coroutine's code as no longer running. Returns whether the coroutine is still alive.
static inline bool stop_executing(fw_coroutine *coro) {
    coro->executing = false;
    site_turn_away();
    if (USUALLY(is_alive(coro))) return true;
    fw__finish_after_turn(coro);
    return false;
}

bool fw_wait_call(void *state, void (*callback)(void *state)) {
    fw_coroutine *coro = wait_of(state)->coro;
    bool was_executing = coro->executing;
    coro->executing = true;
    site_call(coro_runner(coro), coro, SITE_CALLBACK, callback, state);
    coro->executing = was_executing;
    if (is_alive(coro)) return true;
    if (!was_executing && coro->phase >= PHASE_ENDED) fw__reclaim(coro);
    return false;
}

// Doing what a coroutine has asked for

/// The child that a coroutine has just begun to await, if the two can take the short way. That
/// needs the child's turn to come next, with nothing between: no pause, no hook and no wake limit.
static ALWAYS_INLINE fw_coroutine *child_to_cut_to(const fw_runner *runner,
                                                   const fw_coroutine *coro) {
    fw_coroutine *child = coro->own.newest_child;
    // One that runs eagerly goes back to its starter. Hooks may have done anything.
    bool is_next = child && runner->queue.urgent.next == &child->node &&
                   site_is_the_schedulers(runner) && !runner->needs_full_turns && is_alive(coro) &&
                   !child->wait && !child->under_pause &&
                   count_of_wakes(runner, child) < runner->max_wakes;
    return is_next ? child : NULL;
}

/// The awaiter of a coroutine that has returned, if the two can take the short way. That needs the
/// awaiter's turn to come next, with nothing between: no pause, no hook and no wake limit.
static ALWAYS_INLINE fw_coroutine *awaiter_to_return_to(const fw_runner *runner,
                                                        const fw_coroutine *coro) {
    fw_coroutine *awaiter = sole_receiver(runner, coro);
    bool is_next = awaiter && list_is_empty(&runner->queue.urgent) && !runner->needs_full_turns &&
                   is_alive(awaiter) && awaiter->place == PLACE_NONE && !awaiter->under_pause &&
                   count_of_wakes(runner, awaiter) + 1 < runner->max_wakes;
    return is_next ? awaiter : NULL;
}

static OUT_OF_LINE void end_by_failing(fw_coroutine *coro) {
    if (!coro->own.error) {
        fw_error error;
        fw__error_make(&error, 0, "failed without saying why");
        fw__error_record(coro, &error);
    }
    coro->hands_over = true;
    fw__end(coro, FW_FAILED);
}

static void end_by_returning(fw_runner *runner, fw_coroutine *coro) {
    bool is_short = only_claims_mind_the_end(runner, coro);
    if (is_short && !has_claims(coro)) {
        end_quietly(runner, coro);
        return;
    }
    coro->hands_over = true;
    // After a return the body's locals are dead, and no cleanup may be given one.
    const stack *outer = runner->returned_stack;
    if (!coro->stackless) runner->returned_stack = coro_fiber(coro)->stack;
    if (is_short) {
        fw__end_for_claims(runner, coro);
    } else {
        fw__end(coro, FW_OK);
    }
    runner->returned_stack = outer;
}

/// Checks that a coroutine that goes on gave FW_STEP_WAITING if it has a wait, and FW_STEP_YIELD if
/// it has none. Anything else is misuse, and becomes a yield.
static fw_step reconcile(fw_coroutine *coro, fw_step step) {
    bool ends = step == FW_STEP_DONE || step == FW_STEP_FAILED || step == FW_STEP_STOPPED;
    bool sound = step == (coro->wait ? FW_STEP_WAITING : FW_STEP_YIELD);
    if (ends || sound || !is_alive(coro)) return step;
    if (step != FW_STEP_REFUSED) {
        fw_misuse("step",
                  "coroutine \"%.64s\" must return what its fw_step_ call gave it, or else "
                  "FW_STEP_YIELD or FW_STEP_DONE",
                  coro->name);
    }
    if (coro->wait) fw__end_wait(coro);
    return FW_STEP_YIELD;
}

static OUT_OF_LINE void follow_in_full(fw_runner *runner, fw_coroutine *coro, fw_step step) {
    step = reconcile(coro, step);
    if (RARELY(coro->unguarded)) fw__stack_check(coro_fiber(coro)->stack, coro->name);
    if (RARELY(runner->turn_hooks > 0)) announce(runner, EVENT_SUSPENDED, coro->handle);
    if (!stop_executing(coro)) return;
    switch (step) {
    case FW_STEP_DONE: end_by_returning(runner, coro); break;
    case FW_STEP_FAILED: end_by_failing(coro); break;
    case FW_STEP_STOPPED:
        coro->hands_over = true;
        fw__end(coro, FW_STOPPED);
        break;
    default:
        if (RARELY(coro->under_pause)) tell_wait_of_pause(coro);
        if (!coro->wait || coro->wait->type->polled) queue_for_next_update(&runner->queue, coro);
    }
}

/// Does what the coroutine asked for as it stopped running.
static ALWAYS_INLINE void follow(fw_runner *runner, fw_coroutine *coro, fw_step step) {
    if (USUALLY(is_alive(coro) && !coro->under_pause && !coro->unguarded) &&
        USUALLY(!runner->needs_full_turns)) {
        if (step == FW_STEP_YIELD && !coro->wait) {
            end_turn_by_yielding(&runner->queue, coro);
            return;
        }
        if (step == FW_STEP_DONE || (step == FW_STEP_WAITING && is_asleep(coro))) {
            coro->executing = false;
            site_turn_away();
            if (step == FW_STEP_DONE) end_by_returning(runner, coro);
            return;
        }
    }
    follow_in_full(runner, coro, step);
}

// Running a step or a body

/// How many turns ahead to prefetch. The struct is fetched first, as it says where the stack is.
enum { STACK_LOOKAHEAD = 8, CORO_LOOKAHEAD = 16 };

static ALWAYS_INLINE void fetch_for_steps(fw_coroutine *const *due) {
    fetch_lines(&due[CORO_LOOKAHEAD]->phase, 0, 1);
    const fw_coroutine *sooner = due[STACK_LOOKAHEAD];
    if (sooner->may_point_outside) fetch_lines(step_locals(sooner), 0, 1);
}

/// Steps again for as long as the coroutine's waits are over at once.
static fw_step step_while_ready(fw_coroutine *coro, fw_step step) {
    while (step == FW_STEP_READY && is_alive(coro) && !coro->wait) {
        step = coro->step(coro->storage);
    }
    return step;
}

/// Does what `run_urgent` would to begin the turn of a child or an awaiter that is in no queue.
static inline void begin_turn_by_cut(fw_runner *runner, fw_coroutine *next) {
    note_inheritance(runner, next);
    begin_turn(next);
    site_set_wait_status(FW_OK);
}

/// Closes the turn of a step that awaits or returns, if its child or its awaiter is a step that can
/// be cut to. Returns that one, or else NULL.
static inline fw_coroutine *leave_step_by_cut(fw_runner *runner, fw_coroutine *coro, fw_step step) {
    if (step == FW_STEP_WAITING && is_asleep(coro)) {
        fw_coroutine *child = child_to_cut_to(runner, coro);
        if (!child || !child->stackless) return NULL;
        coro->executing = false;
        list_remove(&child->node);
        return child;
    }
    if (step != FW_STEP_DONE || !is_alive(coro)) return NULL;
    fw_coroutine *awaiter = awaiter_to_return_to(runner, coro);
    if (!awaiter || !awaiter->stackless) return NULL;
    return_quietly(runner, coro);
    awaiter->wakes++;
    return awaiter;
}

/// Goes from a step to its child and back, as bodies do, for as long as that is possible. Returns
/// what the last step returned. `here()->coro` is then that step's coroutine.
static OUT_OF_LINE fw_step cut_between_steps(fw_runner *runner, fw_coroutine *coro, fw_step step) {
    for (;;) {
        step = step_while_ready(coro, step);
        coro = leave_step_by_cut(runner, coro, step);
        if (!coro) return step;
        begin_turn_by_cut(runner, coro);
        site_turn_to(runner, coro, SITE_STEP);
        step = coro->step(coro->storage);
    }
}

/// Runs a step, and then the steps that are due after it for as long as each just yields. Returns
/// what the last step returned. `here()->coro` is then that step's coroutine.
static inline fw_step run_steps(fw_runner *runner, fw_coroutine *coro) {
    run_queue *queue = &runner->queue;
    uint32_t cursor = queue->cursor;
    site_turn_to(runner, coro, SITE_STEP);
    fw_step step = coro->step(coro->storage);
    while (USUALLY(step == FW_STEP_YIELD) && USUALLY(cursor < queue->handoff_limit)) {
        fw_coroutine *next = queue->due[cursor];
        if (RARELY(!is_alive(coro)) || RARELY(coro->wait)) break;
        // `needs_only_a_turn`, written out so that gcc tests the bits at once.
        if (RARELY(next->wait) || RARELY(next->under_pause || !next->stackless)) break;
        if (USUALLY(cursor + CORO_LOOKAHEAD < queue->handoff_limit)) {
            fetch_for_steps(&queue->due[cursor]);
        }
        cursor++;
        end_turn_by_yielding(queue, coro);
        coro = next;
        begin_turn(coro);
        site_set_wait_status(FW_OK);
        step = coro->step(coro->storage);
    }
    queue->cursor = cursor;
    bool may_cut = step == FW_STEP_READY || !list_is_empty(&queue->urgent) ||
                   (step == FW_STEP_DONE && !coro->kept);
    return may_cut ? cut_between_steps(runner, coro, step) : step;
}

/// Runs a coroutine that has no wait left to finish. It is inlined because the first return after a
/// switch is mispredicted.
static ALWAYS_INLINE void resume(fw_runner *runner, fw_coroutine *coro, fw_status wait_status) {
    begin_turn(coro);
    site_set_wait_status(wait_status);
    fw_step step;
    if (coro->stackless) {
        step = run_steps(runner, coro);
    } else {
        site_turn_to(runner, coro, SITE_BODY);
        step = site_switch_to_body(coro);
    }
    // Coroutines hand off to one another, so it may be a later one that has come back.
    follow(runner, here()->coro, step);
}

// A full turn

/// Tells the hooks of a turn, and gives the coroutine what its wait has collected. Returns whether
/// the coroutine is still alive after that.
static OUT_OF_LINE bool prepare_turn(fw_runner *runner, fw_coroutine *coro, fw_status wait_status) {
    coro->executing = true;
    site_turn_away();
    if (runner->turn_hooks > 0) announce(runner, EVENT_RESUMED, coro->handle);
    fw__complete_handover(runner, &runner->handover, coro, wait_status);
    if (is_alive(coro)) return true;
    follow_in_full(runner, coro, FW_STEP_STOPPED);
    return false;
}

static ALWAYS_INLINE void resume_in_full(fw_runner *runner, fw_coroutine *coro,
                                         fw_status wait_status) {
    // It must come back here, to have its stack checked.
    if (RARELY(coro->unguarded)) queue_forbid_handoffs(&runner->queue);
    bool needs_preparing = runner->turn_hooks > 0 || !handover_is_empty(&runner->handover);
    if (USUALLY(!needs_preparing) || prepare_turn(runner, coro, wait_status)) {
        resume(runner, coro, wait_status);
    }
}

/// Whether the test of the coroutine's wait holds. The site must be that of a predicate.
static inline bool passes_test(fw_coroutine *coro) {
    queue_note_taken(coro);
    coro->executing = true;
    site_pass_to(coro);
    return coro->wait->test(coro->wait->argument);
}

// Holding a finished wait whose own callback paused its coroutine. The state is a `handover`.

static fw_status release_outcome(void *state) {
    coro_runner(wait_of(state)->coro)->handover = *(handover *)state;
    *(handover *)state = (handover){0};
    return (fw_status)wait_of(state)->status;
}

static void give_outcome_back(void *state) {
    fw_coroutine *coro = wait_of(state)->coro;
    fw__complete_handover(coro_runner(coro), state, coro, FW_STOPPED);
}

/// Reuses the finished wait's record to hold its outcome until the coroutine is resumed.
static OUT_OF_LINE void hold_outcome(fw_runner *runner, wait_record *wait, fw_status status) {
    static const fw_wait_type type = {
        .words = "the end of a pause", .finish = release_outcome, .dispose = give_outcome_back};
    fw_coroutine *coro = wait->coro;
    reuse_wait(wait, &type);
    wait->status = (uint8_t)status;
    memcpy(wait->state, &runner->handover, sizeof runner->handover);
    runner->handover = (handover){0};
    coro->order = ++runner->sequence;
    fw__bench(coro, true);
}

/// Ends the callbacks of a coroutine's wait without resuming it. Returns whether it is alive.
static inline bool leave_unresumed(fw_runner *runner, fw_coroutine *coro, fw_status status) {
    if (RARELY(!handover_is_empty(&runner->handover))) {
        fw__complete_handover(runner, &runner->handover, coro, status);
    }
    return stop_executing(coro);
}

/// The rest of `finish_wait`, if the wait has not succeeded, or has paused or stopped its waiter.
static OUT_OF_LINE fw_status settle_wait(fw_runner *runner, wait_record *wait, fw_status status) {
    fw_coroutine *coro = wait->coro;
    if (status == FW_TIMEOUT || status == FW_STOPPED || status == FW_CLOSED) {
        coro->is_answer = coro->is_form;
    }
    bool passes_on = wait->passes_on && status == FW_FAILED;
    bool goes_on = is_alive(coro) && !passes_on;
    if (goes_on && is_paused(runner, coro) && !wait->keeps_turn) {
        hold_outcome(runner, wait, status);
        stop_executing(coro);
        return FW_PENDING;
    }
    pool_give_back(&runner->pool, wait, wait->size);
    if (goes_on) return status;
    if (leave_unresumed(runner, coro, status)) end_by_failing(coro);
    return FW_PENDING;
}

/// Asks the coroutine's wait whether it is over, unless it has failed its test. Gives the status to
/// resume the coroutine with, and leaves it `executing`; or FW_PENDING if it is not to be resumed.
static ALWAYS_INLINE fw_status finish_wait(fw_runner *runner, fw_coroutine *coro, bool has_passed) {
    const fw_wait_type *type = coro->wait->type;
    begin_callback(runner, coro);
    fw_status status = has_passed ? FW_OK : FW_PENDING;
    if (has_passed && type->finish) status = type->finish(coro->wait->state);
    if (status == FW_PENDING) {
        if (leave_unresumed(runner, coro, status) && type->polled) {
            queue_for_next_update(&runner->queue, coro);
        }
        return FW_PENDING;
    }
    site_turn_to(runner, coro, SITE_CALLBACK);
    wait_record *wait = dispose_in_callback(runner, coro);
    if (RARELY(status != FW_OK) || RARELY(is_paused(runner, coro)) || RARELY(!is_alive(coro))) {
        return settle_wait(runner, wait, status);
    }
    pool_give_back(&runner->pool, wait, wait->size);
    return FW_OK;
}

static void bench(fw_runner *runner, fw_coroutine *coro, coro_place came_from) {
    // A coroutine that has been benched before keeps its place in the order.
    if (came_from != PLACE_OVERDUE) coro->order = ++runner->sequence;
    fw__bench(coro, came_from == PLACE_WOKEN || came_from == PLACE_LAST);
    if (!coro->wait || !coro->wait->type->held) return;
    begin_callback(runner, coro);
    coro->wait->type->held(coro->wait->state);
    stop_executing(coro);
}

/// Gives a turn to a coroutine that has just been taken from the run queue.
static ALWAYS_INLINE void visit(fw_runner *runner, fw_coroutine *coro) {
    coro_place came_from = (coro_place)coro->place;
    queue_note_taken(coro);
    if (RARELY(is_paused(runner, coro))) {
        bench(runner, coro, came_from);
        return;
    }
    fw_status status = FW_OK;
    if (coro->wait) {
        if (coro->wait->test) site_turn_to(runner, coro, SITE_PREDICATE);
        status = finish_wait(runner, coro, !coro->wait->test || passes_test(coro));
    }
    if (status != FW_PENDING) resume_in_full(runner, coro, status);
}

/// The two fields may lie in one cache line or in two.
static ALWAYS_INLINE void fetch_for_test(const fw_coroutine *coro) {
    fetch_lines(&coro->wait, 0, 0);
    fetch_lines(&coro->phase, 0, 0);
}

/// Tests a due coroutine's wait and, as bodies hand off to one another, those after it for as long
/// as each just goes on waiting.
static void run_tests(fw_runner *runner, fw_coroutine *coro) {
    run_queue *queue = &runner->queue;
    uint32_t cursor = queue->cursor;
    site_turn_to(runner, coro, SITE_PREDICATE);
    bool has_passed = passes_test(coro);
    while (USUALLY(!has_passed && is_alive(coro) && cursor < queue->handoff_limit)) {
        fw_coroutine *next = queue->due[cursor];
        if (RARELY(!needs_only_a_test(next))) break;
        if (USUALLY(cursor + CORO_LOOKAHEAD < queue->handoff_limit)) {
            fetch_for_test(queue->due[cursor + CORO_LOOKAHEAD]);
        }
        cursor++;
        end_turn_by_yielding(queue, coro);
        coro = next;
        has_passed = passes_test(coro);
    }
    queue->cursor = cursor;
    fw_status status = finish_wait(runner, coro, has_passed);
    if (status != FW_PENDING) resume_in_full(runner, coro, status);
}

/// Coroutines that wake each other without end would otherwise keep the update from returning.
static void carry_over(fw_runner *runner, fw_coroutine *coro) {
    queue_unchecked(runner, coro);
    if (coro->warned) return;
    coro->warned = true;
    fw__warn(coro, FW_WARNING_WAKE_LIMIT,
             coro->wait
                 ? "was woken more than max_wakes times in one update, and is carried to the next"
                 : "ends a chain of max_wakes starts in one update, and is carried to the next");
}

static ALWAYS_INLINE void visit_woken(fw_runner *runner, fw_coroutine *coro) {
    if (!is_in_focus(&runner->queue, coro)) {
        queue_sideline(runner->in_focus, coro);
        return;
    }
    uint32_t wakes = count_of_wakes(runner, coro);
    if (!coro->wait || !coro->wait->stands_in) {
        if (RARELY(wakes >= runner->max_wakes)) {
            carry_over(runner, coro);
            return;
        }
        coro->wakes += coro->wait != NULL;
    }
    note_inheritance(runner, coro);
    visit(runner, coro);
}

// Going through the run queue

enum { TURN_LOOKAHEAD = 2 };

static ALWAYS_INLINE void fetch_coro(const fw_coroutine *coro) {
    fetch_lines(coro, 0, 3);
}

/// Starts to fetch what else the coroutine's turn will touch. A body will return from its wait, and
/// then go deeper to set up its next.
static ALWAYS_INLINE void fetch_for_turn(const fw_coroutine *coro) {
    if (coro->wait) fetch_lines(coro->wait, 0, 2);
    if (!coro->stackless) fetch_lines(coro->suspended, -4, 3);
    if (coro->may_point_outside) fetch_lines(step_locals(coro), 0, 2);
}

static void run_urgent(fw_runner *runner) {
    list_node *urgent = &runner->queue.urgent;
    queue_forbid_handoffs(&runner->queue);
    while (!list_is_empty(urgent)) visit_woken(runner, pop_coro(urgent));
}

static void run_overdue(fw_runner *runner) {
    if (list_is_empty(&runner->queue.overdue)) return;
    // Those that are resumed from here on belong to the next update.
    list_node overdue;
    list_init(&overdue);
    list_append_all(&overdue, &runner->queue.overdue);
    fw__sort_coros(&overdue);
    run_urgent(runner);
    while (!list_is_empty(&overdue)) {
        fw_coroutine *coro = pop_coro(&overdue);
        if (is_in_focus(&runner->queue, coro)) {
            visit(runner, coro);
        } else {
            queue_sideline(runner->in_focus, coro);
        }
        run_urgent(runner);
    }
}

static void run_due(void *updated) {
    fw_runner *runner = updated;
    runner->chain = 0;
    run_overdue(runner);
    run_urgent(runner);
    run_queue *queue = &runner->queue;
    while (queue->cursor < queue->due_count) {
        fw_coroutine *coro = queue->due[queue->cursor++];
        if (coro == QUEUE_GAP) continue;
        if (queue->cursor + 2 * TURN_LOOKAHEAD < queue->due_count) {
            fetch_coro(queue->due[queue->cursor + 2 * TURN_LOOKAHEAD]);
            fetch_for_turn(queue->due[queue->cursor + TURN_LOOKAHEAD]);
        }
        if (!runner->needs_full_turns && needs_only_a_turn(coro)) {
            queue_allow_handoffs(queue);
            resume(runner, coro, FW_OK);
        } else if (!runner->needs_full_turns && needs_only_a_test(coro)) {
            queue_allow_handoffs(queue);
            run_tests(runner, coro);
        } else {
            visit(runner, coro);
        }
        if (!list_is_empty(&queue->urgent)) run_urgent(runner);
    }
}

void fw__run_due(fw_runner *runner) {
    call_noexcept(run_due, runner);
}

/// Each stack is on a page of its own. Looking one up takes longer than a turn, but a processor can
/// look up several at once if they are asked for together.
static void look_up_stacks(const list_node *woken) {
    enum { MOST_PAGES = 512 };
    const list_node *node = woken->next;
    for (int count = 0; count < MOST_PAGES && node != woken; count++, node = node->next) {
        const fw_coroutine *coro = CONTAINER_OF(node, fw_coroutine, node);
        if (coro->stackless) break;
        FW_PREFETCH_(coro->suspended);
    }
}

static void run_woken(void *updated) {
    fw_runner *runner = updated;
    list_node *woken = &runner->queue.woken, *last = &runner->queue.last;
    runner->round = (uint16_t)(runner->round % UINT16_MAX + 1);
    runner->offspring = 0;
    if (CAN_PREFETCH) look_up_stacks(woken);
    run_urgent(runner);
    while (!list_is_empty(woken) || !list_is_empty(last)) {
        fw_coroutine *coro = pop_coro(list_is_empty(woken) ? last : woken);
        if (!list_is_empty(woken)) {
            fetch_coro(first_coro(woken->next));
            fetch_for_turn(first_coro(woken));
        }
        visit_woken(runner, coro);
        if (!list_is_empty(&runner->queue.urgent)) run_urgent(runner);
    }
    runner->chain_round = 0;
    // A turn that ends in a plain yield leaves the site as it was, and a driver may come next.
    site_turn_to(runner, NULL, SITE_HOOK);
}

void fw__run_woken(fw_runner *runner) {
    call_noexcept(run_woken, runner);
}

static void give_first_turn(void *coro) {
    resume_in_full(coro_runner(coro), coro, FW_OK);
}

void fw__run_eagerly(fw_coroutine *coro) {
    fw_runner *runner = coro_runner(coro);
    // Its first yield must come back here.
    queue_forbid_handoffs(&runner->queue);
    site_call(runner, NULL, SITE_HOOK, give_first_turn, coro);
}

// The hand-off between bodies. These functions run on a coroutine's own stack.

/// The coroutine that is due next, if all that it needs is a switch to its stack.
static inline fw_coroutine *plain_successor(const run_queue *queue) {
    if (USUALLY(queue->cursor + CORO_LOOKAHEAD < queue->handoff_limit)) {
        fw_coroutine *const *due = &queue->due[queue->cursor];
        FW_PREFETCH_(&due[CORO_LOOKAHEAD]->suspended);
        // For a stackless coroutine this fetches its step, which does no harm.
        fetch_lines(due[STACK_LOOKAHEAD]->suspended, 0, 1);
    } else if (queue->cursor >= queue->handoff_limit) {
        return NULL;
    }
    fw_coroutine *next = queue->due[queue->cursor];
    // `needs_only_a_turn`, written out so that gcc tests the bits at once.
    bool is_unusual =
        RARELY(next->wait) || RARELY(next->under_pause || next->unguarded || next->stackless);
    return is_unusual ? NULL : next;
}

/// Does the scheduler's work from a body, which makes one switch instead of two.
static inline void hand_off(run_queue *queue, context *save, fw_coroutine *next) {
    queue->cursor++;
    begin_turn(next);
    context_switch(save, next->suspended);
}

/// Whether a body can switch straight to its child or its awaiter, whose turn is next.
static inline bool may_cut_to(const fw_coroutine *self, const fw_coroutine *next) {
    return !self->unguarded && !next->unguarded && !next->stackless;
}

static inline void cut_to(fw_runner *runner, context *save, fw_coroutine *next) {
    begin_turn_by_cut(runner, next);
    context_switch(save, next->suspended);
}

// Nothing follows the switch, since each return after one is mispredicted.
void fw_suspend_(fw_step step) {
    fw_coroutine *self = here()->coro;
    fw_runner *runner = here()->runner;
    if (RARELY(step != FW_STEP_WAITING) || RARELY(!is_alive(self))) {
        if (step != FW_STEP_REFUSED) fw_suspend(step);
        return;
    }
    fw_coroutine *child = child_to_cut_to(runner, self);
    if (child && may_cut_to(self, child)) {
        self->executing = false;
        list_remove(&child->node);
        cut_to(runner, &self->suspended, child);
    } else {
        site_switch_to_resumer(step);
    }
}

// The stack of a body that ends by a short way goes back to the pool, where nothing can take it
// before the switch.
static void end_body(void *unused) {
    (void)unused;
    fw_coroutine *self = here()->coro;
    fw_runner *runner = here()->runner;
    if (!CAN_DISCARD_OWN_CONTEXT || RARELY(!is_alive(self))) fw__leave_body(FW_STEP_DONE);
    if (self->own.first_watch) {
        fw_coroutine *awaiter = awaiter_to_return_to(runner, self);
        if (!awaiter || !may_cut_to(self, awaiter) || !caller_is(SITE_BODY))
            fw__leave_body(FW_STEP_DONE);
        return_quietly(runner, self);
        awaiter->wakes++;
        cut_to(runner, site_abandoned_context(), awaiter);
    }
    fw_coroutine *next = plain_successor(&runner->queue);
    if (RARELY(!next || !ends_quietly(runner, self))) fw__leave_body(FW_STEP_DONE);
    end_quietly(runner, self);
    hand_off(&runner->queue, site_abandoned_context(), next);
}

void fw__run_body(void) {
    void *arguments = coro_arguments(here()->coro);
    // One call instruction makes both calls. The second never returns, and so leaves the processor
    // expecting a return to here, which is just what the next body to finish will make.
    void (*volatile call)(void *) = coro_fiber(here()->coro)->body;
    for (;; call = end_body) call(arguments);
}

static OUT_OF_LINE void yield_through_resumer(void) {
    if (fw_may_wait("fw_yield")) site_switch_to_resumer(FW_STEP_YIELD);
}

void fw_yield(void) {
    fw_coroutine *self = here()->coro;
    // If it has activated another runner, there is no successor.
    bool may_wait = USUALLY(here()->kind == SITE_BODY) && USUALLY(is_alive(self));
    fw_coroutine *next = may_wait ? plain_successor(&here()->runner->queue) : NULL;
    if (RARELY(!next)) {
        yield_through_resumer();
        return;
    }
    run_queue *queue = &here()->runner->queue;
    end_turn_by_yielding(queue, self);
    hand_off(queue, &self->suspended, next);
}

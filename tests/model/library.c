// The machine that is Framewise itself.
#include "library.h"
#include "detours.h"
#include "validate.h"

#include <stdlib.h>

static fw_runner *runner;
record records[MOST_ACTORS];
float tweened[VALUES];
static fw_scope scopes[MOST_SCOPES];
static shared_signals signals;
static fw_budget budget;
static fw_future *future;
static fw_completer *completer; ///< NULL once it has been used.
static size_t bytes_in_use;

static fw_task task_of(int actor, bool eager);

static void validate(void) {
    const char *broken = fw__validate(runner);
    require(!broken, broken);
}

int actor_of(fw_handle handle) {
    for (int i = 0; handle.id && i < MOST_ACTORS; i++) {
        if (records[i].handle.id == handle.id) return i;
    }
    return NOBODY;
}

// Callbacks

static void started(void *user, fw_handle handle, fw_handle parent) {
    (void)user;
    require(actor_of(handle) == NOBODY, "no handle is given out twice");
    ((record *)fw_user(handle))->handle = handle;
    on_started(actor_of(handle), actor_of(parent));
}

static void finished(void *user, fw_handle handle, fw_status status) {
    (void)user;
    const fw_error *error = fw_inspect_error(runner, handle);
    on_finished(actor_of(handle), status, error ? error->code : 0);
}

static void unhandled_error(void *user, fw_handle handle, const fw_error *error) {
    (void)user;
    on_report(actor_of(handle), error->code);
}

static void before_update(void *user, double dt) {
    (void)user, (void)dt;
    on_before_update();
}

static void ignore(void *user, fw_handle handle) {
    (void)user, (void)handle;
}

static void warning(void *user, fw_handle handle, fw_warning kind, const char *message) {
    (void)user, (void)handle, (void)message;
    require(kind == FW_WARNING_NEVER_RAN, "a program gives no cause for other warnings");
}

static double now(void *user) {
    (void)user;
    return real_time();
}

static bool test(void *actor) {
    require(actor_of(fw_self()) == *(int *)actor, "a predicate knows its coroutine");
    return on_predicate(*(int *)actor);
}

static void clean_up(void *tag) {
    on_cleanup(actor_of(fw_self()), (int)((char *)tag - (char *)records));
}

static void *tag_pointer(int tag) {
    return (char *)records + tag;
}

static fw_status get(fw_frame *frame, void *out, size_t size, fw_error *error) {
    (void)error;
    on_get(actor_of(fw_self()));
    if (out && fw_frame_result(frame)) memcpy(out, fw_frame_result(frame), size);
    return fw_frame_status(frame);
}

static void destroy_frame(fw_frame *frame) {
    on_destroy(actor_of(fw_frame_handle(frame)));
}

static void drop_result(void *result) {
    on_drop(*(int *)result);
}

static void drop_value(void *value) {
    if (*(int *)value) on_item_left(*(int *)value);
}

// Waits

fw_branch branch_of(int actor) {
    fw_task task = task_of(actor, false);
    size_t size = fw_task_result_size(&task);
    return (fw_branch){task, size ? &records[actor].result : NULL, size};
}

static const fw_branch *branches_of(record *self, request wait) {
    self->branches[0] = branch_of(wait.actor);
    if (wait.code != TIMEOUT) self->branches[1] = branch_of(wait.other);
    return self->branches;
}

static fw_waker make_waker(record *self, request wait) {
    self->waker = fw_waker_make();
    if (wait.early) fw_wake(self->waker);
    return self->waker;
}

static fw_ticker *ticker_of(record *self, request wait) {
    if (!self->has_ticker) self->ticker = fw_ticker_make(wait.amount);
    self->has_ticker = true;
    return &self->ticker;
}

static bool write_mixed(void *actor, double amount, bool has_ended) {
    const record *self = actor;
    require(!has_ended || amount == 1, "a tween ends on its end value");
    *self->moved = (float)((double)self->from + ((double)self->to - (double)self->from) * amount);
    return true;
}

static fw_step tween_in_step(record *self, request wait) {
    fw_tween tween = fw_tween_make(0, 1, wait.amount, FW_EASE_LINEAR);
    self->moved = &tweened[wait.place];
    fw_tween_take_over(&tween, self->moved, sizeof *self->moved);
    self->from = *self->moved;
    self->to = (float)wait.number;
    return fw_step_tween_each(&tween, write_mixed, self);
}

/// Each wait that both a body and a step have: its code, its two calls, and their arguments.
#define WAITS(WITH_STATUS, WITHOUT)                                                             \
    WITHOUT(FRAMES, fw_wait_frames, fw_step_frames, wait.number)                                \
    WITHOUT(SECONDS, fw_wait_seconds, fw_step_seconds, wait.amount)                             \
    WITHOUT(UNSCALED, fw_wait_seconds_unscaled, fw_step_seconds_unscaled, wait.amount)          \
    WITHOUT(UNTIL, fw_yield_until, fw_step_until, FW_PREDICATE(test, actor))                    \
    WITHOUT(PARK, fw_park, fw_step_park, make_waker(self, wait), "a wake")                      \
    WITHOUT(BUDGET, fw_budget_wait, fw_step_budget, &budget)                                    \
    WITHOUT(PHASE, fw_wait_phase, fw_step_phase, FW_PHASE_LATE)                                 \
    WITHOUT(FIXED, fw_wait_phase, fw_step_phase, FW_PHASE_FIXED)                                \
    WITHOUT(WAIT_FOR, fw_yield_handle, fw_step_handle, targets[0])                              \
    WITH_STATUS(EVENT, fw_event_wait, fw_step_event_wait, signals.event)                        \
    WITH_STATUS(ACQUIRE, fw_semaphore_acquire, fw_step_semaphore_acquire, signals.semaphore)    \
    WITH_STATUS(FUTURE, fw_future_wait, fw_step_future_wait, future, RESULT)                    \
    WITH_STATUS(SEND, fw_channel_send, fw_step_channel_send, signals.channels[wait.place],      \
                self->values + 1)                                                               \
    WITH_STATUS(RECEIVE, fw_channel_receive, fw_step_channel_receive,                           \
                signals.channels[wait.place], self->values)                                     \
    WITH_STATUS(JOIN, fw_join, fw_step_join, targets[0], RESULT)                                \
    WITH_STATUS(JOIN_ANY, fw_join_any, fw_step_join_any, targets, 2, &self->winner, RESULT)     \
    WITH_STATUS(TRY_AWAIT, fw_try_await, fw_step_try_await, task_of(wait.actor, false), RESULT) \
    WITH_STATUS(TIMEOUT, fw_timeout, fw_step_timeout, wait.amount, self->branches->task,        \
                self->branches->out, self->branches->size, &self->error)                        \
    WITH_STATUS(ALL, fw_all, fw_step_all, self->branches, 2, &self->error)                      \
    WITH_STATUS(RACE, fw_race, fw_step_race, self->branches, 2, &self->winner, &self->error)

#define RESULT FW_OUT(self->values[0]), &self->error

// clang-format off
#define BODY_WITH_STATUS(code, in_body, in_step, ...) case code: return in_body(__VA_ARGS__);
#define BODY_WITHOUT(code, in_body, in_step, ...) case code: in_body(__VA_ARGS__); return FW_OK;
#define STEP(code, in_body, in_step, ...) case code: return in_step(__VA_ARGS__);
// clang-format on

static fw_status wait_in_body(int actor, request wait) {
    record *self = &records[actor];
    const fw_handle targets[] = {records[wait.actor].handle, records[wait.other].handle};
    if (is_combinator(wait.code)) branches_of(self, wait);
    switch (wait.code) {
        WAITS(BODY_WITH_STATUS, BODY_WITHOUT)
    case TICK: self->values[0] = fw_ticker_wait(ticker_of(self, wait)); return FW_OK;
    case TWEEN:
        fw_tween_float(&tweened[wait.place], (float)wait.number, wait.amount, FW_EASE_LINEAR);
        return FW_OK;
    case AWAIT: self->values[0] = FW_AWAIT(int, task_of(wait.actor, false)); return FW_OK;
    case FAIL: fw_fail(wait.number, "as scripted");
    default: fw_yield(); return FW_OK;
    }
}

fw_step wait_in_step(int actor, request wait) {
    record *self = &records[actor];
    const fw_handle targets[] = {records[wait.actor].handle, records[wait.other].handle};
    if (is_combinator(wait.code)) branches_of(self, wait);
    switch (wait.code) {
        WAITS(STEP, STEP)
    case TICK: return fw_step_ticker(ticker_of(self, wait), self->values);
    case TWEEN: return tween_in_step(self, wait);
    case AWAIT: return fw_step_await(task_of(wait.actor, false), FW_OUT(self->values[0]));
    case FAIL: return fw_step_fail(wait.number, "as scripted");
    case RETURN: return fw_step_return(&wait.number, sizeof wait.number);
    case QUIT: return FW_STEP_STOPPED;
    default: return FW_STEP_YIELD;
    }
}

request carry_on(int actor, fw_status status) {
    record *self = &records[actor];
    validate();
    if (!self->handle.id) self->handle = fw_self();
    require(actor_of(fw_self()) == actor, "a body knows its coroutine");
    int value = status == FW_FAILED ? self->error.code : self->values[0];
    request next = advance(actor, (outcome){status, value, (int)self->winner});
    self->values[0] = 0;
    self->values[1] = next.number;
    self->winner = 0;
    return next;
}

static FW_COROUTINE_OF(int, body, (int, actor)) {
    request next = carry_on(actor, FW_OK);
    while (next.code != RETURN) next = carry_on(actor, wait_in_body(actor, next));
    return next.number;
}

void leave_step(int actor) {
    validate();
    end_step(actor);
}

static fw_task script_task(int actor) {
    static fw_frame_type custom[2];
    const script *own = script_of(actor);
    fw_task task = own->stackless ? stackless_task(actor) : body(actor);
    if (own->has_custom_frame) {
        // A C++ coroutine is made as its frame begins.
        custom[own->stackless] =
            (fw_frame_type){.name = "meddler",
                            .initial_suspend = task.type_ ? task.type_->initial_suspend : NULL,
                            .get = get,
                            .destroy = destroy_frame};
        task = fw_with_frame(task, &custom[own->stackless]);
    }
    return own->has_drop ? fw_with_drop(task, drop_result) : task;
}

static fw_task form_task(record *self, request wait) {
    self->values[1] = wait.number;
    switch (wait.code) {
    case RECEIVE: return fw_channel_receive_task(signals.channels[wait.place]);
    case SEND: return fw_channel_send_task(signals.channels[wait.place], self->values + 1);
    case ACQUIRE: return fw_semaphore_acquire_task(signals.semaphore);
    case FUTURE: return fw_future_task(future);
    case EVENT: return fw_event_task(signals.event);
    case JOIN: return fw_join_task(records[wait.actor].handle, wait.early ? 0 : sizeof(int));
    case ALL: return fw_all_branches_task(branches_of(self, wait), 2);
    case RACE: return fw_race_branches_task(branches_of(self, wait), 2);
    case TIMEOUT: return fw_timeout_task(wait.amount, &branches_of(self, wait)->task);
    case TWEEN:
        return fw_tween_task(&tweened[wait.place], (float)wait.number, wait.amount, FW_EASE_LINEAR);
    default: return fw_delay(wait.amount);
    }
}

static fw_task task_of(int actor, bool eager) {
    request form = form_of(actor);
    fw_task task = form.code == NOTHING ? script_task(actor) : form_task(&records[actor], form);
    if (!is_inside_its_race(actor)) task = fw_with_user(task, &records[actor]);
    return eager ? fw_eager(task) : task;
}

// Actions

static void check_slots(void) {
    fw_runner_info info = fw_inspect_runner(runner);
    size_t counts[FW_SLOT_RETIRED + 1] = {0};
    fw_slot_info slot;
    for (uint32_t i = 0; fw_inspect_slot(runner, i, &slot); i++) {
        char words[64];
        fw_inspect_wait(runner, slot.handle, words, sizeof words);
        require(slot.state != FW_SLOT_WAITING || words[0], "every wait describes itself");
        counts[slot.state]++;
    }
    require(counts[FW_SLOT_RUNNING] == 0, "nothing runs between updates");
    require(info.free + info.running + info.kept == info.slots, "every slot is accounted for");
}

/// Returns whether the completer was still to be used.
static bool complete(int value, bool fails) {
    if (!completer) return false;
    if (fails) {
        fw_complete_with_error(completer, 300, "as scripted");
    } else {
        fw_complete(completer, &value);
    }
    completer = NULL;
    return true;
}

static int carry_out(request action) {
    fw_handle target = records[action.actor].handle;
    fw_scope scope = scopes[action.place];
    int item = 0;
    switch (action.code) {
    case START: fw_start(task_of(action.actor, action.early)); break;
    case START_IN: fw_scope_start(scope, task_of(action.actor, false)); break;
    case SPAWN: fw_spawn(task_of(action.actor, action.early)); break;
    case FORK: fw_fork(task_of(action.actor, action.early)); break;
    case STOP: return fw_stop(target);
    case PAUSE: return fw_pause(target);
    case RESUME: return fw_resume(target);
    case WAKE: fw_wake(records[action.actor].waker); break;
    case DEFER_ON: return fw_defer_on(target, clean_up, tag_pointer(action.number));
    case SCOPE_CREATE: scopes[action.number] = fw_scope_create(scope); break;
    case SCOPE_STOP: fw_scope_stop(scope); break;
    case SCOPE_DESTROY: fw_scope_destroy(scope); break;
    case SCOPE_PAUSE: fw_scope_pause(scope); break;
    case SCOPE_RESUME: fw_scope_resume(scope); break;
    case SCOPE_SCALE: fw_scope_set_time_scale(scope, action.amount); break;
    case SCOPE_PAUSE_FOR: fw_scope_pause_for(scope, action.amount); break;
    case SET: tweened[action.place] = (float)action.number; break;
    case TRY_SEND: return fw_channel_try_send(signals.channels[action.place], &action.number);
    case TRY_RECEIVE:
        return fw_channel_try_receive(signals.channels[action.place], &item) ? 0 : item;
    case CLOSE: fw_channel_close(signals.channels[action.place]); break;
    case FIRE: return (int)fw_event_fire(signals.event);
    case RELEASE: fw_semaphore_release(signals.semaphore); break;
    case COMPLETE: return complete(action.number, action.early);
    case PROBE:
        return (int)fw_runner_count(runner) * 10 + fw_is_running(target) + fw_is_paused(target);
    case UPDATE: fw_runner_update(runner, action.amount); break;
    case FLUSH: fw_runner_flush(runner); break;
    default: fw_run_phase(runner, FW_PHASE_LATE); break;
    }
    if (action.code >= UPDATE) check_slots();
    return 0;
}

static int act(request action) {
    validate();
    int answer = carry_out(action);
    validate();
    return answer;
}

static void defer(int actor, int tag) {
    (void)actor;
    fw_defer(clean_up, tag_pointer(tag));
}

static bool is_running(int actor) {
    return fw_is_running(records[actor].handle);
}

static int result_of(int branch) {
    return records[branch].result;
}

static reading read_time(void) {
    return (reading){fw_time(), fw_delta_time(), {tweened[0], tweened[1]}};
}

// Setting up

static void *allocate(void *user, size_t size) {
    (void)user;
    bytes_in_use += size;
    return malloc(size);
}

static void deallocate(void *user, void *block, size_t size) {
    (void)user;
    bytes_in_use -= size;
    free(block);
}

static void create(const program *source) {
    memset(records, 0, sizeof records);
    memset(tweened, 0, sizeof tweened);
    // Hooks that start coroutines nest as deep as there are actors, all on one stack.
    fw_runner_options options = {.stack_size = (size_t)512 * 1024,
                                 .allocator = {allocate, deallocate, NULL}};
    runner = (source->rewinds ? fw_runner_create_rewindable : fw_runner_create)(&options);
    if (source->rewinds) begin_detours(runner, source);
    KEEP_IN_STATE(records);
    KEEP_IN_STATE(tweened);
    KEEP_IN_STATE(scopes);
    scopes[0] = FW_ROOT_SCOPE;
    future = fw_future_create(sizeof(int), drop_value, &completer);
    fw_hooks hooks = {
        .started = source->hooks_lifetimes ? started : NULL,
        .finished = source->hooks_lifetimes ? finished : NULL,
        .unhandled_error = unhandled_error,
        .before_update = before_update,
        .warning = warning,
        .resumed = source->hooks_resumes ? ignore : NULL,
    };
    fw_runner_add_hooks(runner, &hooks, NULL);
    signals = create_signals();
    fw_loop_configure(runner, &(fw_loop_options){.now = now, .fixed_seconds = FIXED_SECONDS});
    budget = fw_budget_make(BUDGET_SECONDS);
}

static void destroy(void) {
    end_detours();
    fw_runner_destroy(runner);
    for (int i = 0; i < CHANNELS; i++) {
        for (int item; fw_channel_try_receive(signals.channels[i], &item) == FW_OK;)
            on_item_left(item);
    }
    while (fw_semaphore_try_acquire(signals.semaphore) == FW_OK) on_permit_left();
    destroy_signals(signals);
    fw_future_destroy(future);
    complete(0, false);
    require(bytes_in_use == 0, "nothing leaks");
    bytes_in_use = 0;
}

const machine library_machine = {create,     destroy,   act,       defer,
                                 is_running, result_of, read_time, true};

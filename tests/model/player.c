// generators.mjs is the twin of this file and operands.c, and must log the same words.
#include "player.h"
#include "accounts.h"
#include "detours.h"
#include "stops.h"

#include <stdarg.h>
#include <string.h>

const program *playing;
const machine *on;
actor actors[MOST_ACTORS];
int actor_count, scope_count, item_count;
static transcript *written;
static int pieces_of_work, finishes, action_depth;

FW_PRINTF_(1) static void say(const char *format, ...) {
    if (is_on_a_detour()) return;
    size_t room = sizeof written->log - written->length;
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(written->log + written->length, room, format, arguments);
    va_end(arguments);
    require(length < room, "the log is bounded");
    if (length < room) written->length += length;
}

void require(bool holds, const char *invariant) {
    if (!holds && !written->broken) written->broken = invariant;
}

/// For an invariant that only the `started` and `finished` hooks can show.
static void require_of_hooks(bool holds, const char *invariant) {
    require(holds || !playing->hooks_lifetimes, invariant);
}

const script *script_of(int self) {
    return actors[self].script;
}

request form_of(int self) {
    return actors[self].form;
}

bool is_fork(int self) {
    return actors[self].started_by == FORK;
}

double real_time(void) {
    return pieces_of_work;
}

/// As whole numbers, which C and JavaScript print alike.
static void say_reading(void) {
    enum { PARTS = 4096 };
    reading seen = on->read();
    say("at %d %d: %d %d;", (int)(seen.time * PARTS), (int)(seen.delta * PARTS),
        (int)(seen.values[0] * PARTS), (int)(seen.values[1] * PARTS));
}

// Actions

static int add_cleanup(actor *to) {
    to->cleanups_owed |= 1U << to->cleanups_added;
    return to->cleanups_added++;
}

static void check_answer(request action, bool was_running, int answer) {
    const actor *target = &actors[action.actor];
    if (action.code == STOP || action.code == PAUSE || action.code == RESUME) {
        require(answer == was_running, "a handle is accepted exactly while it is running");
    }
    if (action.code == STOP && answer) {
        require_of_hooks(target->finished && (!target->cleanups_owed || target->executing),
                         "a stop is complete when it returns");
    }
}

static void act(int self, request action) {
    actor *subject = &actors[action.actor];
    bool was_running = has_targets(action.code) && on->is_running(action.actor);
    require(!was_running || !subject->finished, "a stale handle is not running");
    if (action.code == SCOPE_CREATE) action.number = scope_count++;
    if (action.code == DEFER_ON && was_running) action.number = add_cleanup(subject);
    if (action.code == FORK) subject->has_no_owner = self == NOBODY;

    say("%s %d %d;", operation_name(action.code), action.actor, action.place);
    before_action(self, action);
    int answer = on->act(action);
    after_action(action);
    if (answer) say("gave %d;", answer);
    if (action.code == UPDATE || action.code == PROBE) say_reading();
    check_answer(action, was_running, answer);
    count_action(action, answer);
}

static void perform(int self, operation drawn) {
    if (action_depth == (playing->generators ? DEEPEST_ACTION_IN_JS : DEEPEST_ACTION)) return;
    request action = settle_operands(self, drawn);
    action_depth++;
    if (makes_sense(self, action)) act(self, action);
    action_depth--;
}

// Bodies

static void run_cleanup(int self, int tag) {
    require(actors[self].cleanups_owed >> tag == 1, "cleanups run once each, newest first");
    actors[self].cleanups_owed &= ~(1U << tag);
    say("cleanup %d %d;", self, tag);
    perform(self, actors[self].script->in_cleanup);
}

void on_cleanup(int self, int tag) {
    // A generator's `finally` cannot run while the generator does, and may have run already.
    if (playing->generators && (actors[self].executing || !actors[self].cleanups_owed)) return;
    run_cleanup(self, tag);
}

static void run_finally(int self) {
    if (playing->generators && actors[self].cleanups_owed) run_cleanup(self, 0);
}

void end_step(int self) {
    if (!on->is_running(self)) run_finally(self);
    actors[self].executing = false;
}

static request leave(int self, operation_code code, int number) {
    run_finally(self);
    // A StoppedError is no failure of a generator that has been stopped itself.
    if (playing->generators && number == FW_ERROR_STOPPED && !on->is_running(self)) code = QUIT;
    actors[self].wait = (request){code, .number = number};
    actors[self].ending.value = number;
    return actors[self].wait;
}

/// The actor whose failure has ended a wait, or NULL if the failure is the wait's own.
static actor *failed_source(request wait, int winner) {
    if (wait.code < JOIN || wait.code > RACE) return NULL;
    actor *first = &actors[wait.actor], *second = &actors[wait.other];
    bool first_failed = first->ending.status == FW_FAILED;
    if (wait.code == ALL || wait.code == RACE) {
        winner = second->ending.status == FW_FAILED &&
                 (!first_failed || second->finished_at < first->finished_at);
    }
    actor *source = winner ? second : first;
    return source->ending.status == FW_FAILED ? source : NULL;
}

static void take_branches(request combinator, int value);

static void take_branch(int branch, int value) {
    request form = actors[branch].form;
    if (is_combinator(form.code)) {
        take_branches(form, value);
        return;
    }
    if (form.code == JOIN && form.early) {
        // JavaScript reads the result from the handle.
        outcome ending = actors[form.actor].ending;
        say("%d gives %d;", branch,
            playing->generators && ending.status == FW_OK ? ending.value : 0);
        return;
    }
    bool has_value = form.code == NOTHING || form.code == RECEIVE || form.code >= JOIN;
    say("%d gives %d;", branch, has_value || form.code == FUTURE ? value : 0);
    if (form.code == NOTHING) count_result_received(value);
    count_wait(form, (outcome){FW_OK, value, 0});
}

/// Goes through all that a combinator has given. `value` is a race's winner, or a timeout's result.
static void take_branches(request combinator, int value) {
    if (combinator.code == TIMEOUT) take_branch(combinator.actor, value);
    for (int i = 0; i < 2 && combinator.code != TIMEOUT; i++) {
        int branch = i ? combinator.other : combinator.actor;
        if (combinator.code == ALL || value == i) take_branch(branch, on->result_of(branch));
    }
    count_rival_sends(combinator, true);
}

/// A handle keeps its outcome for ever, and only a fork's throws for a stop. One class of error
/// stands for every timeout, one for every stop and one for every close.
static outcome as_in_javascript(request wait, outcome got) {
    if (got.status == FW_STALE) got = actors[wait.actor].ending;
    bool joins = wait.code == JOIN || wait.code == JOIN_ANY;
    if (joins && got.status == FW_STOPPED && !is_fork(got.winner ? wait.other : wait.actor)) {
        return (outcome){FW_OK, 0, got.winner};
    }
    if (got.status != FW_FAILED) return got;
    if (got.value == FW_ERROR_TIMEOUT) got.status = FW_TIMEOUT;
    if (got.value == FW_ERROR_STOPPED) got.status = FW_STOPPED;
    if (got.value == FW_ERROR_CLOSED) got.status = FW_CLOSED;
    return got;
}

static outcome take_in(int self, outcome got) {
    request wait = actors[self].wait;
    if (got.status == FW_FAILED && wait.code != FUTURE) {
        actor *source = failed_source(wait, got.winner);
        require_of_hooks(source, "only a failure is received as one");
        if (source) source->received = true;
    }
    if (!is_combinator(wait.code)) count_wait(wait, got);
    if (playing->generators) got = as_in_javascript(wait, got);
    bool is_plain = got.status == FW_OK && !is_combinator(wait.code);
    say("%d after %s: %s %d %d;", self, operation_name(wait.code), fw_status_name(got.status),
        is_plain || got.status == FW_FAILED ? got.value : 0, is_plain ? got.winner : 0);
    say_reading();
    if (!is_combinator(wait.code)) return got;
    if (got.status == FW_OK) {
        take_branches(wait, wait.code == RACE ? got.winner : on->result_of(wait.actor));
    } else if (got.status != FW_STOPPED) {
        count_rival_sends(wait, false);
    }
    return got;
}

static void begin(int self) {
    // Without the hooks, this is the first that is known of it.
    actors[self].started = actors[self].begun = true;
    say("%d begins;", self);
    for (int i = 0; i < actors[self].script->cleanups; i++)
        on->defer(self, add_cleanup(&actors[self]));
}

static request run_to_wait(int self) {
    actor *me = &actors[self];
    while (me->position < me->script->length) {
        request next = settle_operands(self, me->script->body[me->position++]);
        if (!makes_sense(self, next)) continue;
        if (next.code == FAIL) return leave(self, FAIL, next.number);
        // A generator spawns and forks by yielding, and once stopped it never gets past a yield.
        bool yields = playing->generators && next.code >= SPAWN;
        if (yields && !on->is_running(self)) return leave(self, QUIT, 0);
        if (next.code > FORK) {
            // It also gets a child's failure as an exception, which `advance` throws on.
            if (playing->generators && next.code == AWAIT) next.early = true;
            pieces_of_work += next.code == BUDGET;
            me->tests_left = next.number;
            me->wait = next;
            if (next.code == AWAIT && next.early) next.code = TRY_AWAIT;
            return next;
        }
        act(self, next);
        if (yields && !on->is_running(self)) return leave(self, QUIT, 0);
    }
    return leave(self, RETURN, 100 + self);
}

request advance(int self, outcome previous) {
    actor *me = &actors[self];
    require_of_hooks(me->started && !me->finished, "only a running coroutine is resumed");
    me->executing = true;
    if (me->begun)
        previous = take_in(self, previous);
    else
        begin(self);
    if (me->wait.code == AWAIT && previous.status != FW_OK) {
        return leave(self, FAIL, error_code_of(previous));
    }
    return run_to_wait(self);
}

// Callbacks

bool on_predicate(int self) {
    say("test %d;", self);
    perform(self, actors[self].script->in_predicate);
    return actors[self].tests_left-- == 0;
}

void on_started(int self, int parent) {
    if (!playing->hooks_lifetimes) return;
    require(!actors[self].started, "each coroutine is started once");
    require(parent == NOBODY || !actors[parent].finished, "started precedes the parent's finished");
    actors[self].started = true;
    actors[self].parent = parent;
    say("started %d by %d;", self, parent);
    perform(self, actors[self].script->on_started);
}

/// A task form, or a body that `fw_await` fails, does not get to say so itself.
static void note_failure_passed_on(actor *me) {
    actor *source = failed_source(me->form, 0);
    if (source) source->received = true;
    if (me->wait.code != AWAIT) return;
    actor *child = &actors[me->wait.actor];
    child->received = child->received || child->ending.status == FW_FAILED;
    me->ending.value = error_code_of(child->ending);
}

void on_finished(int self, fw_status status, int error_code) {
    if (!playing->hooks_lifetimes) return;
    actor *me = &actors[self];
    require(me->started && !me->finished, "each started gets one finished");
    require(!me->cleanups_owed || me->executing, "cleanups precede finished");
    require(status != FW_STOPPED || has_cause_to_stop(self), "nothing ends in silence");
    me->finished = true;
    me->finished_at = ++finishes;
    me->ending.status = status;
    bool came_too_late = me->form.code == JOIN && error_code == FW_ERROR_STALE;
    const actor *source = failed_source(me->form, 0);
    // A failing branch's cleanup may stop another branch. That stop then decides the combinator,
    // and the failure is reported.
    bool was_outrun = is_combinator(me->form.code) && error_code < 0 && source && source->reported;
    if (status == FW_FAILED && !came_too_late) {
        if (!was_outrun) note_failure_passed_on(me);
        me->is_answer =
            is_form(self) && error_code < 0 && (!source || source->is_answer || was_outrun);
    }
    say("finished %d %s;", self, fw_status_name(status));
    perform(self, me->script->on_finished);
}

void on_report(int self, int code) {
    require(!actors[self].reported, "no failure is reported twice");
    actors[self].reported = true;
    // It was stopped between collecting its child's failure and failing with it.
    actors[self].inherited_a_failure = actors[self].wait.code == AWAIT;
    if (actors[self].inherited_a_failure) note_failure_passed_on(&actors[self]);
    say("report %d %d;", self, code);
    perform(self, actors[self].script->on_report);
}

void on_get(int self) {
    say("get %d;", self);
    perform(self, actors[self].script->in_get);
}

void on_destroy(int self) {
    require(actors[self].finished, "a frame is destroyed after it has finished");
    say("destroy %d;", self);
    perform(self, actors[self].script->in_destroy);
}

void perform_as_host(operation drawn) {
    perform(NOBODY, drawn);
}

void on_before_update(void) {
    perform_as_host(playing->before_update);
}

// The whole

static void check_at_the_end(const actor *each) {
    require_of_hooks(each->started == each->finished, "each started gets one finished");
    require(!each->cleanups_owed, "every cleanup runs");
    bool failed =
        each->ending.status == FW_FAILED || each->wait.code == FAIL || each->inherited_a_failure;
    require_of_hooks(failed == (each->reported || each->received) || each->is_answer,
                     "each failure is received or reported");
    require(!(each->is_answer && each->reported), "a form's answer is no fault");
    require_of_hooks(!(each->reported && each->received) || each->has_no_owner,
                     "a failure that is received is not reported");
}

void play(const program *source, const machine *target, transcript *into) {
    playing = source;
    on = target;
    written = into;
    written->length = 0;
    written->broken = NULL;
    memset(actors, 0, sizeof actors);
    actor_count = item_count = pieces_of_work = finishes = 0;
    scope_count = 1;

    on->create(source);
    open_accounts();
    forget_stops();
    KEEP_IN_STATE(actors);
    int *const counts[] = {&actor_count, &scope_count, &item_count, &finishes};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) KEEP_IN_STATE(*counts[i]);
    act(NOBODY, (request){SCOPE_CREATE, .place = 0});
    act(NOBODY, (request){SCOPE_CREATE, .place = 1});
    for (int i = 0; i < HOST_LENGTH; i++) {
        consider_a_detour();
        perform_as_host(source->host[i]);
    }
    say("destroy;");
    before_action(NOBODY, (request){SCOPE_DESTROY, .place = 0});
    on->destroy();
    for (int i = 0; i < actor_count; i++) check_at_the_end(&actors[i]);
    close_accounts();
}

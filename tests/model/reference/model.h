/// The reference model: the rules of the manual with nothing done for speed. It has no slots,
/// stacks, lists or heaps. Each question is answered by looking at every actor, and endings
/// recurse.
#ifndef FRAMEWISE_MODEL_REFERENCE_H
#define FRAMEWISE_MODEL_REFERENCE_H

#include "../machine.h"

typedef enum life { UNBORN, ALIVE, ENDING, CONCLUDING, ENDED } life;

/// Where an actor stands. The first five are run in this order, each by ticket.
typedef enum queue {
    URGENT = 1,
    OVERDUE,
    DUE,
    WOKEN,
    LAST,
    OVERDUE_NEXT,
    DUE_AT_THE_END, ///< Of the update in which time is now passing.
    DUE_NEXT,
    HELD_DUE,
    HELD_WOKEN,
    NO_QUEUE = 0,
} queue;

/// Where a waiter stands at an event, a semaphore, a future, a channel or a phase.
typedef enum standing { ASIDE, ASLEEP, CALLED, SERVED } standing;

typedef struct coroutine {
    life life;
    int born, ended; ///< Tickets, like every other moment here.
    int owner, scope;
    bool paused;
    bool in_turn; ///< If it is stopped meanwhile, its wait is not given up until the turn is over.
    queue queue;
    int ticket;
    int cleanups[32], cleanup_count;

    outcome result;
    int error; ///< The code of its failure, or of one that it has collected to fail with.
    bool kept, handled, ended_by_itself;
    int calls;      ///< How many calls are at work on it. Its frame is destroyed only after them.
    bool unclaimed; ///< The last claim on its outcome has gone.
    bool destroyed; ///< Its frame has been.
    int unread_by;  ///< How many have collected its failure, and have yet to resume with it.
    int failure_in_hand; ///< The actor whose failure it has collected in that way, or NOBODY.

    // Of a task form.
    bool begun;
    bool is_answer; ///< Its failure is a timeout, a stop or a close that only forms have passed on.
    bool borrows;   ///< It has taken an item, a permit or the future's value.
    int collector;  ///< Who has collected its result, while that may yet be lost; or NOBODY.
    int collected_at, loan;
    int fork_to_release; ///< The fork that it has joined, which is kept until its own result is.
    bool watches;        ///< A join has a claim on its target from its start.
    int watched_at;

    request wait; ///< NOTHING if it has not begun, or has only yielded.
    int waiting_since;
    bool claims[2]; ///< Whether it has a claim on the outcome of `wait.actor`, and of `wait.other`.
    int claimed_at[2];
    bool is_starting[2]; ///< It is in the middle of starting that branch.
    bool decided; ///< A combinator's matter is settled: by `decider`, or with -1 by all or by time.
    bool committed; ///< It will be settled by `decider`, which has yet to end.
    bool gave_way;
    bool has_news; ///< It has been woken by an outcome or a delivery.
    int decider, successes;
    double time_left;
    bool timer_runs;
    double period, tick_left; ///< Of its ticker. The period is 0 until it has one.
    double from;              ///< Of its tween.
    double written_for;       ///< The `time_left` that its tween has shown in this update, or NaN.
    bool holds_outcome; ///< A callback of its wait has paused it, and it has yet to go on with:
    outcome held;
    standing standing;
} coroutine;

typedef struct scope {
    bool exists, paused;
    int parent, stops;
    double scale;
    double time, moved; ///< Its clock, and how far the latest update has moved that.
    bool is_held;       ///< By a pause for a time, of which `hold_left` is left.
    double hold_left;
    int held_since;
} scope;

typedef struct channel {
    int items[2 * MOST_ACTORS], count;
    bool closed;
} channel;

typedef struct tweened_value {
    float now, shown; ///< What it holds, and what its tween left in it.
    int mover;        ///< The actor whose tween has it, or NOBODY.
} tweened_value;

typedef enum future_stage { AWAITED, COMPLETED, DELIVERED, LENT, COLLECTED } future_stage;

typedef struct world {
    coroutine all[MOST_ACTORS];
    scope scopes[MOST_SCOPES];
    channel channels[CHANNELS];
    tweened_value values[VALUES];
    int permits, tickets;
    bool is_passing; ///< The clocks have yet to reach the end of the update, which is this far off:
    double time_left;
    bool in_fixed_step;
    future_stage future;
    int future_value;
    bool future_fails;
    bool
        budget_counts; ///< It has been used since the latest update began, first at `budget_began`.
    double budget_began;
    int caller; ///< Whose body, step, predicate or cleanup is running.
    bool may_run_eagerly, in_phase, destroying;
} world;

extern world the;

#define EACH(actor) for (int actor = 0; actor < MOST_ACTORS; actor++)

/// Runs a callback as `who`'s, or as nobody's.
#define CALL_AS(who, eagerly, call)               \
    do {                                          \
        int outer_caller = the.caller;            \
        bool outer_eagerly = the.may_run_eagerly; \
        the.caller = (who);                       \
        the.may_run_eagerly = (eagerly);          \
        call;                                     \
        the.caller = outer_caller;                \
        the.may_run_eagerly = outer_eagerly;      \
    } while (0)

static inline bool is_alive(int actor) {
    return the.all[actor].life == ALIVE;
}

static inline bool is_form(int actor) {
    return actor != NOBODY && form_of(actor).code != NOTHING;
}

static inline int target_of(const coroutine *me, int which) {
    return which ? me->wait.other : me->wait.actor;
}

static inline int targets_in(operation_code code) {
    return code == JOIN_ANY || code == ALL || code == RACE ? 2 : 1;
}

static inline bool is_signal(operation_code code) {
    return code >= PHASE && code <= RECEIVE;
}

static const outcome over = {FW_OK, 0, 0}, pending = {FW_PENDING, 0, 0};

// schedule.c
void enqueue(int actor, queue into);
void wake(int actor, queue into);
bool is_frozen(int actor);
bool is_paused(int actor);
void release_held(void);
void resume(int actor, outcome previous);
void run_queues(void);

// time.c
double pace(int actor, operation_code kind);
double until_next_step(int actor);
void pause_for(int in_scope, double seconds);
reading read_clocks(void);
void update(double dt);

// tweens.c
void begin_tween(int actor);
void leave_tween(int actor, bool at_its_end);
void write_tweens(void);
void cut_tweens_short(int waiter);

// lifetime.c
int callers_scope(void);
void admit(int actor, operation_code how, int in_scope);
void launch(int actor, operation_code how, bool eager);
void start(request action);
void end(int actor, fw_status status, int value);
bool stop(int actor);
void stop_scope(int top, bool destroy);

// outcomes.c
outcome claim(coroutine *me, int which);
bool is_claimed(int actor, bool by_a_receiver);
bool tell_next_claimant(int actor);
void report_unless_handled(int actor);
void drop_outcome(int actor);
void let_go(int actor);
outcome collect(int receiver, int source, int winner);
void hand_over(int receiver, fw_status status);

// combinators.c
outcome fork_branches(int actor);
void branch_ended(int actor, int which, fw_status status);
outcome finish_combinator(int actor);
void release_targets(int actor, int spared);
void commit(int form, bool outwards);
bool has_lost(int form);

// waits.c
outcome begin_wait(int actor, request wait);
outcome finish_wait(int actor);
void end_wait(int actor);
void tell_claimant(int actor, int which, fw_status status);

// signals.c
outcome begin_signal_wait(int actor);
outcome finish_signal_wait(int actor);
void step_aside(int actor);
void step_back_in(int actor);
void close_loan(int form, bool is_received);
void list_leftovers(void);
void deliver_future(void);
int act_on_signal(request action);

/// Does something to an actor whose frame must outlast it.
#define AT_WORK_ON(actor, call) \
    do {                        \
        the.all[actor].calls++; \
        call;                   \
        the.all[actor].calls--; \
        let_go(actor);          \
    } while (0)

#endif

#include "contest.h"

#include "../support/arm.h"
#include "../time/motion.h"

#include <math.h>
#include <stdio.h>

typedef struct contest contest;

typedef struct watched_branch {
    contest *contest;
    fw_handle handle;
    fw_watch *watch; ///< NULL for a stale handle of a join-any.
    void *out;
    size_t size;
    bool is_held; ///< It has a coroutine, of which the contest has yet to let go.
} watched_branch;

struct contest {
    /// Of a timeout, or of a race's own delay. First, so that the state is its timer.
    fw_timer timer;
    double seconds;
    watched_branch *own_delay; ///< Or NULL. It has no handle and no watch.
    bool delay_has_begun;

    fw_contest_kind kind;
    fw_coroutine *waiter;
    size_t *winner;
    fw_error *error;

    bool over;
    /// The branch that ended the contest or, before it is `over`, that has won early. NULL if all
    /// succeeded, or time ran out.
    watched_branch *decider;
    bool gave_way; ///< The timeout has waited once for an outcome that was on its way.
    size_t succeeded;

    size_t count, held;
    watched_branch branches[];
};

// Deciding

static bool has_live_waiter(const contest *self) {
    return fw_frame_status(self->waiter) == FW_PENDING;
}

/// Whether any branch is held besides `spared`, which may be NULL.
static bool holds_more_than(const contest *self, const watched_branch *spared) {
    return self->held > (spared && spared->is_held);
}

/// Stops the children that are still running, newest first. Returns whether the waiter survived.
static OUT_OF_LINE bool stop_the_rest(contest *self) {
    if (self->kind == FW_CONTEST_JOIN_ANY) return true;
    fw_handle waiter = fw_frame_handle(self->waiter);
    for (size_t i = self->count; i-- > 0;) {
        const watched_branch *each = &self->branches[i];
        if (each == self->decider || !fw_is_running(each->handle)) continue;
        fw_watch_listen(each->watch, NULL, NULL);
        fw_stop(each->handle);
        // A cleanup may have stopped the waiter, and so disposed of the contest.
        if (!fw_is_running(waiter)) return false;
    }
    return true;
}

static void branch_ended(void *user, fw_status status) {
    watched_branch *ended = user;
    contest *self = ended->contest;
    if (self->over || !has_live_waiter(self)) return;
    if (self->decider && self->decider != ended) return;
    if (self->kind != FW_CONTEST_ALL || status != FW_OK) {
        self->decider = ended;
    } else if (++self->succeeded < self->count) {
        return;
    }
    self->over = true;
    if (self->own_delay) fw__timer_cancel(&self->timer);
    // The losers are stopped now, or they could run again before the waiter does.
    if (!holds_more_than(self, self->decider) || stop_the_rest(self)) fw_wait_wake_decided(self);
}

// The wait

static void describe_contest(const void *state, char *text, size_t size) {
    static const char timeout[] = "timeout: ", all[] = "all: %zu of %zu done";
    static const char race[] = "race of %zu", any[] = "any of %zu";
    static const char race_with_delay[] = "race of %zu, with a delay: ";
    const contest *self = state;
    if (self->kind == FW_CONTEST_TIMEOUT) {
        fw__describe_seconds(text, size, timeout, fw__timer_passed(&self->timer), self->seconds);
    } else if (self->own_delay && !self->over) {
        char prefix[sizeof race_with_delay + 20];
        (void)snprintf(prefix, sizeof prefix, race_with_delay, self->count);
        double passed = self->delay_has_begun ? fw__timer_passed(&self->timer) : 0;
        fw__describe_seconds(text, size, prefix, passed, self->seconds);
    } else if (self->kind == FW_CONTEST_ALL) {
        (void)snprintf(text, size, all, self->succeeded, self->count);
    } else {
        (void)snprintf(text, size, self->kind == FW_CONTEST_RACE ? race : any, self->count);
    }
}

/// For a branch that was stopped and has left no outcome to say so.
static fw_status branch_was_stopped(fw_error *error) {
    if (error) *error = (fw_error){FW_ERROR_STOPPED, .message = "a branch was stopped"};
    return FW_STOPPED;
}

static void let_go(watched_branch *of) {
    of->is_held = false;
    of->contest->held--;
}

static fw_status collect(watched_branch *from) {
    if (from == from->contest->own_delay) return FW_OK;
    if (!from->watch) return FW_STALE;
    contest *self = from->contest;
    fw_status status = fw_watch_hand_over(&from->watch, from->out, from->size, self->error);
    if (!from->watch) let_go(from);
    return status;
}

static OUT_OF_LINE fw_status collect_all(contest *self) {
    for (size_t i = 0; i < self->count; i++) {
        fw_status status = collect(&self->branches[i]);
        if (status != FW_OK || !has_live_waiter(self)) return status;
    }
    return FW_OK;
}

/// Drops the outcome of every branch but `spared`, which may be NULL, and reports their failures.
static OUT_OF_LINE void release_branches(contest *self, const watched_branch *spared) {
    // A waiter that is ending stops its children itself, without recursion however deep they nest.
    bool owns_branches = self->kind != FW_CONTEST_JOIN_ANY && has_live_waiter(self);
    for (size_t i = self->count; i-- > 0;) {
        watched_branch *each = &self->branches[i];
        if (each == spared || !each->is_held) continue;
        let_go(each);
        fw_watch_end(each->watch);
        each->watch = NULL;
        // This drops an outcome that was not collected.
        if (owns_branches) fw_stop(each->handle);
    }
}

/// Time is up for the branches, so each tween in them writes its value for this moment. A writer
/// may stop the waiter.
static OUT_OF_LINE void cut_tweens_short(const contest *self) {
    const fw_scope_record *root = fw__scope_find(fw_runner_active(), FW_ROOT_SCOPE);
    if (root->table->motion_count == 0) return;
    list_node tweens;
    list_init(&tweens);
    for (size_t i = 0; i < self->count; i++) {
        const fw_coroutine *coro = fw_frame_of(self->branches[i].handle);
        if (coro) fw__motions_collect(&tweens, coro);
    }
    fw__motions_write_now(&tweens);
}

/// The timer has woken the waiter.
static OUT_OF_LINE fw_status time_out(contest *self) {
    if (self->decider) return FW_PENDING;
    if (!self->gave_way && fw_has_decided_wait(self->branches[0].handle)) {
        self->gave_way = true;
        fw_wait_wake_last(self);
        return FW_PENDING;
    }
    self->over = true;
    cut_tweens_short(self);
    stop_the_rest(self);
    return FW_TIMEOUT;
}

/// One of the two turns of a race's own delay. It has lost if another branch has won early.
static OUT_OF_LINE fw_status stand_in_for_delay(contest *self) {
    if (self->decider) return FW_PENDING;
    if (self->delay_has_begun) {
        cut_tweens_short(self);
        branch_ended(self->own_delay, FW_OK);
    } else {
        self->delay_has_begun = true;
        fw_clock *clock = self->timer.clock;
        fw__timer_run(&self->timer, fw__clock_now(clock), self->seconds,
                      fw__timer_age(clock, FW_RANK_TIMER));
    }
    return FW_PENDING;
}

static fw_status finish_contest(void *state) {
    contest *self = state;
    if (!self->over) return self->own_delay ? stand_in_for_delay(self) : time_out(self);
    if (!self->decider) return collect_all(self);
    // The losers go first. Reporting a loser's failure may stop the waiter, which would then lose
    // the winner's failure if it had collected that already.
    if (holds_more_than(self, self->decider)) {
        release_branches(self, self->decider);
        if (!has_live_waiter(self)) return FW_STOPPED;
    }
    if (self->winner) *self->winner = (size_t)(self->decider - self->branches);
    bool cut_short = self->kind == FW_CONTEST_ALL;
    fw_status status = collect(self->decider);
    // A custom frame may swallow its failure, but the other branches have been stopped for it.
    return cut_short && status == FW_OK ? branch_was_stopped(self->error) : status;
}

static void dispose_contest(void *state) {
    contest *self = state;
    self->over = true;
    if (self->timer.state != FW_TIMER_UNUSED) fw__timer_cancel(&self->timer);
    if (self->held > 0) release_branches(self, NULL);
}

static const fw_wait_type contest_type = {
    .describe = describe_contest,
    .finish = finish_contest,
    .dispose = dispose_contest,
    .freeze = fw__freeze_timer_wait,
};

bool fw__contest_needs(const fw_coroutine *coro, size_t index, fw_handle *needed) {
    const contest *self = fw_coroutine_wait_state(coro, &contest_type);
    if (!self || self->kind != FW_CONTEST_ALL || self->over || index >= self->count) return false;
    *needed = self->branches[index].handle;
    return true;
}

bool fw__contest_has_rivals(const fw_coroutine *coro) {
    const contest *self = fw_coroutine_wait_state(coro, &contest_type);
    return self && self->kind != FW_CONTEST_ALL && !self->over;
}

// Winning early

/// The contest that a coroutine's owner is waiting in, or NULL. The coroutine need not be a branch.
static contest *owners_contest(const fw_coroutine *coro) {
    const fw_coroutine *owner = fw_frame_owner(coro);
    contest *found = owner ? fw_coroutine_wait_state(owner, &contest_type) : NULL;
    return found && found->kind != FW_CONTEST_JOIN_ANY ? found : NULL;
}

static watched_branch *find_branch(contest *self, const fw_coroutine *coro) {
    for (size_t i = 0; i < self->count; i++) {
        if (self->branches[i].handle.id == fw_frame_handle(coro).id) return &self->branches[i];
    }
    return NULL;
}

fw_status fw__contest_delay_ended(void *state) {
    const fw_coroutine *delay = fw_wait_coroutine(state);
    contest *self = owners_contest(delay);
    bool is_open_race = self && self->kind == FW_CONTEST_RACE && !self->over && !self->decider;
    if (is_open_race && find_branch(self, delay)) cut_tweens_short(self);
    return FW_OK;
}

/// Returns whether the coroutine is now the winner of a race or a timeout.
static bool commit_to(const fw_coroutine *coro) {
    contest *self = owners_contest(coro);
    if (!self || self->kind == FW_CONTEST_ALL || self->over || self->decider) return false;
    self->decider = find_branch(self, coro);
    if (!self->decider) return false;
    fw__timer_cancel(&self->timer);
    for (size_t i = 0; i < self->count; i++) {
        if (&self->branches[i] != self->decider) fw_pause(self->branches[i].handle);
    }
    return true;
}

void fw__contest_commit(fw_coroutine *form, bool outwards) {
    while ((commit_to(form) || fw_frame_awaiter(form)) && outwards) {
        form = fw_frame_owner(form);
        if (!form || !fw_coroutine_is_form(form)) return;
    }
}

bool fw__contest_is_lost(fw_coroutine *form) {
    for (; form; form = fw_frame_owner(form)) {
        if (fw_frame_status(form) != FW_PENDING) return true;
        if (!fw_coroutine_is_form(form)) break;
        contest *self = owners_contest(form);
        const watched_branch *own =
            self && (self->over || self->decider) ? find_branch(self, form) : NULL;
        if (own && own != self->decider) return true;
    }
    return false;
}

// Setting up

static bool is_sound_plan(const fw_contest_plan *plan) {
    const char *call = plan->call;
    if (!require(plan->branches || plan->tasks, call, "the array is NULL") ||
        !require(!isnan(plan->seconds), call, "the duration is NaN")) {
        return false;
    }
    for (size_t i = 0; plan->branches && i < plan->count; i++) {
        const fw_branch *branch = &plan->branches[i];
        bool discards = !branch->out && branch->size == 0;
        if (!discards && !fw_task_result_fits(&branch->task, branch->out, branch->size, call)) {
            return false;
        }
    }
    if (plan->kind == FW_CONTEST_TIMEOUT) {
        return fw_task_result_fits(plan->tasks, plan->out, plan->size, call);
    }
    for (size_t i = 0; plan->kind == FW_CONTEST_JOIN_ANY && i < plan->count; i++) {
        if (!require(plan->handles[i].id != fw_self().id, call, "a coroutine cannot join itself") ||
            !fw_result_fits(plan->handles[i], plan->out, plan->size, call)) {
            return false;
        }
    }
    return true;
}

/// The handle that a join-any need not wait for: the kept outcome that ended first, or else the
/// first stale one. `count` if there is none.
static size_t find_settled(const fw_contest_plan *plan) {
    size_t settled = plan->count;
    uint64_t earliest = UINT64_MAX;
    for (size_t i = 0; i < plan->count; i++) {
        fw_slot_info slot;
        bool known = fw_inspect(fw_runner_active(), plan->handles[i], &slot);
        if (known && (slot.state != FW_SLOT_KEPT || slot.holding)) continue;
        uint64_t order = known && slot.forked ? slot.end_order : UINT64_MAX;
        if (settled < plan->count && order >= earliest) continue;
        settled = i;
        earliest = order;
    }
    return settled;
}

static fw_step join_settled(const fw_contest_plan *plan, size_t index, fw_error *error) {
    fw_status status = fw_join(plan->handles[index], plan->out, plan->size, error);
    return status == FW_STALE ? fw_step_ended(status) : fw_step_ready(status);
}

/// Starts and watches one branch. Returns FW_STEP_WAITING unless the wait is over.
static fw_step enter(contest *self, const fw_contest_plan *plan, size_t index) {
    watched_branch *entered = &self->branches[index];
    entered->contest = self;
    entered->is_held = true;
    self->held++;
    const fw_branch *given = plan->branches ? &plan->branches[index] : NULL;
    entered->out = given ? given->out : plan->out;
    entered->size = given ? given->size : plan->size;
    if (plan->kind == FW_CONTEST_JOIN_ANY) {
        entered->handle = plan->handles[index];
        fw_status status = fw_watch_begin(entered->handle, branch_ended, entered, &entered->watch);
        if (status == FW_STALE) branch_ended(entered, status);
        return status == FW_FAILED ? out_of_memory(plan->call) : FW_STEP_WAITING;
    }
    const fw_task *task = fw__planned_task(plan, index);
    fw_status status = fw_fork_branch(task, &entered->handle, &entered->watch, self->error);
    if (status == FW_STOPPED) branch_was_stopped(self->error);
    if (status != FW_OK) return fw_step_ready(status);
    // An eager task or a hook may have stopped the waiter, or ended the branch.
    if (!has_live_waiter(self)) return FW_STEP_STOPPED;
    status = fw_watch_listen(entered->watch, branch_ended, entered);
    if (status != FW_PENDING) branch_ended(entered, status);
    return FW_STEP_WAITING;
}

static fw_step enter_own_delay(contest *self, const fw_contest_plan *plan, size_t index) {
    fw_scope_record *scope = fw__obtain_current_scope();
    if (!scope || !fw__timer_prepare(&self->timer, &scope->clocks[FW_CLOCK_SCALED], self)) {
        return out_of_memory(plan->call);
    }
    self->seconds = plan->seconds;
    self->own_delay = &self->branches[index];
    self->own_delay->contest = self;
    fw_wait_stand_in(self);
    return FW_STEP_WAITING;
}

static bool start_timer(contest *self, double seconds) {
    fw_scope_record *scope = fw__obtain_current_scope();
    if (!scope) return false;
    self->seconds = seconds;
    // No time at all means the next update.
    fw_clock *clock = &scope->clocks[seconds > 0 ? FW_CLOCK_SCALED : FW_CLOCK_FRAMES];
    return fw__timer_start(&self->timer, clock, fw__clock_now(clock), seconds > 0 ? seconds : 1,
                           fw__timer_age(clock, FW_RANK_TIMEOUT), self);
}

fw_step fw__contest_arm(const fw_contest_plan *plan, size_t own_delay, size_t *winner,
                        fw_error *error) {
    if (plan->count == 0) return fw_step_ready(plan->kind == FW_CONTEST_ALL ? FW_OK : FW_STALE);
    if (!is_sound_plan(plan)) return FW_STEP_REFUSED;
    size_t settled = plan->kind == FW_CONTEST_JOIN_ANY ? find_settled(plan) : plan->count;
    if (settled < plan->count) {
        if (winner) *winner = settled;
        return join_settled(plan, settled, error);
    }

    contest *self =
        fw_wait_begin(&contest_type, sizeof *self + plan->count * sizeof(watched_branch));
    if (!self) return FW_STEP_FAILED;
    self->kind = plan->kind;
    self->waiter = fw_wait_coroutine(self);
    self->winner = winner;
    self->error = error;
    self->count = plan->count;
    // These are 0 already, but to read them so soon after a wide `memset` would stall.
    self->over = false;
    self->decider = NULL;
    self->held = 0;
    if (plan->kind == FW_CONTEST_TIMEOUT && !start_timer(self, plan->seconds)) {
        return out_of_memory(plan->call);
    }

    for (size_t i = 0; i < plan->count && !self->over && !self->decider; i++) {
        fw_step step = i == own_delay ? enter_own_delay(self, plan, i) : enter(self, plan, i);
        if (step != FW_STEP_WAITING) return step;
    }
    return FW_STEP_WAITING;
}

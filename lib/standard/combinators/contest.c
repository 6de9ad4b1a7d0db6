#include "contest.h"

#include "../support/arm.h"
#include "../time/motion.h"
#include "../time/scope_table.h"

#include <math.h>
#include <stdio.h>

typedef struct contest contest;

typedef struct entrant {
    contest *contest;
    fw_handle handle;
    fw_watch *watch; ///< NULL if it was never entered.
    void *out;
    size_t size;
    bool released;
} entrant;

struct contest {
    fw_contest_kind kind;
    fw_frame *waiter;
    size_t *winner;
    fw_error *error;

    bool over;
    /// The one that ended it or, if it is not `over`, that it is committed to. NULL if all
    /// succeeded, or time ran out.
    entrant *decider;
    bool gave_way; ///< Its deadline has waited once for an outcome on its way.
    size_t succeeded;

    fw_timer timer;
    double seconds;

    size_t count;
    entrant entrants[];
};

// Deciding

static bool has_live_waiter(const contest *self) {
    return fw_frame_status(self->waiter) == FW_PENDING;
}

/// Stops the children that are still running, newest first. Returns whether the waiter survived.
static bool stop_the_rest(contest *self) {
    if (self->kind == FW_CONTEST_JOIN_ANY) return true;
    fw_handle waiter = fw_frame_handle(self->waiter);
    for (size_t i = self->count; i-- > 0;) {
        const entrant *each = &self->entrants[i];
        if (each == self->decider || !fw_is_running(each->handle)) continue;
        if (each->watch) fw_watch_mute(each->watch);
        fw_stop(each->handle);
        // A cleanup may have stopped the waiter, and so disposed of the contest.
        if (!fw_is_running(waiter)) return false;
    }
    return true;
}

static void entrant_ended(void *user, fw_status status) {
    entrant *ended = user;
    contest *self = ended->contest;
    if (self->over || !has_live_waiter(self)) return;
    if (self->decider && self->decider != ended) return;
    if (self->kind != FW_CONTEST_ALL || status != FW_OK) {
        self->decider = ended;
    } else if (++self->succeeded < self->count) {
        return;
    }
    self->over = true;
    // Here and now: by the waiter's turn, a loser could have run again.
    if (stop_the_rest(self)) fw_wait_wake_decided(self);
}

// The wait

static void describe_contest(const void *state, char *text, size_t size) {
    const contest *self = state;
    if (self->kind == FW_CONTEST_TIMEOUT) {
        double passed = fw__timer_passed(&self->timer);
        fw__describe_seconds(text, size, "timeout: ", passed, self->seconds);
    } else if (self->kind == FW_CONTEST_ALL) {
        (void)snprintf(text, size, "all: %zu of %zu done", self->succeeded, self->count);
    } else {
        const char *what = self->kind == FW_CONTEST_RACE ? "race" : "any";
        (void)snprintf(text, size, "%s of %zu", what, self->count);
    }
}

/// For a stop that no entrant's outcome tells of.
static fw_status branch_was_stopped(fw_error *error) {
    if (error) *error = (fw_error){FW_ERROR_STOPPED, .message = "a branch was stopped"};
    return FW_STOPPED;
}

static fw_status collect(const entrant *from) {
    // A child that was gone before it could be watched has been stopped inside its start.
    if (!from->watch && from->contest->kind == FW_CONTEST_JOIN_ANY) return FW_STALE;
    if (!from->watch) return branch_was_stopped(from->contest->error);
    return fw_watch_hand_over(from->watch, from->out, from->size, from->contest->error);
}

static fw_status collect_all(contest *self) {
    for (size_t i = 0; i < self->count; i++) {
        fw_status status = collect(&self->entrants[i]);
        if (status != FW_OK || !has_live_waiter(self)) return status;
    }
    return FW_OK;
}

/// Gives up every outcome but that of `spared`, which may be NULL. Failures among them are
/// reported.
static void release_entrants(contest *self, const entrant *spared) {
    // A waiter that is ending stops its children itself, without recursion however deep they nest.
    bool owns_entrants = self->kind != FW_CONTEST_JOIN_ANY && has_live_waiter(self);
    for (size_t i = self->count; i-- > 0;) {
        entrant *each = &self->entrants[i];
        if (each == spared || each->released) continue;
        each->released = true;
        fw_watch_end(each->watch);
        each->watch = NULL;
        // This drops an outcome that was not collected.
        if (owns_entrants) fw_stop(each->handle);
    }
}

/// Time is up for the entrants, so each tween in them writes its value for this moment. A writer
/// may stop the waiter.
static void cut_tweens_short(const contest *self) {
    const fw_scope_record *root = fw__scope_find(fw_runner_active(), FW_ROOT_SCOPE);
    if (root->table->motion_count == 0) return;
    list_node tweens;
    list_init(&tweens);
    for (size_t i = 0; i < self->count; i++) {
        const fw_frame *frame = fw_frame_of(self->entrants[i].handle);
        if (frame) fw__motions_collect(&tweens, frame);
    }
    fw__motions_write_now(&tweens);
}

/// The timer has woken the waiter.
static fw_status time_out(contest *self) {
    if (self->decider) return FW_PENDING;
    if (!self->gave_way && fw_has_decided_wait(self->entrants[0].handle)) {
        self->gave_way = true;
        fw_wait_wake_last(self);
        return FW_PENDING;
    }
    self->over = true;
    cut_tweens_short(self);
    stop_the_rest(self);
    return FW_TIMEOUT;
}

static fw_status finish_contest(void *state) {
    contest *self = state;
    if (!self->over) return time_out(self);
    if (!self->decider) return collect_all(self);
    // First, since a report may stop the waiter, which would lose a failure that it had collected.
    release_entrants(self, self->decider);
    if (!has_live_waiter(self)) return FW_STOPPED;
    if (self->winner) *self->winner = (size_t)(self->decider - self->entrants);
    bool cut_short = self->kind == FW_CONTEST_ALL;
    fw_status status = collect(self->decider);
    // A custom frame may swallow its failure, but the other branches have been stopped for it.
    return cut_short && status == FW_OK ? branch_was_stopped(self->error) : status;
}

static void dispose_contest(void *state) {
    contest *self = state;
    self->over = true;
    fw__timer_cancel(&self->timer);
    release_entrants(self, NULL);
}

static void freeze_contest(void *state, bool is_frozen) {
    fw__timer_freeze(&((contest *)state)->timer, is_frozen);
}

static const fw_wait_type contest_type = {
    .describe = describe_contest,
    .finish = finish_contest,
    .dispose = dispose_contest,
    .freeze = freeze_contest,
};

bool fw__contest_needs(const fw_frame *frame, size_t index, fw_handle *needed) {
    const contest *self = fw_frame_wait_state(frame, &contest_type);
    if (!self || self->kind != FW_CONTEST_ALL || self->over || index >= self->count) return false;
    *needed = self->entrants[index].handle;
    return true;
}

bool fw__contest_has_rivals(const fw_frame *frame) {
    const contest *self = fw_frame_wait_state(frame, &contest_type);
    return self && self->kind != FW_CONTEST_ALL && !self->over;
}

// Winning early

/// The contest that a frame's owner is waiting in, or NULL. The frame need not be an entrant.
static contest *owners_contest(const fw_frame *frame) {
    const fw_frame *owner = fw_frame_owner(frame);
    contest *found = owner ? fw_frame_wait_state(owner, &contest_type) : NULL;
    return found && found->kind != FW_CONTEST_JOIN_ANY ? found : NULL;
}

static entrant *find_entrant(contest *self, const fw_frame *frame) {
    for (size_t i = 0; i < self->count; i++) {
        if (self->entrants[i].handle.id == fw_frame_handle(frame).id) return &self->entrants[i];
    }
    return NULL;
}

void fw__contest_cut_short_by(const fw_frame *delay) {
    contest *self = owners_contest(delay);
    bool is_open_race = self && self->kind == FW_CONTEST_RACE && !self->over && !self->decider;
    if (is_open_race && find_entrant(self, delay)) cut_tweens_short(self);
}

/// Returns whether the frame is now the winner of a race or a timeout.
static bool commit_to(const fw_frame *frame) {
    contest *self = owners_contest(frame);
    if (!self || self->kind == FW_CONTEST_ALL || self->over || self->decider) return false;
    self->decider = find_entrant(self, frame);
    if (!self->decider) return false;
    fw__timer_cancel(&self->timer);
    for (size_t i = 0; i < self->count; i++) {
        if (&self->entrants[i] != self->decider) fw_pause(self->entrants[i].handle);
    }
    return true;
}

void fw__contest_commit(fw_frame *form, bool outwards) {
    while ((commit_to(form) || fw_frame_awaiter(form)) && outwards) {
        form = fw_frame_owner(form);
        if (!form || !fw_frame_is_form(form)) return;
    }
}

bool fw__contest_is_lost(fw_frame *form) {
    for (; form; form = fw_frame_owner(form)) {
        if (fw_frame_status(form) != FW_PENDING) return true;
        if (!fw_frame_is_form(form)) break;
        contest *self = owners_contest(form);
        const entrant *own =
            self && (self->over || self->decider) ? find_entrant(self, form) : NULL;
        if (own && own != self->decider) return true;
    }
    return false;
}

// Setting up

static bool is_sound_plan(const fw_contest_plan *plan) {
    const char *call = plan->call;
    if (!require(plan->branches || plan->tasks || plan->handles, call, "the array is NULL") ||
        !require(!isnan(plan->seconds), call, "the duration is NaN")) {
        return false;
    }
    for (size_t i = 0; plan->branches && i < plan->count; i++) {
        const fw_branch *branch = &plan->branches[i];
        if (!fw_task_result_fits(&branch->task, branch->out, branch->size, call)) return false;
    }
    for (size_t i = 0; plan->handles && i < plan->count; i++) {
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

static fw_step join_settled(const fw_contest_plan *plan, size_t index) {
    if (plan->winner) *plan->winner = index;
    fw_status status = fw_join(plan->handles[index], plan->out, plan->size, plan->error);
    return status == FW_STALE ? fw_step_ended(status) : fw_step_ready(status);
}

/// Watches an entrant, and notes if it has ended already. Returns false if there is no memory.
static bool watch(entrant *entered) {
    fw_status status = fw_watch_begin(entered->handle, entrant_ended, entered, &entered->watch);
    if (status == FW_FAILED) return false;
    if (status == FW_OK) status = fw_watch_status(entered->watch);
    if (status != FW_PENDING) entrant_ended(entered, status);
    return true;
}

/// Starts and watches one entrant. Returns FW_STEP_WAITING unless the wait is over.
static fw_step enter(contest *self, const fw_contest_plan *plan, size_t index) {
    entrant *entered = &self->entrants[index];
    entered->contest = self;
    if (plan->handles) {
        entered->handle = plan->handles[index];
        entered->out = plan->out;
        entered->size = plan->size;
    } else {
        const fw_branch *branch = plan->tasks ? NULL : &plan->branches[index];
        entered->out = branch ? branch->out : NULL;
        entered->size = branch ? branch->size : 0;
        const fw_task *task = branch ? &branch->task : &plan->tasks[index];
        fw_status status = fw_try_fork_from(task, &entered->handle, plan->error);
        if (status == FW_STOPPED) branch_was_stopped(plan->error);
        if (status != FW_OK) return fw_step_ready(status);
    }
    // An eager task or a hook may have stopped the waiter.
    if (!has_live_waiter(self)) return FW_STEP_STOPPED;
    return watch(entered) ? FW_STEP_WAITING : out_of_memory(plan->call);
}

static bool start_timer(contest *self, fw_clock *clock, double seconds) {
    self->seconds = seconds;
    double span = fmax(seconds, 0);
    // No time at all means the next update.
    if (span == 0) {
        clock = fw__current_clock(fw_runner_active(), FW_CLOCK_FRAMES);
        span = 1;
    }
    return fw__timer_start(&self->timer, clock, fw__clock_now(clock), span,
                           fw__timer_age(clock, FW_RANK_TIMEOUT), self);
}

fw_step fw__contest_arm(const fw_contest_plan *plan) {
    if (plan->count == 0) return fw_step_ready(plan->kind == FW_CONTEST_ALL ? FW_OK : FW_STALE);
    if (!is_sound_plan(plan)) return FW_STEP_REFUSED;
    size_t settled = plan->handles ? find_settled(plan) : plan->count;
    if (settled < plan->count) return join_settled(plan, settled);

    fw_clock *clock = NULL;
    if (plan->kind == FW_CONTEST_TIMEOUT) {
        clock = fw__current_clock(fw_runner_active(), FW_CLOCK_SCALED);
        if (!clock) return out_of_memory(plan->call);
    }
    contest *self = fw_wait_begin(&contest_type, sizeof *self + plan->count * sizeof(entrant));
    if (!self) return FW_STEP_FAILED;
    self->kind = plan->kind;
    self->waiter = fw_wait_frame(self);
    self->winner = plan->winner;
    self->error = plan->error;
    self->count = plan->count;
    if (clock && !start_timer(self, clock, plan->seconds)) return out_of_memory(plan->call);

    for (size_t i = 0; i < plan->count && !self->over && !self->decider; i++) {
        fw_step step = enter(self, plan, i);
        if (step != FW_STEP_WAITING) return step;
    }
    return FW_STEP_WAITING;
}

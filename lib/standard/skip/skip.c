/// Skipping: playing a scope's frames now, one after another. A skip hangs the scope's clocks on
/// sources of its own, and has the core focus on the scope's group. It then plays frames just as an
/// update would, so its members end as watching would leave them. Afterwards the clocks go back to
/// their parents, ahead.
///
/// A skip cannot begin in the middle of somebody's turn, so one that is asked for inside the runner
/// waits in a list until the update, or the frame of the skip around it, has ended.
#include "../combinators/contest.h"
#include "../support/arm.h"
#include "../time/scopes.h"

#include <framewise/detail/standard.h>
#include <framewise/standard/skip.h>

#include <math.h>

enum { FRAMES_PER_SECOND = 60 };

typedef struct skip {
    list_node node; ///< First, so that a node is its skip. In a list of those that are waiting.
    fw_scope scope; ///< The record may go to another scope in mid-skip, so it is found afresh.
    double frames_wanted;
    uint64_t frames_played;
    bool is_stopped; ///< By `fw_stop_fast_forward`, or by a load.

    // While it is being played.
    struct skip *outer;
    list_node inner;   ///< Skips of scopes inside it, for when its frame ends.
    list_node held_up; ///< Those of them that must wait for the end of its next frame.
    fw_focus outer_focus;
    fw_sources sources;
} skip;

typedef struct skips {
    fw_extension extension;
    fw_scope_table *table;
    skip *playing;       ///< The innermost, or NULL.
    list_node waiting;   ///< For when this update or flush ends.
    list_node later;     ///< For when the next does.
    list_node held_up;   ///< Likewise, because of a `fw_scope_pause_for` around their scopes.
    fw_skip_info latest; ///< The skip that has last begun or ended.
} skips;

static fw_scope_record *skipped_record(const skips *all, fw_scope scope) {
    return fw__scope_find(all->extension.runner, scope);
}

static skip *pop_skip(list_node *list) {
    skip *first = (skip *)list->next;
    list_remove(&first->node);
    return first;
}

static void give_back(const skips *all, skip *self) {
    deallocate(fw_runner_allocator(all->extension.runner), self, sizeof *self);
}

// Playing

/// For a trace, which hears of each change of focus and then asks what it was for.
static void note_latest(skips *all, const skip *self, bool has_ended) {
    fw_sum played = self->sources.seconds.clock.now;
    all->latest =
        (fw_skip_info){self->scope, self->frames_played, played.whole + played.fraction, has_ended};
}

/// The record of the skip's scope, unless that has been destroyed or paused. A skip plays through
/// the scope's own `fw_scope_pause_for`, which then runs on the skip's time.
static fw_scope_record *playable_record(const skips *all, const skip *self) {
    fw_scope_record *record = skipped_record(all, self->scope);
    if (!record || record->paused) return NULL;
    return record->parent && fw_group_is_paused(record->parent->group) ? NULL : record;
}

/// Whether all that keeps the skip from playing is a `fw_scope_pause_for` around its scope.
static bool is_held_up(const skips *all, const skip *self) {
    const fw_scope_record *record = skipped_record(all, self->scope);
    if (!record || playable_record(all, self)) return false;
    while (record && !record->paused) record = record->parent;
    return record == NULL;
}

/// Where such a skip waits to be tried again.
static list_node *list_of_held_up(skips *all) {
    return all->playing ? &all->playing->held_up : &all->held_up;
}

/// Frees a skip, unless a `fw_scope_pause_for` holds it up: then it goes on when that is over.
static void put_away(skips *all, skip *self) {
    double frames_left = self->frames_wanted - (double)self->frames_played;
    if (self->is_stopped || frames_left <= 0 || !is_held_up(all, self)) {
        give_back(all, self);
        return;
    }
    *self = (skip){.scope = self->scope, .frames_wanted = frames_left};
    list_append(list_of_held_up(all), &self->node);
}

/// Hangs the scope's clocks on those sources or, with NULL, back where they belong.
static void hang_on(fw_scope_record *record, fw_sources *sources) {
    double held_for = fw__scope_held_for(record);
    for (int kind = 0; kind < FW_CLOCK_KINDS; kind++) {
        fw_clock *parent = record->clocks[kind].home;
        if (sources)
            parent = &(kind == FW_CLOCK_FRAMES ? &sources->frames : &sources->seconds)->clock;
        fw__clock_move_to(&record->clocks[kind], parent);
    }
    if (fw__scope_is_held(record)) fw__scope_set_hold(record, held_for);
}

static bool lies_within(const skips *all, const fw_scope_record *inner, const skip *around) {
    const fw_scope_record *outer = skipped_record(all, around->scope);
    return outer && fw_drive_is_within(inner->group, outer->group);
}

/// Takes over the held-up skips of scopes inside its own, since it may play their pauses out.
static void adopt_held_up(const skips *all, skip *self, list_node *held_up) {
    for (list_node *node = held_up->next, *next; node != held_up; node = next) {
        next = node->next;
        fw_scope scope = ((skip *)node)->scope;
        const fw_scope_record *record = skipped_record(all, scope);
        if (!record || scope.id == self->scope.id || !lies_within(all, record, self)) continue;
        list_remove(node);
        list_append(&self->held_up, node);
    }
}

static void begin_skip(skips *all, skip *self) {
    fw_scope_record *record = playable_record(all, self);
    if (!record) {
        put_away(all, self);
        return;
    }
    fw__sources_init(&self->sources, &all->table->clocks);
    note_latest(all, self, false);
    list_node *held_up = list_of_held_up(all);
    self->outer = all->playing;
    all->playing = self;
    all->table->is_skipping = true;
    list_init(&self->inner);
    list_init(&self->held_up);
    hang_on(record, &self->sources);
    self->outer_focus = fw_drive_focus(record->group);
    adopt_held_up(all, self, held_up);
}

static bool may_play(const skips *all, skip *self) {
    const fw_scope_record *record = self->is_stopped ? NULL : playable_record(all, self);
    if (record) self->is_stopped = fw__is_racing_a_load(all->extension.runner, record->group);
    return record && !self->is_stopped;
}

static bool goes_on(const skips *all, skip *self) {
    if ((double)self->frames_played >= self->frames_wanted || !may_play(all, self)) return false;
    return fw_drive_has_work(all->extension.runner) || fw__sources_have_timers(&self->sources);
}

/// Ends the frame at the present moment if the skip is over.
static void check_in_mid_frame(void *extension) {
    const skips *all = extension;
    fw_sources *sources = &all->playing->sources;
    if (!may_play(all, all->playing)) sources->until = sources->seconds.clock.now;
}

static void play_frame(skips *all, skip *self) {
    fw_runner *runner = all->extension.runner;
    fw_scope_record *record = skipped_record(all, self->scope);
    uint64_t number = ++self->frames_played;
    uint64_t seconds = number / FRAMES_PER_SECOND;
    fw_sum until = {(double)seconds, (double)(number % FRAMES_PER_SECOND) / FRAMES_PER_SECOND};
    list_append_all(&self->inner, &self->held_up);
    fw_drive_begin_frame(runner);
    fw__sources_begin_frame(&self->sources, until, 1.0 / FRAMES_PER_SECOND, number);
    fw_drive_woken(runner);
    if (skipped_record(all, self->scope)) {
        fw__pass_time(record, &self->sources, check_in_mid_frame, all);
    } else {
        fw__sources_end_frame(&self->sources);
    }
    fw_drive_finish_frame(runner);
}

static void end(skips *all, skip *self) {
    fw_scope_record *record = skipped_record(all, self->scope);
    note_latest(all, self, true);
    if (record) hang_on(record, NULL);
    fw__clock_remove(&self->sources.seconds.clock);
    fw__clock_remove(&self->sources.frames.clock);
    fw_drive_unfocus(all->extension.runner, self->outer_focus);
    all->playing = self->outer;
    all->table->is_skipping = all->playing != NULL;
    list_append_all(list_of_held_up(all), &self->held_up);
    put_away(all, self);
    // Now run the coroutines outside the scope that the skip has woken.
    fw_drive_woken(all->extension.runner);
}

/// The driver. It loops, since skips may nest as deeply as scopes do.
static void play_waiting(void *extension) {
    skips *all = extension;
    for (;;) {
        skip *current = all->playing;
        list_node *waiting = current ? &current->inner : &all->waiting;
        if (!list_is_empty(waiting)) {
            begin_skip(all, pop_skip(waiting));
        } else if (!current) {
            break;
        } else if (goes_on(all, current)) {
            play_frame(all, current);
        } else {
            end(all, current);
        }
    }
    list_append_all(&all->waiting, &all->held_up);
    list_append_all(&all->waiting, &all->later);
}

// The extension

static void init_skips(void *extension) {
    skips *all = extension;
    list_init(&all->waiting);
    list_init(&all->later);
    list_init(&all->held_up);
}

static void release_skips(void *extension) {
    skips *all = extension;
    while (!list_is_empty(&all->waiting)) give_back(all, pop_skip(&all->waiting));
}

static const fw_extension_type skips_type = {
    .size = sizeof(skips),
    .at[FW_AT_CREATION] = init_skips,
    .at[FW_AFTER_WOKEN] = play_waiting,
    .at[FW_AT_DESTRUCTION] = release_skips,
};

// Asking for a skip

/// Where a skip of the scope is to wait, or NULL if that scope is being skipped already.
static list_node *list_for(skips *all, const fw_scope_record *record) {
    if (!all->playing) return &all->waiting;
    skip *around = all->playing;
    while (around && !lies_within(all, record, around)) around = around->outer;
    if (!around) return &all->later;
    return around->scope.id == fw__scope_id(record).id ? NULL : &around->inner;
}

bool fw_scope_fast_forward(fw_scope scope, double seconds) {
    fw_runner *runner = fw_runner_require(__func__);
    if (!runner) return false;
    if (!isfinite(seconds) || seconds < 0) {
        fw_misuse(__func__, "seconds is %g; it must be finite and not negative", seconds);
        return false;
    }
    const fw_scope_record *record = fw__scope_obtain(runner, scope);
    skips *all = record ? fw_extension_obtain(runner, &skips_type) : NULL;
    if (!all) return false;
    all->table = record->table;
    list_node *list = list_for(all, record);
    if (!list) return true;
    skip *wanted = allocate_zeroed(fw_runner_allocator(runner), sizeof *wanted);
    if (!wanted) return false;
    wanted->scope = scope;
    wanted->frames_wanted = ceil((seconds - FW_CLOCK_TIE) * FRAMES_PER_SECOND);
    list_append(list, &wanted->node);
    if (!fw_runner_is_busy(runner)) fw_runner_drive_now(runner, play_waiting, all);
    return true;
}

bool fw_is_fast_forwarding(void) {
    const fw_runner *runner = fw_runner_require(__func__);
    const skips *all = runner ? fw_extension_find(runner, &skips_type) : NULL;
    return all && all->playing;
}

void fw_stop_fast_forward(void) {
    const fw_runner *runner = fw_runner_require(__func__);
    const skips *all = runner ? fw_extension_find(runner, &skips_type) : NULL;
    for (skip *each = all ? all->playing : NULL; each; each = each->outer) each->is_stopped = true;
}

const fw_skip_info *fw_latest_skip(const fw_runner *runner) {
    const skips *all = fw_extension_find(runner, &skips_type);
    return all ? &all->latest : NULL;
}

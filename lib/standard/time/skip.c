/// Skipping: playing a scope's frames at once. A skip hangs the scope's clocks on sources of its
/// own, and has the core focus on the scope's group. It then plays frames just as an update would,
/// so its members end as watching would leave them. Afterwards the clocks go back to their parents,
/// ahead.
///
/// A skip cannot begin in the middle of somebody's turn, so one that is asked for inside the runner
/// waits in a list until the update, or the frame of the skip around it, has ended.
#include "../support/arm.h"
#include "exact.h"

#include <framewise/standard/skip.h>

#include <math.h>

enum { FRAMES_PER_SECOND = 60 };

typedef struct skip {
    list_node node; ///< First, so that a node is its skip. In a list of those that are waiting.
    fw_scope scope; ///< The record may go to another scope in mid-skip, so it is found afresh.
    double frames_wanted;
    uint64_t frames_played;

    // While it is being played.
    struct skip *outer;
    list_node inner; ///< Skips of scopes inside it, for when its frame ends.
    fw_focus outer_focus;
    fw_sources sources;
    fw_clock *parents[FW_CLOCK_KINDS];
} skip;

typedef struct observer {
    struct observer *next;
    fw_skip_hook *hook;
    void *user;
} observer;

typedef struct skips {
    fw_service service;
    fw_scope_table *table;
    skip *playing;     ///< The innermost, or NULL.
    list_node waiting; ///< For when this update or flush ends.
    list_node later;   ///< For when the next does.
    observer *first_observer;
} skips;

static fw_scope_record *skipped_record(const skips *all, fw_scope scope) {
    return fw__scope_find(all->service.runner, scope);
}

static skip *pop_skip(list_node *list) {
    skip *first = (skip *)list->next;
    list_remove(&first->node);
    return first;
}

static void give_back(const skips *all, void *block, size_t size) {
    fw__give_back(fw_runner_allocator(all->service.runner), block, size);
}

// Playing

static void tell_observers(const skips *all, const skip *self, bool has_ended) {
    fw_skip_info info = {self->scope, self->frames_played,
                         (double)self->frames_played / FRAMES_PER_SECOND, has_ended};
    for (const observer *each = all->first_observer; each; each = each->next) {
        each->hook(each->user, &info);
    }
}

/// The record of the skip's scope, unless that has been destroyed or paused.
static fw_scope_record *playable_record(const skips *all, const skip *self) {
    fw_scope_record *record = skipped_record(all, self->scope);
    return record && !fw_group_is_paused(record->group) ? record : NULL;
}

static void begin_skip(skips *all, skip *self) {
    fw_scope_record *record = playable_record(all, self);
    if (!record) {
        give_back(all, self, sizeof *self);
        return;
    }
    tell_observers(all, self, false);
    self->outer = all->playing;
    all->playing = self;
    all->table->is_skipping = true;
    list_init(&self->inner);
    fw__sources_init(&self->sources, &all->table->clocks);
    for (int kind = 0; kind < FW_CLOCK_KINDS; kind++) {
        self->parents[kind] = record->clocks[kind].parent;
        fw_clock *source = kind == FW_CLOCK_FRAMES ? &self->sources.frames : &self->sources.seconds;
        fw__clock_move_to(&record->clocks[kind], source);
    }
    self->outer_focus = fw_drive_focus(record->group);
}

static bool goes_on(const skips *all, skip *self) {
    if ((double)self->frames_played >= self->frames_wanted || !playable_record(all, self))
        return false;
    return fw_drive_has_work(all->service.runner) || fw__sources_have_timers(&self->sources);
}

static void play_frame(const skips *all, skip *self) {
    uint64_t number = ++self->frames_played;
    uint64_t seconds = number / FRAMES_PER_SECOND;
    fw_sum until = {(double)seconds, (double)(number % FRAMES_PER_SECOND) / FRAMES_PER_SECOND};
    fw_drive_begin_frame(all->service.runner);
    fw__sources_begin_frame(&self->sources, until, 1.0 / FRAMES_PER_SECOND, number);
    fw__pass_time(all->table, &self->sources);
    fw_drive_finish_frame(all->service.runner);
}

static void end(skips *all, skip *self) {
    fw_scope_record *record = skipped_record(all, self->scope);
    for (int kind = 0; record && kind < FW_CLOCK_KINDS; kind++) {
        fw__clock_move_to(&record->clocks[kind], self->parents[kind]);
    }
    fw_drive_unfocus(all->service.runner, self->outer_focus);
    all->playing = self->outer;
    all->table->is_skipping = all->playing != NULL;
    tell_observers(all, self, true);
    give_back(all, self, sizeof *self);
    // Those outside it that it has woken.
    fw_drive_woken(all->service.runner);
}

/// The driver. It loops, since skips may nest as deeply as scopes do.
static void play_waiting(void *service) {
    skips *all = service;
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
    list_append_all(&all->waiting, &all->later);
}

// The service

static void init_skips(void *service) {
    skips *all = service;
    list_init(&all->waiting);
    list_init(&all->later);
    fw_runner_drive_after_woken(all->service.runner, play_waiting, all);
}

static void release_skips(void *service) {
    skips *all = service;
    while (!list_is_empty(&all->waiting)) give_back(all, pop_skip(&all->waiting), sizeof(skip));
    while (all->first_observer) {
        observer *first = all->first_observer;
        all->first_observer = first->next;
        give_back(all, first, sizeof *first);
    }
}

static const fw_service_type skips_type = {
    .size = sizeof(skips), .init = init_skips, .release = release_skips};

// Asking for a skip

static bool lies_within(const skips *all, fw_scope inner, fw_scope outer) {
    const fw_scope_record *record = skipped_record(all, inner);
    while (record && fw__scope_id(record).id != outer.id)
        record = skipped_record(all, record->parent);
    return record != NULL;
}

/// Where a skip of the scope is to wait, or NULL if that scope is being skipped already.
static list_node *list_for(skips *all, fw_scope scope) {
    if (!all->playing) return &all->waiting;
    skip *around = all->playing;
    while (around && !lies_within(all, scope, around->scope)) around = around->outer;
    if (!around) return &all->later;
    return around->scope.id == scope.id ? NULL : &around->inner;
}

bool fw_scope_fast_forward(fw_scope scope, double seconds) {
    fw_runner *runner = fw_runner_require(__func__);
    if (!runner) return false;
    if (!isfinite(seconds) || seconds < 0) {
        fw_misuse(__func__, "seconds is %g; it must be finite and not negative", seconds);
        return false;
    }
    const fw_scope_record *record = fw__scope_obtain(runner, scope);
    skips *all = record ? fw__service_obtain(runner, &skips_type) : NULL;
    if (!all) return false;
    all->table = record->table;
    list_node *list = list_for(all, scope);
    if (!list) return true;
    skip *wanted = fw__zeroed(fw_runner_allocator(runner), sizeof *wanted);
    if (!wanted) return false;
    wanted->scope = scope;
    wanted->frames_wanted = ceil((seconds - FW_CLOCK_TIE) * FRAMES_PER_SECOND);
    list_append(list, &wanted->node);
    if (!fw_runner_is_busy(runner)) fw_runner_drive_now(runner, play_waiting, all);
    return true;
}

bool fw_is_fast_forwarding(void) {
    const fw_runner *runner = fw_runner_require(__func__);
    const skips *all = runner ? fw_runner_extension(runner, &skips_type) : NULL;
    return all && all->playing;
}

bool fw_add_skip_hook(fw_runner *runner, fw_skip_hook *hook, void *user) {
    skips *all = fw__service_obtain(runner, &skips_type);
    observer *added = all ? fw__zeroed(fw_runner_allocator(runner), sizeof *added) : NULL;
    if (!added) return false;
    *added = (observer){all->first_observer, hook, user};
    all->first_observer = added;
    return true;
}

void fw_remove_skip_hook(fw_runner *runner, fw_skip_hook *hook, void *user) {
    skips *all = fw_runner_extension(runner, &skips_type);
    if (!all) return;
    observer **link = &all->first_observer;
    while (*link && ((*link)->hook != hook || (*link)->user != user)) link = &(*link)->next;
    observer *found = *link;
    if (!found) return;
    *link = found->next;
    give_back(all, found, sizeof *found);
}

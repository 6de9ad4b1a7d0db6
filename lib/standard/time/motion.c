#include "motion.h"

#include "../support/arm.h"

#include <framewise/detail/standard.h>

#include <math.h>

typedef struct motion {
    list_node node; ///< First, so that a node is its motion. Linked to itself if it is in no list.
    fw_tween tween;
    fw_tween_writer *write;
    void *user;
    fw_timer timer;
    fw_scope_record *scope;
    void *next_in_bucket; ///< It is in the hash table while it `writes`, if it has a target.
    bool writes;          ///< It has not lost its target, and its writer has not had its last call.
    bool has_ended;       ///< With `value`, what its writer is about to be given.
    double value;
    unsigned char shown[]; ///< The target's bytes as it left them.
} motion;

double fw__tween_value(const fw_tween *tween, double passed) {
    double eased = fw__tween_is_over(tween, passed) ? 1 : passed > 0 ? passed / tween->seconds_ : 0;
    if (RARELY(tween->options_.curve)) {
        bool is_over = eased == 1;
        eased = tween->options_.curve(eased);
        // A curve made of sines misses its end by a rounding error.
        if (is_over && fabs(eased - rint(eased)) < FW_CLOCK_TIE) eased = rint(eased);
    } else if (tween->options_.easing != FW_EASE_LINEAR) {
        eased = fw_ease(tween->options_.easing, eased);
    }
    return eased == 1 ? tween->to_ : tween->from_ + (tween->to_ - tween->from_) * eased;
}

// Which motion is moving which value. A value is its address and its size, and has one at most.

static void **bucket_of(const fw_array *targets, const void *address) {
    // Multiplying spreads the addresses of an array's items, whatever their stride.
    uint64_t mixed = (uint64_t)(uintptr_t)address * UINT64_C(0x9E3779B97F4A7C15) >> 32;
    return (void **)targets->items + (mixed * targets->count >> 32);
}

static void add_target(fw_array *targets, motion *self) {
    void **bucket = bucket_of(targets, self->tween.target_);
    self->next_in_bucket = *bucket;
    *bucket = self;
}

/// Keeps at least one bucket for each motion. Returns false if there is no memory.
static bool reserve_target(fw_scope_table *table) {
    fw_array old = table->targets, grown = {0};
    if (table->motion_count < old.count) return true;
    fw_allocator allocator = fw_runner_allocator(table->extension.runner);
    if (!array_cover(&grown, sizeof(void *), table->motion_count, allocator)) return false;
    for (size_t i = 0; i < old.count; i++) {
        for (motion *each = ((void **)old.items)[i], *next; each; each = next) {
            next = each->next_in_bucket;
            add_target(&grown, each);
        }
    }
    array_free(&old, sizeof(void *), allocator);
    table->targets = grown;
    return true;
}

// The lists

void fw__scope_note(fw_scope_record *record, fw_scope_news news) {
    for (; record && record->news < news; record = record->parent, news = FW_NEWS_OF_SOME) {
        record->news = (uint8_t)news;
        list_detach(&record->moving);
        if (record->parent) list_append(&record->parent->unwritten_scopes, &record->moving);
    }
}

static void unlist(motion *self) {
    fw_scope_table *table = self->scope->table;
    if (table->next_motion == &self->node) table->next_motion = self->node.next;
    list_detach(&self->node);
}

static void list_as_unwritten(motion *self) {
    unlist(self);
    list_append(&self->scope->motions[fw__tween_clock(&self->tween)].unwritten, &self->node);
    fw__scope_note(self->scope, FW_NEWS_OF_SOME);
}

static void begin_writing(motion *self) {
    fw_scope_table *table = self->scope->table;
    self->writes = true;
    table->motion_count++;
    list_as_unwritten(self);
    if (!self->tween.target_) return;
    add_target(&table->targets, self);
    memcpy(self->shown, self->tween.target_, self->tween.size_);
}

static void stop_writing(motion *self) {
    if (!self->writes) return;
    fw_scope_table *table = self->scope->table;
    self->writes = false;
    table->motion_count--;
    unlist(self);
    if (!self->tween.target_) return;
    void **link = bucket_of(&table->targets, self->tween.target_);
    while (*link != self) link = &((motion *)*link)->next_in_bucket;
    *link = self->next_in_bucket;
}

// Writing

static bool is_running_in(const motion *self) {
    return fw_frame_status(fw_wait_coroutine(self)) == FW_PENDING;
}

static void call_writer(void *state) {
    motion *self = state;
    bool goes_on = self->write(self->user, self->value, self->has_ended);
    // A writer that has stopped its coroutine may have freed the target too.
    if (self->has_ended || !is_running_in(self)) return;
    if (goes_on) {
        if (self->tween.target_) memcpy(self->shown, self->tween.target_, self->tween.size_);
        return;
    }
    stop_writing(self);
    fw__timer_silence(&self->timer);
    fw_wait_wake(self);
}

/// Writes the value for `passed`. Returns false if the motion is gone afterwards.
static inline bool write_value(motion *self, double passed) {
    double value = fw__tween_value(&self->tween, passed);
    if (self->write) {
        self->value = value;
        return fw_wait_call(self, call_writer);
    }
    if (self->tween.size_ == sizeof(float)) {
        float narrow = (float)value;
        *(float *)self->tween.target_ = narrow;
        memcpy(self->shown, &narrow, sizeof narrow);
    } else {
        *(double *)self->tween.target_ = value;
        memcpy(self->shown, &value, sizeof value);
    }
    return true;
}

static void write_last_value(motion *self) {
    stop_writing(self);
    self->has_ended = true;
    write_value(self, HUGE_VAL);
}

/// Whether the tween that is being set up goes on from a save, in which it had lost its value.
static bool resumes_without_target(const fw_scope_table *table) {
    return RARELY(table->clocks.offered) && table->clocks.offered->has_lost_target;
}

void fw__motion_release_target(fw_scope_table *table, void *address, size_t size) {
    motion *older = table->targets.count ? *bucket_of(&table->targets, address) : NULL;
    while (older && (older->tween.target_ != address || older->tween.size_ != size)) {
        older = older->next_in_bucket;
    }
    if (!older || resumes_without_target(table)) return;
    if (RARELY(older->timer.countdown)) older->timer.countdown->has_lost_target = true;
    stop_writing(older);
    if (is_running_in(older) && memcmp(older->shown, address, size) == 0) {
        write_value(older, fw__timer_passed(&older->timer));
    }
}

// The wait

static void describe_tween(const void *state, char *text, size_t size) {
    static const char prefix[] = "tween: ";
    const motion *self = state;
    double passed = self->timer.clock ? fw__timer_passed(&self->timer) : self->tween.seconds_;
    fw__describe_seconds(text, size, prefix, passed, self->tween.seconds_);
}

static fw_status finish_motion(void *state) {
    motion *self = state;
    if (self->writes) write_last_value(self);
    return FW_OK;
}

static void freeze_motion(void *state, bool is_frozen) {
    motion *self = state;
    if (!fw__timer_freeze(&self->timer, is_frozen) || !self->writes) return;
    (is_frozen ? unlist : list_as_unwritten)(self);
}

static void dispose_motion(void *state) {
    motion *self = state;
    stop_writing(self);
    fw__timer_cancel(&self->timer);
}

static const fw_wait_type motion_type = {
    .describe = describe_tween,
    .finish = finish_motion,
    .dispose = dispose_motion,
    .freeze = freeze_motion,
};

/// A tween that goes on from a save keeps the start value and the length that it had.
static void share_with_countdown(fw_tween *tween, fw_countdown *countdown) {
    if (countdown->has_begun == 0) {
        countdown->from = tween->from_;
        countdown->length = tween->seconds_;
    }
    tween->from_ = countdown->from;
    tween->seconds_ = countdown->length;
}

fw_step fw__motion_arm(fw_scope_record *scope, const fw_tween *tween, fw_tween_writer *write,
                       void *user, const char *call) {
    // A tween with no time left writes its end value now, and waits for the next update.
    static const fw_wait_type ended_type = {.describe = describe_tween, .polled = true};
    if (!scope) return out_of_memory(call);
    if (tween->target_) fw__motion_release_target(scope->table, tween->target_, tween->size_);
    fw_clock *clock = &scope->clocks[fw__tween_clock(tween)];
    bool is_over = fw__tween_is_over(tween, fw_sum_difference(fw__clock_now(clock), tween->start_));
    motion *self = fw_wait_begin(is_over ? &ended_type : &motion_type, sizeof *self + tween->size_);
    if (!self) return FW_STEP_FAILED;
    list_init(&self->node);
    self->tween = *tween;
    self->write = write;
    self->user = user;
    self->scope = scope;
    bool writes = !resumes_without_target(scope->table);
    if (RARELY(clock->tree->offered)) share_with_countdown(&self->tween, clock->tree->offered);
    if (is_over) {
        write_last_value(self);
    } else if ((!tween->target_ || reserve_target(scope->table)) &&
               fw__timer_start(&self->timer, clock, tween->start_, self->tween.seconds_,
                               tween->age_, self)) {
        if (writes) begin_writing(self);
    } else {
        return out_of_memory(call);
    }
    return FW_STEP_WAITING;
}

bool fw_inspect_tween(fw_handle handle, double *value) {
    const fw_coroutine *coro = fw_frame_of(handle);
    const motion *self = coro ? fw_coroutine_wait_state(coro, &motion_type) : NULL;
    if (self) *value = fw__tween_value(&self->tween, fw__timer_passed(&self->timer));
    return self != NULL;
}

// The passes

static bool has_motions(const fw_scope_record *scope) {
    for (int kind = 0; kind < FW_CLOCK_FRAMES; kind++) {
        const fw_motions *motions = &scope->motions[kind];
        if (!list_is_empty(&motions->written) || !list_is_empty(&motions->unwritten)) return true;
    }
    return !list_is_empty(&scope->written_scopes) || !list_is_empty(&scope->unwritten_scopes);
}

/// Takes a scope out of the passes, with those around it that are then left with no tween.
static void leave_passes(fw_scope_record *scope) {
    do {
        list_detach(&scope->moving);
        scope->news = FW_NO_NEWS;
        scope = scope->parent;
    } while (scope->parent && !has_motions(scope));
}

static void look_ahead(fw_scope_record *scope, int kind, double parents_ahead) {
    double rate = scope->clocks[kind].to_parent.rate;
    scope->motions[kind].ahead = bounded(parents_ahead * rate, FARTHEST_READING);
}

// With a scope for each entity, a pass would mostly wait for memory. So each scope points to one
// that comes a few places later, and the pass starts to fetch that one.
enum { LEAD = 8 };

static ALWAYS_INLINE void fetch_for_planning(const fw_scope_record *scope) {
    fetch_lines(scope, 0, 3);
    fetch_lines(&scope->hold.state, 0, 0);
    for (int kind = 0; kind < FW_CLOCK_FRAMES; kind++) {
        fetch_lines(&scope->clocks[kind].to_parent.rate, 0, 0);
    }
}

static ALWAYS_INLINE void fetch_for_writing(const fw_scope_record *scope) {
    fetch_lines(scope->motions[FW_CLOCK_SCALED].written.next, 0, 4);
    fetch_lines(scope->group, 0, 1);
    fetch_lines(scope->clocks, 0, 3);
    fetch_lines(scope->later, 0, 3);
}

/// Links the scopes that a pass comes to, before any writer can change them: outer ones first.
static void plan_pass(fw_scope_record *top, double time_left) {
    fw_scope_record *last = top, *trailing = top;
    size_t count = 0;
    top->next_in_pass = NULL;
    for (int kind = 0; kind < FW_CLOCK_FRAMES; kind++) look_ahead(top, kind, time_left);
    for (fw_scope_record *scope = top; scope; scope = scope->next_in_pass) {
        fetch_lines(scope->later, 0, 1);
        bool in_all = scope->news == FW_NEWS_OF_ALL;
        scope->news = FW_NO_NEWS;
        list_node *end = &scope->written_scopes, *before_first = in_all ? end : end->previous;
        list_append_all(end, &scope->unwritten_scopes);
        for (list_node *node = before_first->next; node != end;) {
            fw_scope_record *inner = CONTAINER_OF(node, fw_scope_record, moving);
            node = node->next;
            if (CAN_PREFETCH) fetch_for_planning(inner->later);
            if (fw__scope_stands_still(inner) || !has_motions(inner)) {
                leave_passes(inner);
                continue;
            }
            for (int kind = 0; kind < FW_CLOCK_FRAMES; kind++) {
                look_ahead(inner, kind, scope->motions[kind].ahead);
            }
            if (in_all) inner->news = FW_NEWS_OF_ALL;
            inner->next_in_pass = NULL;
            last = last->next_in_pass = inner;
            if (!CAN_PREFETCH || ++count < LEAD) continue;
            trailing->later = inner;
            trailing = trailing->next_in_pass;
        }
    }
}

static bool is_still(const fw_scope_record *scope) {
    return !scope->group || fw_group_is_paused(scope->group);
}

/// Writes a clock's tweens for the end of the frame, except those that show that already.
static void write_motions(fw_scope_record *scope, int kind, uint64_t frame) {
    fw_motions *motions = &scope->motions[kind];
    list_node *end = &motions->written, **next = &scope->table->next_motion;
    if ((list_is_empty(end) && list_is_empty(&motions->unwritten)) || is_still(scope)) return;
    fw_sum moment = fw__moment_after(fw__clock_now(&scope->clocks[kind]), motions->ahead);
    bool is_as_foreseen = motions->written_in == frame &&
                          fabs(fw_sum_difference(moment, motions->written_for)) <= FW_CLOCK_TIE;
    list_node *before_first = is_as_foreseen ? end->previous : end;
    list_append_all(end, &motions->unwritten);
    motions->written_in = frame;
    motions->written_for = moment;
    for (*next = before_first->next; *next != end;) {
        motion *self = (motion *)*next;
        *next = self->node.next;
        bool may_change_scope = self->write != NULL;
        write_value(self, fw_sum_difference(moment, self->timer.began));
        if (may_change_scope && is_still(scope)) {
            motions->written_in = 0;
            break;
        }
    }
    *next = NULL;
}

void fw__motions_write(fw_scope_record *top, const fw_sources *sources, bool in_all) {
    if (in_all) top->news = FW_NEWS_OF_ALL;
    if (top->news == FW_NO_NEWS) return;
    plan_pass(top, fw__sources_time_left(sources));
    for (fw_scope_record *scope = top; scope; scope = scope->next_in_pass) {
        if (CAN_PREFETCH) fetch_for_writing(scope->later);
        for (int kind = 0; kind < FW_CLOCK_FRAMES; kind++) {
            write_motions(scope, kind, sources->seconds.clock.movement.frame);
        }
    }
}

// Cutting short

void fw__motions_collect(list_node *list, const fw_coroutine *top) {
    for (const fw_coroutine *coro = top; coro; coro = fw_coroutine_next_owned(coro, top)) {
        motion *self = fw_coroutine_wait_state(coro, &motion_type);
        if (!self || list_is_empty(&self->node) || !is_running_in(self)) continue;
        unlist(self);
        list_append(list, &self->node);
    }
}

void fw__motions_write_now(list_node *list) {
    while (!list_is_empty(list)) {
        motion *self = (motion *)list->next;
        list_as_unwritten(self);
        if (!is_still(self->scope)) write_value(self, fw__timer_passed(&self->timer));
    }
}

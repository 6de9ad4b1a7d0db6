#include "troupe.h"

#include <framewise/detail/standard.h>

#include "../model/validate.h"
#include "harness.h"

enum { MOST_ACTORS = 40, MOST_STEPS = 12, SCOPES = 4, PROPS = 3, FIRST_ACTORS = 5, NO_SKIP = 0 };

// clang-format off
typedef enum event {
    SECONDS, UNSCALED, TWEEN, UNSCALED_TWEEN, WRITTEN_TWEEN, SAMPLED_TWEEN, TICK, FIXED_STEPS,
    TIMEOUT, RACE, ALL, AWAIT, JOIN, CUT_TWEEN, SEND, RECEIVE, LISTEN, FIRE, SPAWN, START, STOP,
    PAUSE_A_WHILE, PAUSE_ITSELF, SCOPE_PAUSE_A_WHILE, STUN, SCALE, SCOPE_STOP, SCOPE_DESTROY,
    // Only with frames.
    YIELD, FRAMES, NO_TIME, UNTIL, SKIP,
    EVENTS, CLEANUP, STEP, FIRST_VALUE, END_VALUE, LAST_VALUE, NEVER_RAN,
} event;
// clang-format on

typedef struct actor {
    uint64_t random;
    fw_handle handle;
    fw_ticker ticker;
    int tests_left;
    bool has_ticker;
} actor;

/// A value that all the actors tween, and so take over from one another.
typedef struct prop {
    float value;
    fw_handle mover; ///< The coroutine of its newest tween.
    bool is_moving;
    /// A stopped tween keeps what the latest frame showed, and a newer one sets out from there.
    bool follows_frames;
} prop;

static prop props[PROPS];
static actor actors[MOST_ACTORS];
static int actor_count;
static uint32_t first_seed;
static bool with_frames;
static timed_log *written; ///< NULL once the troupe is being cleared away.
static fw_channel *channel;
static fw_event *bell;
/// 0 holds 1 and 3, and 1 holds 2.
static fw_scope scopes[SCOPES];
static int inner_skips[SCOPES], inner_skip_count;

static int draw(actor *self, int bound) {
    self->random = self->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (int)((self->random >> 33) % (uint64_t)bound);
}

/// Many of these add up to one another on paper, and so make ties.
static double draw_seconds(actor *self) {
    static const double spans[] = {0.02, 0.1, 0.1, 0.11, 0.2, 0.25, 0.3, 1.0 / 3, 0.5, 1, 0.001};
    return spans[draw(self, COUNT_OF(spans))];
}

static void record(const actor *self, event what, int number, double value) {
    const char *broken = fw__validate(runner);
    if (broken) CHECK_TEXT(broken, "a valid runner");
    if (!written || !CHECK(written->count < MOST_ENTRIES - PROPS - 1)) return;
    written->entries[written->count++] =
        (log_entry){(int)(self - actors), (int)what, number, fw_time(), fw_time_unscaled(), value};
}

static fw_task performer(actor *self);

static fw_task cast(void) {
    if (actor_count == MOST_ACTORS) return fw_delay(0.1);
    actor *added = &actors[actor_count++];
    *added = (actor){.random = (first_seed * UINT64_C(64) + (uint64_t)actor_count) *
                               UINT64_C(0x9E3779B97F4A7C15)};
    return performer(added);
}

static bool has_been_tested_enough(void *self) {
    return ((actor *)self)->tests_left-- <= 0;
}

static fw_step sample_to_the_end(void *state) {
    fw_tween *tween = *(fw_tween **)state;
    double value;
    return fw_tween_sample(tween, &value) ? FW_STEP_DONE : fw_step_tween(tween);
}

static void follow_a_tween(actor *self) {
    fw_tween tween = fw_tween_make(0, 1, draw_seconds(self), FW_EASE_LINEAR), *sampled = &tween;
    fw_await(fw_task_step(sample_to_the_end, (void *)&sampled, sizeof(fw_tween *)));
}

/// A troupe that uses frames is always played with the same ones, so all its values are compared.
static double comparable(const prop *moved, bool follows_frames) {
    return follows_frames && !with_frames ? -1 : moved->value;
}

static void let_go(void *state) {
    prop *moved = state;
    if (moved->mover.id != fw_self().id || !moved->is_moving) return;
    moved->is_moving = false;
    moved->follows_frames = true;
}

static bool write_prop(void *moved, double value, bool has_ended) {
    (void)has_ended;
    ((prop *)moved)->value = (float)value;
    return true;
}

static void move_prop(actor *self, prop *moved, event what) {
    float to = (float)draw(self, 100);
    double seconds = draw_seconds(self);
    fw_defer(let_go, moved);
    moved->mover = fw_self();
    moved->is_moving = true;
    if (what == WRITTEN_TWEEN) {
        fw_tween timing = fw_tween_make(0, to, seconds, FW_EASE_LINEAR);
        fw_tween_take_over(&timing, &moved->value, sizeof(float));
        record(self, FIRST_VALUE, 0, comparable(moved, moved->follows_frames));
        // This one sets out from 0, wherever the value was.
        moved->value = 0;
        moved->follows_frames = false;
        fw_tween_each(&timing, write_prop, moved);
    } else {
        fw_tween_options options = {.easing = FW_EASE_IN_OUT_QUAD,
                                    .unscaled = what == UNSCALED_TWEEN};
        fw_tween_float_with(&moved->value, to, seconds, options);
    }
    if (moved->mover.id == fw_self().id) {
        moved->is_moving = moved->follows_frames = false;
        record(self, END_VALUE, 0, moved->value);
    }
    fw_defer_pop(false);
}

static FW_COROUTINE(moves_prop, (actor *, self), (prop *, moved), (fw_handle *, mover)) {
    *mover = fw_self();
    move_prop(self, moved, WRITTEN_TWEEN);
}

/// A tween that a deadline cuts short shows the same value at any frame rate.
static int cut_a_tween_short(actor *self, prop *moved, double seconds) {
    fw_handle mover = FW_NO_HANDLE;
    fw_task task = moves_prop(self, moved, &mover);
    bool is_cut = draw(self, 2) ? fw_timeout(seconds, task, FW_DISCARD, NULL) == FW_TIMEOUT
                                : FW_RACE(task, fw_delay(seconds)) == 1;
    if (is_cut && moved->mover.id == mover.id) record(self, END_VALUE, 1, moved->value);
    return is_cut;
}

static void take_steps(actor *self, int count) {
    while (count-- > 0) {
        fw_wait_phase(FW_PHASE_FIXED);
        record(self, STEP, count, fw_delta_time());
    }
}

/// During a skip, one of a scope that is not inside it would come in a later frame than when
/// watched.
static void ask_for_a_skip(actor *self) {
    int inner = 1 + draw(self, SCOPES - 1);
    double seconds = draw_seconds(self);
    int around = inner_skip_count > 0 ? inner_skips[inner_skip_count - 1] : NO_SKIP;
    if (around == NO_SKIP || (around == 1 && inner != 3))
        fw_scope_fast_forward(scopes[inner], seconds);
}

static int wait_for(actor *self, event what) {
    int number = draw(self, 100);
    double seconds = draw_seconds(self);
    fw_handle other = actors[draw(self, actor_count)].handle;
    fw_branch two[2] = {{fw_delay(seconds), FW_DISCARD}, {fw_delay(seconds), FW_DISCARD}};
    size_t winner = 0;
    if (what >= TIMEOUT && what <= AWAIT) two[0].task = cast();
    if (what == ALL) two[1].task = cast();
    if (what == TICK && !self->has_ticker) self->ticker = fw_ticker_make(seconds);
    self->has_ticker |= what == TICK;
    self->tests_left = number % 9;
    switch (what) {
    case SECONDS: fw_wait_seconds(seconds); return 0;
    case UNSCALED: fw_wait_seconds_unscaled(seconds); return 0;
    case TWEEN:
    case UNSCALED_TWEEN:
    case WRITTEN_TWEEN: move_prop(self, &props[number % PROPS], what); return 0;
    case CUT_TWEEN: return cut_a_tween_short(self, &props[number % PROPS], seconds);
    case FIXED_STEPS: take_steps(self, 1 + number % 4); return 0;
    case SAMPLED_TWEEN: follow_a_tween(self); return 0;
    case TICK: return fw_ticker_wait(&self->ticker);
    case TIMEOUT: return fw_timeout(seconds, two[0].task, FW_DISCARD, NULL);
    case RACE: fw_race(two, 2, &winner, NULL); return (int)winner;
    case ALL: return fw_all(two, 2, NULL);
    case AWAIT: return fw_try_await(two[0].task, FW_DISCARD, NULL);
    case JOIN:
        return other.id == fw_self().id
                   ? 0
                   : (int)fw_timeout(1, fw_join_task(other, 0), FW_DISCARD, NULL);
    case SEND: return fw_timeout(seconds, fw_channel_send_task(channel, &number), FW_DISCARD, NULL);
    case RECEIVE:
        fw_timeout(seconds, fw_channel_receive_task(channel), FW_OUT(number), NULL);
        return number;
    case LISTEN: return fw_timeout(seconds, fw_event_task(bell), FW_DISCARD, NULL);
    case YIELD: fw_yield(); return 0;
    case FRAMES: fw_wait_frames(number % 9); return 0;
    case NO_TIME: return fw_timeout(0, fw_delay(number % 2 ? 0 : seconds), FW_DISCARD, NULL);
    default: fw_wait_until(has_been_tested_enough, self); return 0;
    }
}

static FW_COROUTINE(resumes_later, (fw_handle, other), (fw_scope, scope), (double, seconds)) {
    fw_wait_seconds_unscaled(seconds);
    fw_resume(other);
    fw_scope_resume(scope);
}

static int act(actor *self, event what) {
    static const double scales[] = {0, 0.1, 0.5, 1, 1, 2, 3};
    fw_handle other = actors[draw(self, actor_count)].handle;
    // Now and then it is the scope around the whole troupe.
    fw_scope scope = scopes[draw(self, 8) == 0 ? 0 : 1 + draw(self, SCOPES - 1)];
    double seconds = draw_seconds(self);
    switch (what) {
    case FIRE: return (int)fw_event_fire(bell);
    case SPAWN: fw_spawn(cast()); return 0;
    case START: return fw_scope_start(scope, cast()).id != 0;
    case STOP: return fw_stop(other);
    case STUN: return fw_scope_pause_for(scope, seconds);
    case PAUSE_ITSELF:
    case PAUSE_A_WHILE:
        if (what == PAUSE_ITSELF) other = self->handle;
        fw_scope_start(scopes[0], resumes_later(other, FW_NO_SCOPE, seconds));
        return fw_pause(other);
    case SCOPE_PAUSE_A_WHILE:
        fw_scope_start(scopes[0], resumes_later(FW_NO_HANDLE, scope, seconds));
        return fw_scope_pause(scope);
    case SCALE: return fw_scope_set_time_scale(scope, scales[draw(self, COUNT_OF(scales))]);
    case SCOPE_STOP:
        if (draw(self, 4) == 0) fw_scope_stop(scope);
        return 0;
    case SCOPE_DESTROY:
        if (draw(self, 4) > 0) return 0;
        fw_scope_destroy(scope);
        // Its record is reused at once.
        return fw_scope_create(FW_ROOT_SCOPE).id != 0;
    case SKIP: ask_for_a_skip(self); return 0;
    default: return wait_for(self, what);
    }
}

static void record_cleanup(void *self) {
    record(self, CLEANUP, 0, 0);
}

static FW_COROUTINE(performs, (actor *, self)) {
    self->handle = fw_self();
    fw_defer(record_cleanup, self);
    for (int steps = 1 + draw(self, MOST_STEPS); steps > 0; steps--) {
        // A third of the time it is one of the plain timed waits.
        event what = (event)draw(self, draw(self, 3) == 0 ? TIMEOUT : with_frames ? EVENTS : YIELD);
        int number = act(self, what);
        // One that has destroyed its own scope would go on by the clocks outside.
        if (!fw_is_running(self->handle)) return;
        record(self, what, number, 0);
    }
}

static fw_task performer(actor *self) {
    return performs(self);
}

static void follow_skips(void *unused) {
    (void)unused;
    const fw_skip_info *skip = fw_latest_skip(runner);
    for (int i = 1; i < SCOPES; i++) {
        if (skip->scope.id != scopes[i].id) continue;
        if (skip->has_ended) {
            inner_skip_count--;
        } else {
            inner_skips[inner_skip_count++] = i;
        }
    }
}

fw_scope troupe_start(uint32_t seed, bool uses_frames, timed_log *log) {
    first_seed = seed;
    with_frames = uses_frames;
    written = log;
    written->count = 0;
    actor_count = inner_skip_count = 0;
    memset(props, 0, sizeof props);
    fw_loop_configure(runner, &(fw_loop_options){.fixed_seconds = seed % 3 ? 0.02 : 0.1});
    channel = fw_channel_create(sizeof(int), seed % 2);
    bell = fw_event_create();
    scopes[0] = fw_scope_create(FW_ROOT_SCOPE);
    for (int i = 1; i < SCOPES; i++) scopes[i] = fw_scope_create(scopes[i == 2 ? 1 : 0]);
    static const fw_extension_type type = {sizeof(fw_extension), .at[FW_AT_FOCUS] = follow_skips};
    fw_extension_obtain(runner, &type);
    for (int i = 0; i < FIRST_ACTORS; i++) fw_scope_start(scopes[i % SCOPES], cast());
    return scopes[0];
}

void troupe_finish(void) {
    for (int i = 0; i < PROPS; i++) {
        const prop *moved = &props[i];
        // A paused tween keeps the value of whichever frame came last.
        bool is_stale = moved->follows_frames || (moved->is_moving && fw_is_paused(moved->mover));
        written->entries[written->count++] =
            (log_entry){i, LAST_VALUE, moved->is_moving, 0, 0, comparable(moved, is_stale)};
    }
    // An actor's last step may be a spawn.
    int never_ran = 0;
    while (take_warning(FW_WARNING_NEVER_RAN)) never_ran++;
    written->entries[written->count++] = (log_entry){.event = NEVER_RAN, .number = never_ran};
    written = NULL;
    fw_scope_destroy(scopes[0]);
    fw_channel_destroy(channel);
    fw_event_destroy(bell);
}

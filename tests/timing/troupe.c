#include "troupe.h"

#include "harness.h"
#include "validate.h"

enum { MOST_ACTORS = 40, MOST_STEPS = 12, SCOPES = 4, FIRST_ACTORS = 5, NO_SKIP = 0 };

// clang-format off
typedef enum event {
    SECONDS, UNSCALED, TWEEN, UNSCALED_TWEEN, SAMPLED_TWEEN, TICK, TIMEOUT, RACE, ALL, AWAIT, JOIN,
    SEND, RECEIVE, LISTEN, FIRE, SPAWN, START, STOP, PAUSE_A_WHILE, SCOPE_PAUSE_A_WHILE, SCALE,
    SCOPE_STOP, SCOPE_DESTROY,
    // Only with frames.
    YIELD, FRAMES, NO_TIME, UNTIL, SKIP,
    EVENTS, CLEANUP, LAST_VALUE,
} event;
// clang-format on

typedef struct actor {
    uint64_t random;
    fw_handle handle;
    double value;
    fw_ticker ticker;
    int tests_left;
    bool has_ticker;
} actor;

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
    if (!written || !CHECK(written->count < MOST_ENTRIES)) return;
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

static fw_step sample_to_the_end(void *tween) {
    double value;
    return fw_tween_sample(tween, &value) ? FW_STEP_DONE : fw_step_tween(tween);
}

static void follow_a_tween(actor *self) {
    fw_tween tween = fw_tween_make(0, 1, draw_seconds(self), FW_EASE_LINEAR);
    fw_await(fw_task_step(sample_to_the_end, &tween, sizeof tween));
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
    case TWEEN: fw_tween_double(&self->value, number, seconds, FW_EASE_IN_OUT_QUAD); return 0;
    case UNSCALED_TWEEN:
        fw_tween_double_unscaled(&self->value, number, seconds, FW_EASE_LINEAR);
        return 0;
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
    case PAUSE_A_WHILE:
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
    record(self, CLEANUP, 0, ((actor *)self)->value);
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
        record(self, what, number, self->value);
    }
}

static fw_task performer(actor *self) {
    return performs(self);
}

static void follow_skips(void *unused, const fw_skip_info *skip) {
    (void)unused;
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
    channel = fw_channel_create(sizeof(int), seed % 2);
    bell = fw_event_create();
    scopes[0] = fw_scope_create(FW_ROOT_SCOPE);
    for (int i = 1; i < SCOPES; i++) scopes[i] = fw_scope_create(scopes[i == 2 ? 1 : 0]);
    fw_add_skip_hook(runner, follow_skips, NULL);
    for (int i = 0; i < FIRST_ACTORS; i++) fw_scope_start(scopes[i % SCOPES], cast());
    return scopes[0];
}

void troupe_finish(void) {
    for (int i = 0; i < actor_count; i++) {
        // A tween that is paused by its handle keeps the value of whichever frame came last.
        bool is_moving = fw_is_running(actors[i].handle);
        bool is_stale = is_moving && fw_is_paused(actors[i].handle);
        written->entries[written->count++] =
            (log_entry){i, LAST_VALUE, is_moving, 0, 0, is_stale ? 0 : actors[i].value};
    }
    written = NULL;
    fw_scope_destroy(scopes[0]);
    fw_channel_destroy(channel);
    fw_event_destroy(bell);
}

// Random scripts, whose every timer and effect is a part. Each is played unbroken, and then again
// with a save, a new runner and a load after every update. Both must do the same things at the same
// times. Durations are often equal, so that there are many ties. $FW_SAVE_CASES sets how many.
#include "saving.h"

#include <math.h>
#include <stdio.h>

enum {
    MAX_NODES = 200,
    MAX_ITEMS = 3,
    SCOPES = 3,
    VALUES = 2,
    MAX_EVENTS = 4000,
    MAX_FRAMES = 3000
};

typedef enum node_kind {
    EFFECT,
    DELAY,
    UNSCALED_DELAY,
    FRAMES,
    TWEEN,
    SEQUENCE, ///< This and those below have items.
    LOOP,
    RESUMABLE_LOOP,
    ALL,
    RACE,
    TIMEOUT,
    SPAWN,
    HELD, ///< Its item is paused within a frame, and resumed within one or at the end of one.
    IN_SCOPE,
    KINDS,
} node_kind;

typedef struct node {
    node_kind kind;
    char name[8];
    double seconds;
    unsigned number;
    bool is_held; ///< It is inside a HELD.
    size_t count;
    const struct node *items[MAX_ITEMS];
} node;

typedef struct event {
    const node *source;
    int outcome;
    double time;
} event;

/// The game's own state, which a real game would save beside the progress.
typedef struct game_state {
    double values[VALUES + MAX_NODES]; ///< Those that are shared, and one for each held tween.
    unsigned rounds[MAX_NODES];
    double scales[SCOPES];
    bool scope_is_paused[SCOPES], script_is_paused, is_over;
    double time_of_load;
    int frames;
    double value_sum; ///< Over all frames, so that a tween's whole curve counts.
    size_t event_count;
    event events[MAX_EVENTS];
} game_state;

static node nodes[MAX_NODES];
static size_t node_count;
static game_state game, unbroken;
static fw_scope scopes[SCOPES], held_scopes[MAX_NODES];
static fw_handle script, guests[MAX_NODES]; ///< A guest is started in a scope, and has no owner.

static const node *make_node(uint64_t *random, int depth, bool is_round, bool is_held) {
    node *made = &nodes[node_count++];
    bool is_leaf = depth == 0 || random_below(random, 8) == 0;
    unsigned kind = is_leaf ? random_below(random, SEQUENCE)
                            : SEQUENCE + random_below(random, KINDS - SEQUENCE);
    if (is_held && kind == IN_SCOPE) kind = SEQUENCE;
    *made = (node){.kind = (node_kind)kind, .number = random_below(random, 6), .is_held = is_held};
    made->seconds = is_round ? random_below(random, 5) * 0.25 : random_below(random, 997) / 991.0;
    snprintf(made->name, sizeof made->name, "%d", (int)(made - nodes));
    if (is_leaf) return made;
    made->count = kind == SEQUENCE || kind == ALL || kind == RACE ? MAX_ITEMS
                  : kind == SPAWN                                 ? 2
                                                                  : 1;
    for (size_t i = 0; i < made->count; i++)
        made->items[i] = make_node(random, depth - 1, is_round, is_held || kind == HELD);
    return made;
}

// Playing a script

static FW_COROUTINE(happens, (const node *, source), (int, outcome)) {
    fw_scope_info root;
    fw_inspect_scope(runner, FW_ROOT_SCOPE, &root);
    if (!CHECK(game.event_count < MAX_EVENTS)) return;
    game.events[game.event_count++] = (event){source, outcome, game.time_of_load + root.time};
}

static fw_task plays(const node *self);

static FW_COROUTINE(plays_a_round, (const node *, self)) {
    fw_await(plays(self->items[0]));
    game.rounds[self - nodes]++;
}

static void play_together(const node *self) {
    fw_task items[MAX_ITEMS];
    for (size_t i = 0; i < self->count; i++) items[i] = plays(self->items[i]);
    int outcome = 0;
    if (self->kind == ALL) {
        fw_await(fw_all_task(items, self->count));
    } else if (self->kind == RACE) {
        outcome = FW_ONCE(int, "race", fw_race_task(items, self->count));
    } else {
        fw_error error = {0};
        fw_try_await(FW_ONCE_TASK("limit", fw_timeout_task(2 * self->seconds, items)), FW_DISCARD,
                     &error);
        if (error.code && error.code != FW_ERROR_TIMEOUT) fw_pass_on(FW_FAILED, &error);
        outcome = error.code;
    }
    fw_once("outcome", happens(self, outcome));
}

static void stop_guest(void *guest) {
    fw_stop(*(fw_handle *)guest);
}

/// A paused script cannot start its guests again after a load, so its pauses must hold them too.
static fw_scope inner_scope(void) {
    return scopes[fw_scope_current().id == scopes[0].id ? 1 : 2];
}

static void destroy_scope(void *scope) {
    fw_scope_destroy(*(fw_scope *)scope);
}

/// A pause is the game's state, so the script sets it again after a load, outside any part.
static void play_held(const node *self) {
    fw_scope *scope = &held_scopes[self - nodes];
    *scope = fw_scope_create(fw_scope_current());
    fw_defer(destroy_scope, scope);
    fw_handle held = guests[self - nodes] = fw_scope_start(*scope, plays(self->items[0]));
    fw_once("before", fw_delay(0.0625 + self->seconds / 2));
    fw_scope_pause(*scope);
    fw_once("pause", self->number % 2 ? fw_frames_task(self->number) : fw_delay(0.3));
    fw_scope_resume(*scope);
    fw_wait_for(held);
}

static FW_COROUTINE(plays_items, (const node *, self)) {
    const node *first = self->items[0];
    switch (self->kind) {
    case SEQUENCE:
        for (size_t i = 0; i < self->count; i++) fw_await(plays(self->items[i]));
        break;
    case LOOP:
        for (char round[] = "0"; round[0] < '2'; round[0]++) fw_once(round, plays(first));
        break;
    case RESUMABLE_LOOP:
        while (game.rounds[self - nodes] < 2) fw_resumable("round", plays_a_round(self));
        game.rounds[self - nodes] = 0;
        break;
    case SPAWN: {
        fw_handle spawned = fw_spawn(plays(first));
        fw_await(plays(self->items[1]));
        if (self->number % 2) fw_wait_for(spawned);
        fw_stop(spawned);
        break;
    }
    case HELD: play_held(self); break;
    case IN_SCOPE: {
        fw_handle *guest = &guests[self - nodes];
        *guest = fw_scope_start(inner_scope(), plays(first));
        fw_defer(stop_guest, guest);
        fw_wait_for(*guest);
        break;
    }
    default: play_together(self);
    }
}

/// A tween that is paused before it has caught up would take a shared value from a newer one.
static double *value_of(const node *self) {
    return &game.values[self->is_held ? VALUES + (size_t)(self - nodes) : self->number % VALUES];
}

static fw_task work_of(const node *self) {
    switch (self->kind) {
    case EFFECT: return happens(self, 0);
    case DELAY: return fw_delay(self->seconds);
    case UNSCALED_DELAY: return fw_delay_unscaled(self->seconds);
    case FRAMES: return fw_frames_task(self->number);
    case TWEEN:
        return fw_tween_double_task(value_of(self), (double)(self - nodes), self->seconds,
                                    (fw_easing)(self->number * 5));
    default: return plays_items(self);
    }
}

static FW_COROUTINE(plays, (const node *, self)) {
    fw_once(self->name, work_of(self));
}

static FW_COROUTINE(whole_script) {
    fw_await(plays(nodes));
    fw_once("end", happens(nodes, 1));
    game.is_over = true;
}

// The host

static void apply_settings(void) {
    for (int i = 0; i < SCOPES; i++) {
        fw_scope_set_time_scale(scopes[i], game.scales[i]);
        (game.scope_is_paused[i] ? fw_scope_pause : fw_scope_resume)(scopes[i]);
    }
    handle_action *set = game.script_is_paused ? fw_pause : fw_resume;
    set(script);
    for (size_t i = 0; i < node_count; i++) set(guests[i]);
    fw_runner_flush(runner);
}

static void start_script(void) {
    for (int i = 0; i < SCOPES; i++) scopes[i] = fw_scope_create(i ? scopes[i - 1] : FW_ROOT_SCOPE);
    script = fw_scope_start(scopes[0], whole_script());
    fw_progress_attach(progress, script);
    memset(guests, 0, sizeof guests);
    apply_settings();
}

static void change_settings(uint64_t *random) {
    unsigned change = random_below(random, 16), scope = random_below(random, SCOPES);
    if (change < 2) game.scales[scope] = 0.5 * (1 + random_below(random, 4));
    if (change == 2) game.scope_is_paused[scope] = true;
    if (change == 3) game.script_is_paused = true;
    if (change >= 4 && change < 10) game.scope_is_paused[scope] = false;
    if (change >= 10) game.script_is_paused = false;
}

static void play_game(uint64_t random, bool is_round, bool reloads) {
    memset(&game, 0, offsetof(game_state, events));
    for (int i = 0; i < SCOPES; i++) game.scales[i] = 1;
    new_game();
    start_script();
    for (double time = 0; !game.is_over && CHECK(game.frames < MAX_FRAMES); game.frames++) {
        change_settings(&random);
        apply_settings();
        double dt = is_round ? 0.125 * (1 + random_below(&random, 3))
                             : (1 + random_below(&random, 97)) / 283.0;
        update_by(1, dt);
        time += dt;
        for (size_t i = 0; i < VALUES + node_count; i++) game.value_sum += game.values[i];
        if (!reloads || game.is_over) continue;
        restart();
        game.time_of_load = time;
        start_script();
    }
}

static bool games_agree(void) {
    bool agree = CHECK_INT(game.event_count, unbroken.event_count);
    for (size_t i = 0; i < game.event_count && agree; i++) {
        const event *got = &game.events[i], *wanted = &unbroken.events[i];
        agree = CHECK_TEXT(got->source->name, wanted->source->name) &&
                CHECK_INT(got->outcome, wanted->outcome) &&
                CHECK_NEAR(got->time, wanted->time, 1e-9);
    }
    return agree && CHECK_INT(game.frames, unbroken.frames) &&
           CHECK_NEAR(game.value_sum, unbroken.value_sum, 1e-6);
}

TEST(a_random_script_that_is_reloaded_after_every_update_plays_as_an_unbroken_one) {
    size_t events = 0;
    unsigned cases = case_count(100);
    for (unsigned seed = 1, failures = 0; seed <= cases && failures < 5; seed++) {
        set_context("seed %u", seed);
        uint64_t random = seed;
        bool is_round = seed % 3 != 0;
        node_count = 0;
        make_node(&random, 4, is_round, false);
        play_game(random, is_round, false);
        unbroken = game;
        play_game(random, is_round, true);
        failures += !games_agree();
        events += game.event_count;
    }
    CHECK(events > (size_t)3 * cases);
    end_game();
}

#include "program.h"

#define OPERATION_WEIGHT(name, weight) weight,
#define OPERATION_NAME(name, weight) #name,

static const int usual_weights[] = {OPERATIONS(OPERATION_WEIGHT)};
static const char *const names[] = {OPERATIONS(OPERATION_NAME)};

static uint64_t state;
static int weights[OPERATION_COUNT];

const char *operation_name(operation_code code) {
    return names[code];
}

/// From 0 to `bound` - 1, the same on every platform.
static int draw(int bound) {
    state = state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (int)((state >> 33) % (uint64_t)bound);
}

/// Each program drops some operations and favours others. An even mix would hardly ever put three
/// waiters on one channel, say.
static void choose_weights(bool generators) {
    static const int factors[] = {0, 0, 1, 1, 1, 1, 2, 6};
    for (int code = 0; code < OPERATION_COUNT; code++) {
        bool is_vital = code == START || code == UPDATE;
        weights[code] = usual_weights[code] * (is_vital ? 2 : factors[draw(8)]);
    }
    if (generators) weights[DEFER_ON] = weights[COMPLETE] = weights[FUTURE] = 0;
}

static bool suits_callback(operation_code code) {
    return code < SPAWN;
}

static bool suits_body(operation_code code) {
    return code < UPDATE;
}

static bool suits_host(operation_code code) {
    return code < SPAWN || code >= UPDATE;
}

static bool suits_host_in_c(operation_code code) {
    return suits_host(code) || code == SPAWN || code == FORK;
}

static operation draw_operation(bool (*suits)(operation_code code)) {
    int total = 0;
    for (int code = 0; code < OPERATION_COUNT; code++) total += suits(code) ? weights[code] : 0;
    operation drawn = {NOTHING, 0, 0};
    for (int left = draw(total); left >= 0; left -= suits(drawn.code) ? weights[drawn.code] : 0) {
        drawn.code++;
    }
    drawn.a = draw(OPERANDS);
    drawn.b = draw(OPERANDS);
    return drawn;
}

static operation draw_meddling(int percent) {
    return draw(100) < percent ? draw_operation(suits_callback) : (operation){NOTHING, 0, 0};
}

static script draw_script(bool generators, int meddling) {
    script drawn = {.stackless = generators || draw(3) == 0};
    drawn.length = draw(LONGEST_SCRIPT + 1);
    for (int i = 0; i < drawn.length; i++) {
        drawn.body[i] = draw_operation(suits_body);
    }
    drawn.cleanups = draw(generators ? 2 : 3);
    drawn.in_cleanup = draw_meddling(2 * meddling);
    drawn.in_predicate = draw_meddling(2 * meddling);
    drawn.on_started = draw_meddling(meddling / 2);
    drawn.on_finished = draw_meddling(meddling);
    drawn.on_report = draw_meddling(meddling);
    return drawn;
}

/// Custom frames and task forms are known by their handles, which only the hooks can tell.
static void draw_frames(script *to, int meddling) {
    to->has_drop = draw(2) == 0;
    to->has_custom_frame = draw(4) == 0;
    to->in_get = draw_meddling(meddling);
    to->in_destroy = draw_meddling(2 * meddling);
    // What matters most is that they stop their receiver, which is mostly the parent.
    if (draw(4) == 0) *(draw(3) == 0 ? &to->in_get : &to->in_destroy) = (operation){STOP, 1, 0};
}

static void draw_branch_kinds(program *made) {
    static const operation_code kinds[] = {RECEIVE, RECEIVE, RECEIVE, SEND,  SEND,  SEND, ACQUIRE,
                                           JOIN,    EVENT,   SECONDS, ALL,   RACE,  RACE, TIMEOUT,
                                           TIMEOUT, SECONDS, TWEEN,   TWEEN, FUTURE};
    int count = (int)(sizeof kinds / sizeof *kinds) - made->generators;
    int percent = made->hooks_lifetimes ? 30 * draw(4) : 0;
    for (int i = 0; i < OPERANDS / SCRIPTS; i++) {
        if (draw(100) < percent) made->branch_kinds[i] = kinds[draw(count)];
    }
}

program make_program(uint32_t seed) {
    // Neighbouring seeds would otherwise begin alike.
    state = seed * UINT64_C(0x9E3779B97F4A7C15);
    state ^= state >> 31;
    program made = {.seed = seed, .generators = seed % 2 == 1};
    made.hooks_lifetimes = made.generators || seed % 6 != 0;
    made.hooks_resumes = seed % 10 < 2;
    choose_weights(made.generators);
    int meddling = draw(51);
    draw_branch_kinds(&made);
    for (int i = 0; i < SCRIPTS; i++) {
        made.scripts[i] = draw_script(made.generators, meddling);
        if (made.hooks_lifetimes && !made.generators) draw_frames(&made.scripts[i], meddling);
    }
    for (int i = 0; i < HOST_LENGTH; i++) {
        made.host[i] = draw_operation(made.generators ? suits_host : suits_host_in_c);
        if (i < 4) made.host[i].code = i % 2 ? START : START_IN;
    }
    made.before_update = draw_meddling(made.generators ? 0 : meddling);
    return made;
}

static void print_operation(const char *before, operation shown, FILE *to) {
    fprintf(to, "%s[\"%s\",%d,%d]", before, names[shown.code], shown.a, shown.b);
}

static void print_operations(const char *field, const operation *list, int count, FILE *to) {
    fprintf(to, "\"%s\":[", field);
    for (int i = 0; i < count; i++) print_operation(i ? "," : "", list[i], to);
    fputs("]", to);
}

static void print_script(const script *shown, FILE *to) {
    fprintf(to, "{\"stackless\":%d,\"cleanups\":%d,", shown->stackless, shown->cleanups);
    print_operations("body", shown->body, shown->length, to);
    print_operation(",\"inCleanup\":", shown->in_cleanup, to);
    print_operation(",\"inPredicate\":", shown->in_predicate, to);
    print_operation(",\"onStarted\":", shown->on_started, to);
    print_operation(",\"onFinished\":", shown->on_finished, to);
    print_operation(",\"onReport\":", shown->on_report, to);
    fputs("}", to);
}

void print_program(const program *source, FILE *to) {
    fprintf(to, "\"seed\":%u,\"scripts\":[", (unsigned)source->seed);
    for (int i = 0; i < SCRIPTS; i++) {
        fputs(i ? "," : "", to);
        print_script(&source->scripts[i], to);
    }
    fputs("],\"branchKinds\":[", to);
    for (int i = 0; i < OPERANDS / SCRIPTS; i++) {
        fprintf(to, "%s\"%s\"", i ? "," : "", names[source->branch_kinds[i]]);
    }
    fputs("],", to);
    print_operations("host", source->host, HOST_LENGTH, to);
    print_operation(",\"beforeUpdate\":", source->before_update, to);
}

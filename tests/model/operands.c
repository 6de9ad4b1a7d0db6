#include "operands.h"

/// A target operand, modulo TARGET_KINDS. The other values pick from all actors.
enum { ITSELF, ITS_PARENT, NEWEST, ITS_CHILD, TARGET_KINDS = 8, MOST_CLEANUPS = 30 };

static int pick_target(int self, int operand) {
    int kind = operand % TARGET_KINDS;
    int target = kind == NEWEST ? actor_count - 1 : operand / TARGET_KINDS * actor_count / 30;
    if (self != NOBODY && kind == ITSELF) target = self;
    if (self != NOBODY && kind == ITS_PARENT) target = actors[self].parent;
    if (self != NOBODY && kind >= ITS_CHILD && kind < 5) target = actors[self].child;
    return target != NOBODY && actors[target].started ? target : NOBODY;
}

static int cast(int self, int script_operand) {
    if (actor_count == MOST_ACTORS) return NOBODY;
    actors[actor_count] = (actor){
        .script = &playing->scripts[script_operand % SCRIPTS], .parent = NOBODY, .child = NOBODY};
    if (self != NOBODY) actors[self].child = actor_count;
    return actor_count++;
}

static bool starts_actors(operation_code code) {
    return code == START || code == START_IN || code == SPAWN || code == FORK ||
           (code >= AWAIT && code <= RACE);
}

bool has_targets(operation_code code) {
    return (code >= STOP && code <= DEFER_ON) || code == PROBE ||
           (code >= WAIT_FOR && code <= JOIN_ANY);
}

static request settle_at(int self, operation drawn, int depth);

/// Casts a script, or a task form whose operands follow from this one. JavaScript remembers
/// outcomes that C has dropped, so there a join must be the first thing started, on a running
/// target.
static int cast_branch(int self, int operand, int depth, bool is_first) {
    int branch = cast(self, operand);
    operation_code code = playing->branch_kinds[operand / SCRIPTS];
    if (branch == NOBODY || (is_combinator(code) && depth == DEEPEST_COMBINATOR)) return branch;
    operation drawn = {code, (operand * 77 + branch * 31) % OPERANDS,
                       (operand * 53 + branch * 17) % OPERANDS};
    request form = settle_at(self, drawn, depth + 1);
    if (!makes_sense(self, form)) return branch;
    bool is_sure = depth == 1 && is_first && on->is_running(form.actor);
    if (code != JOIN || is_sure || !playing->generators) actors[branch].form = form;
    return branch;
}

static int choose(int self, operation_code code, int operand, int depth, bool is_first) {
    if (is_combinator(code)) return cast_branch(self, operand, depth, is_first);
    if (starts_actors(code)) return cast(self, operand);
    return has_targets(code) ? pick_target(self, operand) : 0;
}

static void move_a_delay_inside(request race) {
    if (race.actor == NOBODY || race.other == NOBODY) return;
    request *form = &actors[race.other].form;
    if (form->code != SECONDS || form->amount == 0) form = &actors[race.actor].form;
    if (form->code == SECONDS && form->amount > 0) form->early = true;
}

static request settle_at(int self, operation drawn, int depth) {
    request settled = {.code = drawn.code, .actor = choose(self, drawn.code, drawn.a, depth, true)};
    switch (drawn.code) {
    case START:
    case SPAWN:
    case FORK: settled.early = drawn.b % 4 == 0; break;
    case START_IN: settled.place = drawn.b % scope_count; break;
    case SCOPE_SCALE:
    case SCOPE_PAUSE_FOR:
        settled.amount = (const double[]){0, 0.5, 1, 2}[drawn.b % 4];
        if (drawn.code == SCOPE_PAUSE_FOR) settled.amount /= 4; // fall through
    case SCOPE_CREATE:
    case SCOPE_STOP:
    case SCOPE_DESTROY:
    case SCOPE_PAUSE:
    case SCOPE_RESUME:
        settled.place = drawn.a % 12 ? 1 + drawn.b / 4 % (scope_count - 1) : 0;
        break;
    case TRY_SEND:
    case SEND: settled.number = ++item_count; // fall through
    case TRY_RECEIVE:
    case RECEIVE:
    case CLOSE: settled.place = drawn.a % CHANNELS; break;
    case FRAMES:
    case UNTIL: settled.number = drawn.a % 4; break;
    case SECONDS:
    case UNSCALED:
    case UPDATE: settled.amount = drawn.a % 5 / 8.0; break;
    case SET:
    case TWEEN:
        // Powers of two keep the sums exact, however a compiler fuses them.
        settled.amount = (const double[]){0, 0.125, 0.25, 0.5, 0.5, 1}[drawn.a % 6];
        settled.place = drawn.b % VALUES;
        settled.number = drawn.b;
        break;
    case TIMEOUT: settled.amount = (1 + drawn.b % 5) / 8.0; break;
    case TICK: settled.amount = (1 + drawn.a % 3) / 8.0; break;
    case COMPLETE:
        settled.number = ++item_count;
        settled.early = drawn.a % 3 == 0;
        break;
    case PARK: settled.early = drawn.a % 4 == 0 && !playing->generators; break;
    case JOIN: settled.early = depth > 1 && (playing->generators || drawn.b % 3 == 0); break;
    case JOIN_ANY:
    case ALL:
    case RACE: settled.other = choose(self, drawn.code, drawn.b, depth, false); break;
    case FAIL: settled.number = 200 + self; break;
    default: break;
    }
    if (drawn.code == RACE && drawn.b % 4 != 0) move_a_delay_inside(settled);
    return settled;
}

request settle_operands(int self, operation drawn) {
    return settle_at(self, drawn, 1);
}

bool makes_sense(int self, request settled) {
    if (settled.code == NOTHING || settled.actor == NOBODY || settled.other == NOBODY) return false;
    if (settled.code == SCOPE_CREATE) return scope_count < MOST_SCOPES;
    // A form's result is not an int, and it runs no script that could own a cleanup.
    bool needs_a_script =
        settled.code == DEFER_ON || settled.code == JOIN || settled.code == JOIN_ANY;
    if (needs_a_script && is_form(settled.actor)) return false;
    if (settled.code == JOIN_ANY && is_form(settled.other)) return false;
    if (settled.code == DEFER_ON) return actors[settled.actor].cleanups_added < MOST_CLEANUPS;
    if (settled.code == WAIT_FOR || settled.code == JOIN) return settled.actor != self;
    if (settled.code != JOIN_ANY) return true;
    if (settled.actor == self || settled.other == self) return false;
    // JavaScript remembers outcomes that C has dropped, and so ranks ended coroutines differently.
    return !playing->generators || (on->is_running(settled.actor) && on->is_running(settled.other));
}

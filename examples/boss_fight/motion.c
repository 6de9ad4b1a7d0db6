// Places as a function of time, so that a frame can be drawn at any moment between two fixed steps.
#include "game.h"

double time_in(fw_scope scope) {
    fw_scope_info clock = {0};
    fw_inspect_scope(world.runner, scope, &clock);
    return clock.time;
}

motion motion_make(fw_scope scope, point from, point to, double seconds, fw_easing easing) {
    return (motion){from, to, time_in(scope), seconds, easing, scope};
}

point where(const motion *path) {
    fw_scope_info clock;
    if (!fw_inspect_scope(world.runner, path->scope, &clock)) return path->to;
    float share = (float)fw_ease(path->easing, (clock.time - path->began) / path->seconds);
    return (point){path->from.x + (path->to.x - path->from.x) * share,
                   path->from.y + (path->to.y - path->from.y) * share};
}

static FW_COROUTINE(set_out, (motion *, path), (point, to), (double, seconds),
                    (fw_easing, easing)) {
    *path = motion_make(fw_scope_current(), where(path), to, seconds, easing);
}

// The path is saved with the rest of the game, so after a load only the wait is left.
static FW_COROUTINE(travel, (motion *, path), (point, to), (double, seconds), (fw_easing, easing)) {
    fw_once("set out", set_out(path, to, seconds, easing));
    fw_once("arrive", fw_delay(seconds));
}

void move(const char *name, motion *path, point to, double seconds, fw_easing easing) {
    fw_once(name, travel(path, to, seconds, easing));
}

void step_to(motion *path, point to) {
    *path = motion_make(fw_scope_current(), where(path), to, fw_fixed_seconds(), FW_EASE_LINEAR);
}

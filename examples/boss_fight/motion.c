// Places as a function of time, so that a frame can be drawn at any moment between two fixed steps.
#include "game.h"

motion motion_make(fw_scope scope, point from, point to, double seconds, fw_easing easing) {
    fw_scope_info clock = {0};
    fw_inspect_scope(world.runner, scope, &clock);
    return (motion){from, to, clock.time, seconds, easing, scope};
}

point where(const motion *path) {
    fw_scope_info clock;
    if (!fw_inspect_scope(world.runner, path->scope, &clock)) return path->to;
    float share = (float)fw_ease(path->easing, (clock.time - path->began) / path->seconds);
    return (point){path->from.x + (path->to.x - path->from.x) * share,
                   path->from.y + (path->to.y - path->from.y) * share};
}

void move(motion *path, point to, double seconds, fw_easing easing) {
    *path = motion_make(fw_scope_current(), where(path), to, seconds, easing);
    fw_wait_seconds(seconds);
}

void step_to(motion *path, point to) {
    *path = motion_make(fw_scope_current(), where(path), to, fw_fixed_seconds(), FW_EASE_LINEAR);
}

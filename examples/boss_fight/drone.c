// Drones: entities on the heap, each with a scope of its own, that destroy themselves.
#include "game.h"

#include <math.h>
#include <stdlib.h>

static void free_drone(void *self) {
    drone **link = &world.drones;
    while (*link != self) link = &(*link)->next;
    *link = (*link)->next;
    fw_event_destroy(((drone *)self)->shot);
    free(self);
}

static FW_COROUTINE(chase, (drone *, self)) {
    for (;;) {
        fw_wait_phase(FW_PHASE_FIXED);
        float reach = 110 * (float)fw_delta_time();
        point at = where(&self->path);
        float angle = angle_to_player(at);
        point to = {at.x + cosf(angle) * reach, at.y + sinf(angle) * reach};
        step_to(&self->path, to);
    }
}

static FW_COROUTINE(drone_brain, (drone *, self), (double, fuse)) {
    fw_spawn(chase(self));
    bool fuse_burnt = fw_timeout(fuse, fw_event_task(self->shot), FW_DISCARD, NULL) == FW_TIMEOUT;
    for (int i = 0; fuse_burnt && i < 16; i++) {
        // The blast must outlast the drone, so it goes into the scope around the drone's.
        bullet_fire(world.enemies, BULLET_AIMED, where(&self->path), (float)i * PI / 8, 160);
    }
    // This stops `chase`, then this coroutine, whose cleanup frees `self`.
    fw_scope_destroy(self->scope);
}

void drone_launch(point at, double fuse) {
    drone *self = malloc(sizeof *self);
    if (!self) return;
    *self = (drone){.scope = fw_scope_create(world.enemies),
                    .path.to = at,
                    .bursts_at = time_in(world.enemies) + fuse,
                    .shot = fw_event_create(),
                    .next = world.drones};
    world.drones = self;
    // Added from outside, since the level may be unloaded before the brain has ever run.
    fw_handle brain = fw_scope_start(self->scope, drone_brain(self, fuse));
    if (self->shot && fw_defer_on(brain, free_drone, self)) return;
    fw_scope_destroy(self->scope);
    free_drone(self);
}

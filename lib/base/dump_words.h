/// The words of a dump, as printf formats. Every runner points to them, so that the gdb script can
/// read them from any program or core file, even if the program never calls `fw_dump`.
#ifndef FW_DUMP_WORDS_H
#define FW_DUMP_WORDS_H

#include <inttypes.h>

static const struct fw_dump_words {
    const char *heading, *id, *depth, *deadlock, *needs;
    const char *root, *scope, *time_scale, *paused, *paused_for, *paused_by;
    const char *first_turn, *next_frame, *running, *woken, *age, *place;
    const char *returned, *failed, *stopped, *not_joined, *cleaning_up;
} dump_words = {
    .heading = "update %" PRIu64 ", %g s, %zu running\n",
    .id = " #%" PRIu32 ".%" PRIu32,
    .depth = "[depth %zu] ",
    .deadlock = "deadlock: ",
    .needs = " -> ",
    .root = "root scope",
    .scope = "scope",
    .time_scale = ", time scale %g",
    .paused = ", paused",
    .paused_for = ", paused for %g s more",
    .paused_by = ", paused by ",
    .first_turn = "its first turn",
    .next_frame = "next frame",
    .running = "running",
    .woken = ", woken",
    .age = ", for %g s (%" PRIu64 " update%s)",
    .place = ", at ",
    .returned = "returned",
    .failed = "failed",
    .stopped = "stopped",
    .not_joined = ", not yet joined",
    .cleaning_up = ", cleaning up",
};

#endif

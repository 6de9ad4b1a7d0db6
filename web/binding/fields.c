// Read-only views for JavaScript. Each order of fields is repeated where it is read.
#include "binding.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_FIELDS = 20 };

const double *fwjs_publish(const double *fields, size_t size) {
    static double published[MAX_FIELDS];
    return memcpy(published, fields, size);
}

/// How the coroutine has ended, from the moment that it begins to.
EXPORT fw_status fwjs_status(fw_handle handle) {
    const fw_frame *frame = fw_frame_of(handle);
    return frame ? fw_frame_status(frame) : FW_STOPPED;
}

EXPORT const double *fwjs_error_fields(const fw_error *error) {
    return FIELDS(error->code, error->line, POINTER_FIELD(error->file), ID_FIELDS(error->origin),
                  POINTER_FIELD(error->message), POINTER_FIELD(error->chain));
}

EXPORT const double *fwjs_runner_fields(void) {
    fw_runner_info info = fw_inspect_runner(fw_runner_active());
    return FIELDS(info.slots, info.capacity, info.running, info.first_free);
}

EXPORT const double *fwjs_slot_fields(uint32_t index) {
    const fw_runner *runner = fw_runner_active();
    fw_slot_info slot = {0};
    fw_inspect_slot(runner, index, &slot);
    fw_inspect_wait(runner, slot.handle, fwjs_text(), TEXT_SIZE);
    fw_scope scope = fw_inspect_scope_of(runner, slot.handle);
    fw_wait_info wait = fw_inspect_waiting(runner, slot.handle);
    int status = slot.handle.id ? (int)slot.status : -1;
    return FIELDS(slot.generation, slot.state, POINTER_FIELD(slot.name),
                  POINTER_FIELD(slot.frame_type), status, POINTER_FIELD(fwjs_text()),
                  ID_FIELDS(slot.parent), ID_FIELDS(slot.owner), ID_FIELDS(slot.awaiting),
                  ID_FIELDS(scope), slot.resumes, slot.stack_size, slot.stack_used, slot.next_free,
                  POINTER_FIELD(wait.file), wait.line);
}

typedef struct dump_text {
    char *start; ///< NULL once there has been no memory.
    size_t length, capacity;
} dump_text;

static void add_to_dump(void *user, const char *text, size_t length) {
    dump_text *dump = user;
    if (dump->start && dump->length + length >= dump->capacity) {
        dump->capacity = 2 * (dump->length + length) + 1;
        // Nothing else in the package's main entry needs `realloc`, which is large.
        char *larger = malloc(dump->capacity);
        if (larger) memcpy(larger, dump->start, dump->length);
        free(dump->start);
        dump->start = larger;
    }
    if (!dump->start) return;
    memcpy(dump->start + dump->length, text, length);
    dump->length += length;
    dump->start[dump->length] = '\0';
}

/// Returns a string for `free`, or NULL.
EXPORT char *fwjs_dump(void) {
    dump_text dump = {malloc(1), 0, 1};
    fw_dump_to(fw_runner_active(), add_to_dump, &dump);
    return dump.start;
}

/// Returns NULL for a stale scope.
EXPORT const double *fwjs_scope_fields(fw_scope scope) {
    fw_scope_info info;
    if (!fw_inspect_scope(fw_runner_active(), scope, &info)) return NULL;
    return FIELDS(info.time, info.delta_time, info.time_scale, info.paused, info.paused_for);
}

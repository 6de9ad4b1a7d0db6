/// The dump: a line for the runner, one for each scope and coroutine, and one for each deadlock.
/// Its length and its time are in proportion to their number, however deeply they nest. The gdb
/// script writes the same text, and a test compares the two.
#include "../../base/text.h"
#include "../time/scope_table.h"

#include <framewise/standard/dump.h>

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>

/// Beyond this a line gives its depth as a number, or a deep tree would be mostly spaces.
enum { DEEPEST_INDENT = 20 };

typedef struct dumper {
    const fw_runner *runner;
    fw_text_writer *write;
    void *user;
    fw_handle *pausers; ///< By slot, what `fw_inspect_pauser` would take longer to say.
} dumper;

// Text

/// Only for our own words and for numbers, which are short.
FW_PRINTF_(2) static void say(const dumper *self, const char *format, ...) {
    char text[128];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    self->write(self->user, text, strlen(text));
}

/// A program's text, in which nothing can break the line or command a terminal.
static void say_text(const dumper *self, const char *text) {
    while (*text) {
        size_t plain = 0;
        while (!control_length(text + plain)) plain++;
        if (plain > 0) self->write(self->user, text, plain);
        text += plain;
        if (!*text) return;
        text += control_length(text);
        say(self, "\\x%02x", (unsigned char)text[-1]);
    }
}

static void say_id(const dumper *self, uint64_t id) {
    say(self, " #%" PRIu32 ".%" PRIu32, (uint32_t)id, (uint32_t)(id >> 32));
}

static void say_coroutine(const dumper *self, fw_handle handle) {
    fw_slot_info slot;
    if (fw_inspect(self->runner, handle, &slot)) say_text(self, slot.name);
    say_id(self, handle.id);
}

static void say_indent(const dumper *self, size_t depth) {
    say(self, "%*s", 2 * (int)(depth < DEEPEST_INDENT ? depth : DEEPEST_INDENT), "");
    if (depth > DEEPEST_INDENT) say(self, "[depth %zu] ", depth);
}

// Scopes

/// FW_NO_SCOPE for a group that some other layer has made.
static fw_scope scope_of_group(const fw_runner *runner, const fw_group *group) {
    if (group == fw_group_root((fw_runner *)runner)) return FW_ROOT_SCOPE;
    const fw_scope_record *record = fw__scope_around(group);
    return record && record->group == group ? fw__scope_id(record) : FW_NO_SCOPE;
}

fw_scope fw_inspect_pausing_scope(const fw_runner *runner, fw_handle handle) {
    const fw_group *group = fw_inspect_waiting(runner, handle).paused_group;
    return group ? scope_of_group(runner, group) : FW_NO_SCOPE;
}

/// Returns the scope's record, if the group has one.
static const fw_scope_record *say_group(const dumper *self, const fw_group *group) {
    fw_scope scope = scope_of_group(self->runner, group);
    const fw_scope_record *record = fw__scope_find(self->runner, scope);
    bool is_root = scope.id == FW_ROOT_SCOPE.id;
    say(self, "%s", is_root ? "root scope" : scope.id ? "scope" : "a group");
    if (record && record->name.text[0]) {
        say(self, " ");
        say_text(self, record->name.text);
    }
    if (scope.id && !is_root) say_id(self, scope.id);
    return record;
}

static void dump_group(const dumper *self, const fw_group *group) {
    const fw_scope_record *record = say_group(self, group);
    if (record && record->time_scale != 1) say(self, ", time scale %g", record->time_scale);
    if (record && record->paused) say(self, ", paused");
    if (record && fw__scope_is_held(record)) {
        say(self, ", paused for %g s more", rint(fw__scope_held_for(record) * 1000) / 1000);
    }
}

// Coroutines

static void say_wait(const dumper *self, const fw_slot_info *slot) {
    char whole[257], text[256];
    fw_inspect_wait(self->runner, slot->handle, whole, sizeof whole);
    fw__copy_text(text, sizeof text, whole);
    say_text(self, text[0] ? text : "running");
    if (slot->state == FW_SLOT_READY && slot->resumes > 0) say(self, ", woken");
}

static void say_outcome(const dumper *self, const fw_slot_info *slot) {
    fw_status status = slot->status;
    say(self, "%s, %s",
        status == FW_OK       ? "returned"
        : status == FW_FAILED ? "failed"
                              : "stopped",
        slot->state == FW_SLOT_KEPT ? "not yet joined" : "cleaning up");
}

static void say_pauses(const dumper *self, const fw_slot_info *slot, const fw_wait_info *wait) {
    fw_handle *pauser = &self->pausers[slot->index];
    if (wait->paused_itself) {
        *pauser = slot->handle;
        say(self, ", paused");
    } else if (slot->owner.id && slot->status == FW_PENDING) {
        *pauser = self->pausers[fw_handle_index(slot->owner)];
        if (pauser->id) {
            say(self, ", paused by ");
            say_coroutine(self, *pauser);
        }
    }
    if (!wait->paused_group) return;
    say(self, ", paused by ");
    say_group(self, wait->paused_group);
}

static void dump_coroutine(const dumper *self, fw_handle handle) {
    fw_slot_info slot;
    if (!fw_inspect(self->runner, handle, &slot)) return;
    say_coroutine(self, handle);
    say(self, ": ");
    (slot.status == FW_PENDING ? say_wait : say_outcome)(self, &slot);

    fw_wait_info wait = fw_inspect_waiting(self->runner, handle);
    if (wait.updates > 0) {
        say(self, ", for %g s (%" PRIu64 " update%s)", wait.seconds, wait.updates,
            wait.updates == 1 ? "" : "s");
    }
    if (wait.file) {
        say(self, ", at ");
        say_text(self, wait.file);
        say(self, ":%d", wait.line);
    }
    say_pauses(self, &slot, &wait);
}

// The whole

static void dump_entry(void *user, fw_group *group, fw_handle handle, size_t depth) {
    const dumper *self = user;
    say_indent(self, depth);
    if (handle.id) {
        dump_coroutine(self, handle);
    } else {
        dump_group(self, group);
    }
    say(self, "\n");
}

static void dump_deadlock(void *user, const fw_handle *cycle, size_t count) {
    const dumper *self = user;
    for (size_t i = 0; i <= count; i++) {
        say(self, "%s", i == 0 ? "deadlock: " : " -> ");
        say_coroutine(self, cycle[i < count ? i : 0]);
    }
    say(self, "\n");
}

bool fw_dump_to(const fw_runner *runner, fw_text_writer *write, void *user) {
    if (!runner || !write) {
        fw_misuse("fw_dump", "the %s is NULL", runner ? "destination" : "runner");
        return false;
    }
    fw_allocator allocator = fw_runner_allocator(runner);
    size_t size = ((size_t)fw_inspect_runner(runner).slots + 1) * sizeof(fw_handle);
    dumper self = {runner, write, user, fw__zeroed(allocator, size)};
    fw_sum elapsed = fw_runner_elapsed(runner);
    say(&self, "update %" PRIu64 ", %g s, %zu running\n", fw_runner_frame(runner),
        elapsed.whole + elapsed.fraction, fw_runner_count(runner));
    if (self.pausers) fw_inspect_tree(runner, dump_entry, &self);
    bool is_whole = self.pausers && fw_inspect_deadlocks(runner, dump_deadlock, &self);
    if (!is_whole) say(&self, "out of memory: the rest is missing\n");
    fw__give_back(allocator, self.pausers, size);
    return is_whole;
}

static void write_to_file(void *file, const char *text, size_t length) {
    (void)fwrite(text, 1, length, file);
}

bool fw_dump(const fw_runner *runner, FILE *file) {
    bool is_whole = fw_dump_to(runner, file ? write_to_file : NULL, file);
    // The program may be about to crash.
    return file && fflush(file) == 0 && !ferror(file) && is_whole;
}

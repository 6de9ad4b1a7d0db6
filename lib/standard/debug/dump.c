/// The dump: a line for the runner, one for each scope and coroutine, and one for each deadlock.
/// Its length and its time are in proportion to their number, however deeply they nest. The gdb
/// script puts the same words together in the same order, and a test compares the two texts.
#include "../../base/dump_words.h"
#include "../../base/text.h"
#include "../time/scopes.h"

#include <framewise/standard/dump.h>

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
    say(self, dump_words.id, (uint32_t)id, (uint32_t)(id >> 32));
}

static void say_coroutine(const dumper *self, fw_handle handle) {
    fw_slot_info slot;
    if (fw_inspect(self->runner, handle, &slot)) say_text(self, slot.name);
    say_id(self, handle.id);
}

static void say_indent(const dumper *self, size_t depth) {
    say(self, "%*s", 2 * (int)(depth < DEEPEST_INDENT ? depth : DEEPEST_INDENT), "");
    if (depth > DEEPEST_INDENT) say(self, dump_words.depth, depth);
}

// Scopes

/// Returns the scope's record, which the root may not have.
static const fw_scope_record *say_group(const dumper *self, const fw_group *group) {
    const fw_scope_record *record = fw_group_scope(group);
    bool is_inner = record && record->parent;
    say_text(self, is_inner ? dump_words.scope : dump_words.root);
    if (record && record->name.text[0]) {
        say(self, " ");
        say_text(self, record->name.text);
    }
    if (is_inner) say_id(self, fw__scope_id(record).id);
    return record;
}

static void dump_group(const dumper *self, const fw_group *group) {
    const fw_scope_record *record = say_group(self, group);
    if (record && record->time_scale != 1) say(self, dump_words.time_scale, record->time_scale);
    if (record && record->paused) say_text(self, dump_words.paused);
    if (record && fw__scope_is_held(record)) {
        say(self, dump_words.paused_for, rint(fw__scope_held_for(record) * 1000) / 1000);
    }
}

// Coroutines

static void say_wait(const dumper *self, const fw_slot_info *slot) {
    char text[257];
    fw_inspect_wait(self->runner, slot->handle, text, sizeof text);
    text[whole_characters(text, sizeof text - 2)] = '\0';
    say_text(self, text[0] ? text : dump_words.running);
    if (slot->state == FW_SLOT_READY && slot->resumes > 0) say_text(self, dump_words.woken);
}

static void say_outcome(const dumper *self, const fw_slot_info *slot) {
    fw_status status = slot->status;
    const char *failure = status == FW_FAILED ? dump_words.failed : dump_words.stopped;
    say_text(self, status == FW_OK ? dump_words.returned : failure);
    say_text(self, slot->state == FW_SLOT_KEPT ? dump_words.not_joined : dump_words.cleaning_up);
}

static void say_pauses(const dumper *self, const fw_slot_info *slot, const fw_wait_info *wait) {
    fw_handle *pauser = &self->pausers[slot->index];
    if (wait->paused_itself) {
        *pauser = slot->handle;
        say_text(self, dump_words.paused);
    } else if (slot->owner.id && slot->status == FW_PENDING) {
        *pauser = self->pausers[fw_handle_index(slot->owner)];
        if (pauser->id) {
            say_text(self, dump_words.paused_by);
            say_coroutine(self, *pauser);
        }
    }
    if (!wait->paused_group) return;
    say_text(self, dump_words.paused_by);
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
        say(self, dump_words.age, wait.seconds, wait.updates, wait.updates == 1 ? "" : "s");
    }
    if (wait.file) {
        say_text(self, dump_words.place);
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
        say_text(self, i == 0 ? dump_words.deadlock : dump_words.needs);
        say_coroutine(self, cycle[i < count ? i : 0]);
    }
    say(self, "\n");
}

bool fw_dump_to(const fw_runner *runner, fw_text_writer *write, void *user) {
    if (!runner || !write) {
        fw_misuse("fw_dump", "the %s is NULL", runner ? "destination" : "runner");
        return false;
    }
    fw_allocator allocator = fw_runner_host_allocator(runner);
    size_t size = ((size_t)fw_inspect_runner(runner).slots + 1) * sizeof(fw_handle);
    dumper self = {runner, write, user, allocate_zeroed(allocator, size)};
    fw_sum elapsed = fw_runner_elapsed(runner);
    say(&self, dump_words.heading, fw_runner_frame(runner), elapsed.whole + elapsed.fraction,
        fw_runner_count(runner));
    if (self.pausers) fw_inspect_tree(runner, dump_entry, &self);
    bool is_whole = self.pausers && fw_inspect_deadlocks(runner, dump_deadlock, &self);
    if (!is_whole) say(&self, "out of memory: the rest is missing\n");
    deallocate(allocator, self.pausers, size);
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

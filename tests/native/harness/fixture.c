// Each test's runner, and the complaints that the library makes while the test runs.
#include "../context/context.h"
#include "internal.h"

#include <stdio.h>

enum { QUEUE_SIZE = 256 };

typedef struct complaint {
    fw_handle handle;
    fw_error error; ///< For a misuse or a warning, only the message and the kind as its code.
} complaint;

typedef struct queue {
    const char *what;
    complaint items[QUEUE_SIZE];
    size_t added, taken;
} queue;

fw_runner *runner;
static uint32_t capture_hooks;
static queue misuses, reports, warnings;

static void add(queue *to, fw_handle handle, const fw_error *error) {
    if (to->added - to->taken == QUEUE_SIZE)
        fail(HERE, "one %s too many", to->what);
    else
        to->items[to->added++ % QUEUE_SIZE] = (complaint){handle, *error};
}

static void add_message(queue *to, fw_handle handle, int kind, const char *message) {
    fw_error error = {.code = kind};
    snprintf(error.message, sizeof error.message, "%s", message);
    add(to, handle, &error);
}

static const complaint *take(queue *from) {
    return from->taken < from->added ? &from->items[from->taken++ % QUEUE_SIZE] : NULL;
}

static void on_misuse(const char *message) {
    add_message(&misuses, FW_NO_HANDLE, 0, message);
}

static void on_error(void *user, fw_handle handle, const fw_error *error) {
    (void)user;
    add(&reports, handle, error);
}

static void on_warning(void *user, fw_handle handle, fw_warning kind, const char *message) {
    (void)user;
    add_message(&warnings, handle, (int)kind, message);
}

size_t pending_misuses(void) {
    return misuses.added - misuses.taken;
}

size_t pending_reports(void) {
    return reports.added - reports.taken;
}

bool take_report(fw_error *error, fw_handle *handle) {
    const complaint *report = take(&reports);
    if (!report) return false;
    *error = report->error;
    if (handle) *handle = report->handle;
    return true;
}

bool take_warning(fw_warning kind) {
    const complaint *oldest = &warnings.items[warnings.taken % QUEUE_SIZE];
    return oldest->error.code == (int)kind && take(&warnings);
}

bool check_misuse(const char *file, int line, const char *call, const char *cause) {
    const complaint *misuse = take(&misuses);
    if (!misuse) return fail(file, line, "no misuse of %s was reported", call);
    const char *message = misuse->error.message;
    size_t length = strlen(call);
    if (strncmp(message, call, length) != 0 || message[length] != ':') {
        return fail(file, line, "the misuse \"%s\" does not name %s", message, call);
    }
    return check_contains(file, line, "the misuse", message + length, cause);
}

bool check_report(const char *file, int line, int code, const char *chain) {
    const complaint *report = take(&reports);
    if (!report) return fail(file, line, "error %d was not reported", code);
    return check_int(file, line, "the reported code", report->error.code, code) &&
           (!chain || check_text(file, line, "the reported chain", report->error.chain, chain));
}

bool check_warning(const char *file, int line, fw_warning kind, const char *part) {
    const complaint *warning = take(&warnings);
    if (!warning) return fail(file, line, "there was no warning");
    return check_int(file, line, "the kind of warning", warning->error.code, kind) &&
           check_contains(file, line, "the warning", warning->error.message, part);
}

void destroy_runner(void) {
    fw_runner_destroy(runner);
    runner = NULL;
}

static void attach_capture(void) {
    static const fw_hooks hooks = {.unhandled_error = on_error, .warning = on_warning};
    capture_hooks = fw_runner_add_hooks(runner, &hooks, NULL);
}

void renew_prepared_runner(fw_runner_options options, void (*prepare)(fw_runner *fresh)) {
    destroy_runner();
    options.allocator = counting_allocator();
    runner = fw_runner_create(&options);
    if (prepare) prepare(runner);
    attach_capture();
}

void renew_rewindable_runner(void) {
    destroy_runner();
    runner = fw_runner_create_rewindable(&(fw_runner_options){.allocator = counting_allocator()});
    attach_capture();
}

bool can_rewind_bodies(void) {
#ifdef WHERE_STACKS_CANNOT_REWIND
    skip("bodies cannot be rewound " WHERE_STACKS_CANNOT_REWIND);
    return false;
#else
    return true;
#endif
}

void renew_runner(fw_runner_options options) {
    renew_prepared_runner(options, NULL);
}

void detach_capture(void) {
    fw_runner_remove_hooks(runner, capture_hooks);
}

void update_by(int count, double dt) {
    for (int i = 0; i < count; i++) fw_runner_update(runner, dt);
}

void update(int count) {
    update_by(count, 1.0 / 60);
}

void begin_fixture(void) {
    misuses.what = "misuse";
    reports.what = "unhandled error";
    warnings.what = "warning";
    memory = (memory_counts){0};
    take_log();
    fw_set_misuse_handler(on_misuse);
    renew_runner((fw_runner_options){0});
}

static void blame_unchecked(const test_case *test, queue *from) {
    for (const complaint *item = take(from); item; item = take(from)) {
        fail(test->file, test->line, "unexpected %s: %s %s", from->what, item->error.message,
             item->error.chain);
    }
}

void end_fixture(const test_case *test) {
    destroy_runner();
    refuse_memory(0, 0);
    blame_unchecked(test, &misuses);
    blame_unchecked(test, &reports);
    blame_unchecked(test, &warnings);
    if (mapped_bytes() > 0) fail(test->file, test->line, "stacks are still mapped");
    if (memory.blocks == 0) return;
    fail(test->file, test->line, "%zu blocks of %zu bytes leaked", memory.blocks, memory.bytes);
}

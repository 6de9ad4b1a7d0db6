#include "errors.h"

#include "../base/text.h"
#include "hooks.h"
#include "notes.h"

#include <stdio.h>

#define LINK " <- "
#define GAP LINK "..."

enum { LONGEST_NAME = 100 };

/// Stands in for an error that there was no memory to keep.
static const fw_error unrecorded = {
    .code = FW_ERROR_NO_MEMORY,
    .message = "out of memory, with none left to record where",
};

static void write_message(fw_error *error, const char *format, va_list arguments) {
    // One byte more than fits shows whether the cut would fall inside a character.
    char text[sizeof error->message + 1];
    if (vsnprintf(text, sizeof text, format, arguments) < 0) text[0] = '\0';
    memcpy(error->message, text, whole_characters(text, sizeof error->message - 1));
}

/// Shortens the chain to `limit` bytes by putting a gap in place of its last names.
static size_t shorten_chain(char *chain, size_t limit) {
    const char *gap = strstr(chain, GAP);
    size_t length = gap ? (size_t)(gap - chain) : strlen(chain);
    while (length > 0 && length + strlen(GAP) > limit) {
        do length--;
        while (length > 0 && strncmp(chain + length, LINK, strlen(LINK)) != 0);
    }
    memcpy(chain + length, GAP, sizeof GAP);
    return length + strlen(GAP);
}

/// A chain that grows too long keeps its first names and its last.
static void add_chain_link(fw_error *error, const char *name) {
    error->chain[sizeof error->chain - 1] = '\0';
    size_t name_length = whole_characters(name, LONGEST_NAME);
    size_t limit = sizeof error->chain - 1 - strlen(LINK) - name_length;
    size_t length = strlen(error->chain);
    if (length > limit) length = shorten_chain(error->chain, limit);
    (void)snprintf(error->chain + length, sizeof error->chain - length, "%s%.*s",
                   length > 0 ? LINK : "", (int)name_length, name);
}

/// Adds the coroutine's name and, if a noted wait gave it the error, that wait's place.
static void add_link(fw_error *error, const fw_coroutine *coro) {
    const wait_note *note = fw__note_of_failure(coro, error);
    if (!note) {
        add_chain_link(error, coro->name);
        return;
    }
    // The chain has no room for folders.
    const char *file = base_name(note->file);
    char link[LONGEST_NAME + 1];
    (void)snprintf(link, sizeof link, "%.*s (%.*s:%d)", (int)whole_characters(coro->name, 50),
                   coro->name, (int)whole_characters(file, 35), file, note->line);
    add_chain_link(error, link);
}

void fw__error_make(fw_error *error, int code, const char *format, ...) {
    *error = (fw_error){.code = code};
    va_list arguments;
    va_start(arguments, format);
    write_message(error, format, arguments);
    va_end(arguments);
}

void fw__error_record(fw_coroutine *coro, const fw_error *error) {
    fw_error *copy = pool_take(&coro_runner(coro)->pool, sizeof *copy);
    if (copy) {
        *copy = *error;
        if (!copy->origin.id) copy->origin = coro->handle;
        add_link(copy, coro);
    }
    if (coro->own.error) fw__error_release(coro);
    coro->own.error = copy ? copy : &unrecorded;
    coro->handled = false;
}

void fw__error_pass_on(fw_coroutine *coro, fw_status status, const fw_error *error) {
    if (status == FW_FAILED) {
        if (error) fw__error_record(coro, error);
        return;
    }
    coro->is_answer = coro->is_form;
    int code = status == FW_STOPPED ? FW_ERROR_STOPPED : FW_ERROR_CLOSED;
    fw_error plain;
    if (!error || error->code != code) {
        fw__error_make(&plain, code, "what it waited for was %s",
                       status == FW_STOPPED ? "stopped" : "closed");
        error = &plain;
    }
    fw__error_record(coro, error);
}

void fw__error_raise(fw_coroutine *coro, const char *file, int line, int code, const char *format,
                     va_list arguments) {
    fw_error error = {.code = code, .line = line, .file = file};
    write_message(&error, format, arguments);
    fw__error_record(coro, &error);
}

void fw__error_no_memory(fw_coroutine *coro, const char *call) {
    fw_error error;
    fw__error_make(&error, FW_ERROR_NO_MEMORY, "out of memory in %s", call);
    fw__error_record(coro, &error);
}

void fw__error_release(fw_coroutine *coro) {
    if (coro->own.error == &unrecorded) return;
    pool_give_back(&coro_runner(coro)->pool, (void *)coro->own.error, sizeof(fw_error));
}

void fw__error_report(fw_runner *runner, fw_handle handle, const fw_error *error) {
    announcement event = {.kind = EVENT_UNHANDLED_ERROR, .handle = handle, .error = error};
    fw__post(runner, &event);
    fw__deliver(runner);
    if (!event.heard) fw__error_print(error);
}

void fw__error_print(const fw_error *error) {
    (void)fprintf(stderr, "framewise: unhandled error %d", error->code);
    if (error->chain[0]) print_escaped(" in ", error->chain, "");
    print_escaped(": ", error->message, "");
    if (error->file) {
        print_escaped(" (", error->file, "");
        (void)fprintf(stderr, ":%d)", error->line);
    }
    (void)fprintf(stderr, "\n");
}

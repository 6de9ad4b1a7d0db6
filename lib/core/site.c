#include "site.h"

#include "../base/text.h"

#include <framewise/core/coroutine.h>

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

FW_THREAD_LOCAL_ site fw__here;

void fw__leave_body(fw_step step) {
    site_switch_to_resumer(step);
    abort();
}

typedef void (*misuse_handler)(const char *message);

static FW_ATOMIC_(misuse_handler) chosen_handler;

void fw_set_misuse_handler(void (*handler)(const char *message)) {
    chosen_handler = handler;
}

// The brackets stop web/binding/standalone.h's macro of this name from expanding.
void(fw_misuse)(const char *call, const char *format, ...) {
    char message[400];
    size_t length = (size_t)snprintf(message, sizeof message, "%.64s: ", call);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message + length, sizeof message - length, format, arguments);
    va_end(arguments);

    misuse_handler handler = chosen_handler;
    if (!handler) {
        print_escaped("framewise: misuse: ", message, "\n");
        abort();
    }
    handler(message);
}

void(fw__misplaced)(const char *call, const char *rule) {
    static const char *const places[] = {
        [SITE_HOST] = "outside a coroutine",
        [SITE_BODY] = "inside the body of coroutine",
        [SITE_STEP] = "inside a step of coroutine",
        [SITE_CLEANUP] = "inside a cleanup of coroutine",
        [SITE_PREDICATE] = "inside a predicate of coroutine",
        [SITE_CALLBACK] = "inside a frame callback of coroutine",
        [SITE_HOOK] = "inside a hook",
        [SITE_HOST_CALL] = "inside fw_call_on_host_stack in coroutine",
    };
    const char *place = places[fw__here.kind];
    if (!fw__here.coro) {
        fw_misuse(call, "called %s%s; %s", place, fw__here.active ? "" : ", with no active runner",
                  rule);
        return;
    }
    const char *aside = fw__here.active == fw__here.runner ? "" : ", whose runner is not active";
    fw_misuse(call, "called %s \"%.64s\"%s; %s", place, fw__here.coro->name, aside, rule);
}

fw_runner *fw_runner_require(const char *call) {
    if (!fw__here.active) {
        fw_misuse(call, "no active runner on this thread; call fw_runner_create or "
                        "fw_runner_activate first");
    }
    return fw__here.active;
}

fw_coroutine *fw__require_coro(const char *call) {
    fw_coroutine *coro = calling_coro(fw__here.active);
    if (!coro) fw__misplaced(call, "it acts on the calling coroutine");
    return coro;
}

bool fw_runner_is_busy(const fw_runner *runner) {
    const site *caller = &fw__here;
    while (caller && caller->runner != runner) caller = caller->outer;
    return caller != NULL;
}

bool fw_runner_may_update(const fw_runner *runner, const char *call) {
    if (!runner) {
        fw_misuse(call, "the runner is NULL");
        return false;
    }
    if (!fw_runner_is_busy(runner)) return true;
    fw__misplaced(call, "a runner cannot be run or destroyed from inside one of its own calls");
    return false;
}

fw_handle fw_self(void) {
    const fw_coroutine *coro = calling_coro(fw__here.active);
    return coro ? coro->handle : FW_NO_HANDLE;
}

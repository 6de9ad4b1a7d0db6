/// Telling the hooks. An event that a hook causes waits until the one in progress has reached every
/// set, so all sets see one order, and `started` always precedes `finished`.
#ifndef FW_HOOKS_H
#define FW_HOOKS_H

#include "site.h"

typedef enum event_kind {
    EVENT_STARTED,
    EVENT_FINISHED,
    EVENT_UNHANDLED_ERROR,
    EVENT_WARNING,
    EVENT_BEFORE_UPDATE,
    EVENT_AFTER_UPDATE,
    EVENT_RESUMED,
    EVENT_SUSPENDED,
} event_kind;

typedef struct announcement {
    event_kind kind;
    fw_handle handle;
    union {
        fw_handle parent;
        fw_status status;
        const fw_error *error;
        struct {
            fw_warning warning;
            const char *message;
        };
    };
    struct announcement *next;
    uint32_t told_up_to, last_to_tell; ///< Ids of hook sets.
    bool heard;                        ///< Some set had a callback for it.
} announcement;

/// Puts an event in line. It must stay where it is until `fw__deliver` has returned.
void fw__post(fw_runner *runner, announcement *event);

/// Tells the hooks of every event in line.
void fw__deliver(fw_runner *runner);

/// Posts and delivers an event that carries only a handle.
static inline void announce(fw_runner *runner, event_kind kind, fw_handle handle) {
    if (!runner->first_hooks) return;
    announcement event = {.kind = kind, .handle = handle};
    fw__post(runner, &event);
    fw__deliver(runner);
}

/// Tells the `warning` hooks, or stderr, "coroutine "<name>" <what>".
void fw__warn(fw_coroutine *coro, fw_warning warning, const char *what);

void fw__remove_all_hooks(fw_runner *runner);

#endif

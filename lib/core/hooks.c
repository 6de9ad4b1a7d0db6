#include "hooks.h"

#include "../base/text.h"

typedef struct hook_set {
    struct hook_set *next; ///< In order of `id`.
    uint32_t id;
    fw_hooks hooks;
    void *user;
} hook_set;

static bool follows_turns(const hook_set *set) {
    return set->hooks.resumed || set->hooks.suspended;
}

static bool follows_lifetimes(const hook_set *set) {
    return set->hooks.started || set->hooks.finished;
}

uint32_t fw_runner_add_hooks(fw_runner *runner, const fw_hooks *hooks, void *user) {
    hook_set *set = take_for_host(runner, sizeof *set);
    if (!set) return 0;
    *set = (hook_set){.id = ++runner->newest_hooks_id, .hooks = *hooks, .user = user};
    hook_set **end = &runner->first_hooks;
    while (*end) end = &(*end)->next;
    *end = set;
    runner->turn_hooks += follows_turns(set);
    runner->lifetime_hooks += follows_lifetimes(set);
    fw__review_short_ways(runner);
    return set->id;
}

bool fw_runner_remove_hooks(fw_runner *runner, uint32_t id) {
    hook_set **link = &runner->first_hooks;
    while (*link && (*link)->id != id) link = &(*link)->next;
    hook_set *set = *link;
    if (!set) return false;
    *link = set->next;
    runner->turn_hooks -= follows_turns(set);
    runner->lifetime_hooks -= follows_lifetimes(set);
    fw__review_short_ways(runner);
    give_back_for_host(runner, set, sizeof *set);
    return true;
}

void fw__remove_all_hooks(fw_runner *runner) {
    while (runner->first_hooks) fw_runner_remove_hooks(runner, runner->first_hooks->id);
}

/// The callback may remove its own set, so nothing reads `set` after it.
static void tell(const fw_runner *runner, const hook_set *set, announcement *event) {
#define TELL(callback, ...)               \
    if (set->hooks.callback) {            \
        event->heard = true;              \
        set->hooks.callback(__VA_ARGS__); \
    }                                     \
    break

    void *user = set->user;
    switch (event->kind) {
    case EVENT_STARTED: TELL(started, user, event->handle, event->parent);
    case EVENT_FINISHED: TELL(finished, user, event->handle, event->status);
    case EVENT_UNHANDLED_ERROR: TELL(unhandled_error, user, event->handle, event->error);
    case EVENT_WARNING: TELL(warning, user, event->handle, event->warning, event->message);
    case EVENT_BEFORE_UPDATE: TELL(before_update, user, runner->dt);
    case EVENT_AFTER_UPDATE: TELL(after_update, user);
    case EVENT_RESUMED: TELL(resumed, user, event->handle);
    case EVENT_SUSPENDED: TELL(suspended, user, event->handle);
    }
#undef TELL
}

void fw__post(fw_runner *runner, announcement *event) {
    event->last_to_tell = runner->newest_hooks_id;
    announcement **end = &runner->first_announcement;
    while (*end) end = &(*end)->next;
    *end = event;
}

static const hook_set *next_to_tell(const fw_runner *runner, const announcement *event) {
    const hook_set *set = runner->first_hooks;
    while (set && set->id <= event->told_up_to) set = set->next;
    return set && set->id <= event->last_to_tell ? set : NULL;
}

static void deliver_announcements(void *owner) {
    fw_runner *runner = owner;
    while (runner->first_announcement) {
        announcement *event = runner->first_announcement;
        const hook_set *set = next_to_tell(runner, event);
        if (!set) {
            runner->first_announcement = event->next;
            continue;
        }
        event->told_up_to = set->id;
        site_turn_to(runner, NULL, SITE_HOOK);
        tell(runner, set, event);
    }
}

void fw__deliver(fw_runner *runner) {
    site_call(runner, NULL, SITE_HOOK, deliver_announcements, runner);
}

void fw_call_as_hook(fw_runner *runner, void (*callback)(void *user), void *user) {
    site_call(runner, NULL, SITE_HOOK, callback, user);
}

static void give_warning(fw_runner *runner, fw_handle handle, fw_warning warning,
                         const char *message) {
    announcement event = {
        .kind = EVENT_WARNING, .handle = handle, .warning = warning, .message = message};
    fw__post(runner, &event);
    fw__deliver(runner);
    if (!event.heard) print_escaped("framewise: warning: ", message, "\n");
}

void fw__warn(fw_coroutine *coro, fw_warning warning, const char *what) {
    char message[512];
    (void)snprintf(message, sizeof message, "coroutine \"%.64s\" %s", coro->name, what);
    give_warning(coro_runner(coro), coro->handle, warning, message);
}

void fw_warn_once(fw_runner *runner, fw_warning kind, const char *message) {
    uint32_t bit = UINT32_C(1) << kind;
    if (runner->warnings_given & bit) return;
    runner->warnings_given |= bit;
    const fw_coroutine *caller = calling_coro(runner);
    give_warning(runner, caller ? caller->handle : FW_NO_HANDLE, kind, message);
}

#include "watch.h"

#include "site.h"

static fw_watch *following(const fw_watch *watch) {
    return CONTAINER_OF(watch->node.next, fw_watch, node);
}

void fw__watch_unlink(fw_watch *watch) {
    fw_coroutine *coro = watch->coro;
    if (coro->own.first_watch == watch) {
        coro->own.first_watch = following(watch) == watch ? NULL : following(watch);
    }
    list_remove(&watch->node);
    watch->coro = NULL;
}

fw_watch *fw__find_watch(const fw_coroutine *coro, watch_role role) {
    fw_watch *watch = coro->own.first_watch;
    while (watch && watch->role != role) {
        watch = following(watch) == coro->own.first_watch ? NULL : following(watch);
    }
    return watch;
}

void fw_coroutine_each_watcher(const fw_coroutine *coro,
                               void (*visit)(void *user, fw_handle watcher), void *user) {
    for (const fw_watch *watch = coro->own.first_watch; watch;) {
        if (watch->watcher.id) visit(user, watch->watcher);
        watch = following(watch) == coro->own.first_watch ? NULL : following(watch);
    }
}

bool fw__has_receiver(const fw_coroutine *coro) {
    return fw__find_watch(coro, WATCH_AWAITER) || fw__find_watch(coro, WATCH_JOINER);
}

typedef struct watch_news {
    const fw_watch *watch;
    fw_status status;
} watch_news;

static void call_ended(void *told) {
    const fw_watch *watch = ((watch_news *)told)->watch;
    watch->ended(watch->user, ((watch_news *)told)->status);
}

static ALWAYS_INLINE void tell_watch(fw_coroutine *coro, fw_watch *watch) {
    watch->told = true;
    if (watch->role == WATCH_BYSTANDER) fw__watch_unlink(watch);
    if (!watch->ended) return;
    if (USUALLY(site_is_between_turns(coro_runner(coro)))) {
        watch->ended(watch->user, (fw_status)coro->status);
    } else {
        watch_news news = {watch, (fw_status)coro->status};
        site_call(coro_runner(coro), NULL, SITE_HOOK, call_ended, &news);
    }
}

/// A bystander's callback only wakes it, so no other watch can end during this walk.
static OUT_OF_LINE void tell_bystanders(fw_coroutine *coro) {
    fw_watch *last = CONTAINER_OF(coro->own.first_watch->node.previous, fw_watch, node);
    for (fw_watch *watch = coro->own.first_watch; watch;) {
        fw_watch *next = watch == last ? NULL : following(watch);
        if (watch->role == WATCH_BYSTANDER) tell_watch(coro, watch);
        watch = next;
    }
}

void fw__notify_watches(fw_coroutine *coro) {
    if (RARELY(coro->withholding)) {
        coro->hands_over = false;
        tell_bystanders(coro);
        return;
    }
    // A callback may end any watch, so the ring itself keeps the place: it turns by one each time.
    while (coro->own.first_watch && !coro->own.first_watch->told) {
        fw_watch *watch = coro->own.first_watch;
        coro->own.first_watch = following(watch);
        tell_watch(coro, watch);
    }
}

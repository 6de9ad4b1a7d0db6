#include "cleanup.h"

#include "wait.h"

#include <framewise/core/coroutine.h>

typedef struct cleanup {
    struct cleanup *older;
    void (*function)(void *argument);
    void *argument;
    bool is_teardown;
} cleanup;

typedef struct allocation {
    struct allocation *older;
    size_t size;
    FW_ALIGNED_ unsigned char bytes[];
} allocation;

static bool push_onto(fw_runner *runner, cleanup **newest, void (*function)(void *),
                      void *argument) {
    cleanup *added = pool_take(&runner->pool, sizeof *added);
    if (!added) return false;
    *added = (cleanup){*newest, function, argument, false};
    *newest = added;
    return true;
}

static cleanup pop_from(fw_runner *runner, cleanup **newest) {
    cleanup popped = **newest;
    pool_give_back(&runner->pool, *newest, sizeof popped);
    *newest = popped.older;
    return popped;
}

static bool push_cleanup(fw_coroutine *coro, void (*function)(void *), void *argument) {
    return push_onto(coro_runner(coro), &coro->own.newest_cleanup, function, argument);
}

static cleanup pop_cleanup(fw_coroutine *coro) {
    return pop_from(coro_runner(coro), &coro->own.newest_cleanup);
}

static void run_cleanup(fw_coroutine *coro, void (*function)(void *), void *argument) {
    site_call(coro_runner(coro), coro, SITE_CLEANUP, function, argument);
}

static bool has_plain_cleanup(const fw_coroutine *coro) {
    return coro->own.newest_cleanup && !coro->own.newest_cleanup->is_teardown;
}

bool fw__may_run_cleanup(const fw_coroutine *coro) {
    return coro->executing ? has_plain_cleanup(coro) : coro->own.newest_cleanup != NULL;
}

void fw__run_newest_cleanup(fw_coroutine *coro) {
    cleanup newest = pop_cleanup(coro);
    const stack *dead = coro_runner(coro)->returned_stack;
    if (RARELY(dead) && fw__stack_contains(dead, newest.argument)) {
        fw_misuse("fw_defer",
                  "a cleanup of \"%.64s\" points at a local of a body that has returned; run it "
                  "before the return, by fw_defer_pop(true) or by stopping the child, or keep the "
                  "value in fw_alloc memory",
                  coro->name);
        return;
    }
    run_cleanup(coro, newest.function, newest.argument);
}

/// The calling coroutine, unless its cleanups are behind it.
static fw_coroutine *require_open_coro(const char *call) {
    fw_coroutine *coro = fw__require_coro(call);
    if (coro && here()->kind == SITE_CALLBACK && coro->phase >= PHASE_CONCLUDING) {
        fw__misplaced(call, "its cleanups have run already");
        return NULL;
    }
    return coro;
}

static bool is_callable(void (*function)(void *), const char *call) {
    if (!function) fw_misuse(call, "the cleanup is NULL");
    return function != NULL;
}

bool fw_defer(void (*function)(void *argument), void *argument) {
    fw_coroutine *coro = require_open_coro(__func__);
    if (!coro || !is_callable(function, __func__)) return false;
    if (push_cleanup(coro, function, argument)) return true;
    run_cleanup(coro, function, argument);
    fw__fail_body_for_memory(__func__);
    return false;
}

void fw_defer_pop(bool run) {
    fw_coroutine *coro = fw__require_coro(__func__);
    if (!coro) return;
    if (!has_plain_cleanup(coro)) {
        // A stop in the middle of the body has run them all.
        if (is_alive(coro)) fw_misuse(__func__, "coroutine \"%.64s\" has no cleanup", coro->name);
        return;
    }
    cleanup newest = pop_cleanup(coro);
    if (run) run_cleanup(coro, newest.function, newest.argument);
}

bool fw_defer_on(fw_handle handle, void (*function)(void *argument), void *argument) {
    const fw_runner *runner = require_runner(__func__);
    if (!runner || !is_callable(function, __func__)) return false;
    fw_coroutine *coro = find_alive(runner, handle);
    return coro && push_cleanup(coro, function, argument);
}

bool fw_defer_teardown(void (*function)(void *argument), void *argument) {
    fw_coroutine *coro = require_open_coro(__func__);
    if (!coro || !is_callable(function, __func__)) return false;
    cleanup **oldest = &coro->own.newest_cleanup;
    while (*oldest) oldest = &(*oldest)->older;
    if (!push_onto(coro_runner(coro), oldest, function, argument)) return false;
    (*oldest)->is_teardown = true;
    return true;
}

void fw_cancel_teardown(void) {
    fw_coroutine *coro = here()->coro;
    if (coro->own.newest_cleanup && coro->own.newest_cleanup->is_teardown) pop_cleanup(coro);
}

bool fw_waive_ending(void) {
    fw_coroutine *coro = here()->coro;
    if (!may_step(__func__)) return false;
    bool calls_more = coro->own.newest_child || coro->is_fork || coro->has_ledger ||
                      coro->type->final_suspend || here()->runner->lifetime_hooks > 0;
    if (calls_more || !has_plain_cleanup(coro) || coro->own.newest_cleanup->older) return false;
    pop_cleanup(coro);
    coro->ends_in_full = false;
    return true;
}

void *fw_alloc(size_t size) {
    fw_coroutine *coro = require_open_coro(__func__);
    if (!coro) return NULL;
    size_t whole_size = size < SIZE_MAX / 2 ? sizeof(allocation) + size : SIZE_MAX;
    allocation *added = pool_take(&coro_runner(coro)->pool, whole_size);
    if (!added) {
        fw__fail_body_for_memory(__func__);
        return NULL;
    }
    added->older = coro->own.newest_allocation;
    added->size = whole_size;
    coro->own.newest_allocation = added;
    return memset(added->bytes, 0, size);
}

void fw__free_allocations(fw_coroutine *coro) {
    while (coro->own.newest_allocation) {
        allocation *newest = coro->own.newest_allocation;
        coro->own.newest_allocation = newest->older;
        pool_give_back(&coro_runner(coro)->pool, newest, newest->size);
    }
}

// The cleanups of groups

bool fw_group_defer(fw_group *group, void (*function)(void *argument), void *argument) {
    if (!is_callable(function, __func__) || group->destroyed) return false;
    bool added = push_onto(group->runner, &group->newest_cleanup, function, argument);
    group->runner->group_cleanups += added;
    return added;
}

void fw__run_group_cleanup(fw_group *group) {
    cleanup newest = pop_from(group->runner, &group->newest_cleanup);
    group->runner->group_cleanups--;
    fw_call_as_hook(group->runner, newest.function, newest.argument);
}

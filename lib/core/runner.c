/// The runner itself: making, activating and destroying it, and the update, which is a short list
/// of calls into the scheduler and the extensions. Nothing in the core depends on this file.
#include "../base/checkers.h"
#include "../base/dump_words.h"
#include "../base/lock.h"
#include "cleanup.h"
#include "drive.h"
#include "forks.h"
#include "group.h"
#include "hooks.h"
#include "notes.h"
#include "scheduler.h"

#include <framewise/core/coroutine.h>

#include <float.h>
#include <stdlib.h>

enum { DEFAULT_MAX_WAKES = 100000, DEFAULT_POOLED_STACKS = 1024 };

// Which runner is active

/// Another thread may have destroyed the runner that was active before, so only a list of the whole
/// process's runners can say whether it exists. The lock is held for one walk at most.
static list_node living_runners = {&living_runners, &living_runners};
static spin_lock living_lock;

static void remember_runner(fw_runner *runner) {
    take_lock(&living_lock);
    list_append(&living_runners, &runner->living);
    drop_lock(&living_lock);
}

/// If it is the active one, the one that was active before it takes its place.
static void forget_runner(fw_runner *runner) {
    take_lock(&living_lock);
    list_remove(&runner->living);
    fw_runner *before = runner->active_before, *successor = NULL;
    for (list_node *node = living_runners.next; node != &living_runners; node = node->next) {
        fw_runner *each = CONTAINER_OF(node, fw_runner, living);
        if (each == before) successor = each;
        if (each->active_before == runner) each->active_before = each == before ? NULL : before;
    }
    drop_lock(&living_lock);
    site_replace_active(runner, successor);
}

fw_runner *fw_runner_activate(fw_runner *runner) {
    fw_runner *before = here()->active;
    // Inside a runner's call, what was active comes back by itself as that call ends.
    if (runner && runner != before && here()->kind == SITE_HOST) runner->active_before = before;
    site_activate(runner);
    // The next coroutine must get its turn from the scheduler, which activates its runner again.
    if (here()->runner) queue_forbid_handoffs(&here()->runner->queue);
    return before;
}

fw_runner *fw_runner_active(void) {
    return here()->active;
}

// Making and destroying

static void *default_allocate(void *user, size_t size) {
    (void)user;
    return malloc(size);
}

static void default_deallocate(void *user, void *block, size_t size) {
    (void)user, (void)size;
    free(block);
}

fw_allocator fw_runner_allocator(const fw_runner *runner) {
    if (runner) return runner->pool.allocator;
    return (fw_allocator){.allocate = default_allocate, .deallocate = default_deallocate};
}

static fw_runner_options with_defaults(const fw_runner_options *given) {
    fw_runner_options options = given ? *given : (fw_runner_options){0};
    if (!options.stack_size) options.stack_size = DEFAULT_STACK_SIZE;
    if (!options.max_coroutines) options.max_coroutines = SIZE_MAX;
    if (!options.max_wakes) options.max_wakes = DEFAULT_MAX_WAKES;
    if (!options.pooled_stacks) options.pooled_stacks = DEFAULT_POOLED_STACKS;
    if (!options.allocator.allocate) options.allocator = fw_runner_allocator(NULL);
    return options;
}

fw_runner *fw_runner_create(const fw_runner_options *options) {
    if (options && !options->allocator.allocate != !options->allocator.deallocate) {
        fw_misuse(__func__, "an allocator needs both `allocate` and `deallocate`");
        return NULL;
    }
    fw_runner_options settings = with_defaults(options);
    fw_runner *runner = allocate(settings.allocator, sizeof *runner);
    if (!runner) return NULL;
    *runner = (fw_runner){
        .max_coroutines = settings.max_coroutines,
        .max_wakes = settings.max_wakes,
        .round = 1,
        .words = &dump_words,
        .slots = {.first_free = FW_NO_SLOT},
        .stacks = fw__stacks_create(&settings),
        // A memory checker cannot see a stale pointer to a block that the pool has used again.
        .pool = {.allocator = settings.allocator, .limit = HEAP_IS_CHECKED ? 0 : POOL_FINE_LIMIT},
    };
    if (FW_HAS_REWIND_) runner->host_allocator = settings.allocator;
    if (!runner->stacks) {
        deallocate(settings.allocator, runner, sizeof *runner);
        return NULL;
    }
    fw__queue_init(&runner->queue);
    list_init(&runner->postponed_coros);
    list_init(&runner->postponed_groups);
    fw__group_init(&runner->root, runner, NULL);
    remember_runner(runner);
    if (here()->kind == SITE_HOST) fw_runner_activate(runner);
    return runner;
}

bool fw_runner_set_stack_allocator(fw_runner *runner, fw_allocator allocator) {
    if (!runner || !allocator.allocate || !allocator.deallocate) {
        fw_misuse(__func__, "it needs a runner, and both `allocate` and `deallocate`");
        return false;
    }
    stack_counts stacks = fw__stacks_count(runner->stacks);
    if (stacks.in_use + stacks.pooled == 0) return fw__stacks_supply(runner->stacks, &allocator);
    fw_misuse(__func__, "the runner has stacks already; call it before the first start");
    return false;
}

/// A watch that was never ended would keep its coroutine from being destroyed.
static void end_forgotten_watches(fw_runner *runner) {
    const slot_map *slots = &runner->slots;
    if (slots->count == slots->free_count + slots->retired_count) return;
    for (uint32_t index = 0; index < slots->count; index++) {
        const slot *taken = slots_at(slots, index);
        while (taken->coro) fw_watch_end(taken->coro->own.first_watch);
    }
}

/// A cleanup may make more groups, with cleanups of their own.
static void destroy_groups(fw_runner *runner) {
    do {
        fw_group_destroy(&runner->root);
        if (runner->root.newest_cleanup) fw__run_group_cleanup(&runner->root);
    } while (runner->group_cleanups > 0);
}

static void end_everything(void *destroyed) {
    fw_runner *runner = destroyed;
    runner->destroying = true;
    destroy_groups(runner);
    fw__destroy_extensions(runner);
    end_forgotten_watches(runner);
    fw__remove_all_hooks(runner);
}

static void free_if_unused(fw_runner *runner) {
    if (!runner->destroyed || runner->blocks_out > 0) return;
    fw_allocator allocator = host_allocator(runner);
    fw__pool_destroy(&runner->pool);
    deallocate(allocator, runner, sizeof *runner);
}

void fw_runner_destroy(fw_runner *runner) {
    if (!runner || !fw_runner_may_update(runner, __func__)) return;
    site_call(runner, NULL, SITE_HOOK, end_everything, runner);
    forget_runner(runner);

    fw_allocator allocator = runner->pool.allocator;
    fw__stacks_destroy(runner->stacks);
    fw__queue_destroy(&runner->queue, &allocator);
    slots_destroy(&runner->slots, allocator);
    array_free(&runner->notes, sizeof(wait_note), allocator);
    fw__forget_failed_forks(runner);
    runner->destroyed = true;
    free_if_unused(runner);
}

bool fw_runner_is_destroyed(const fw_runner *runner) {
    return runner->destroyed;
}

// Memory for C++ and JavaScript coroutines

void *fw_runner_take_block(fw_runner *runner, size_t size) {
    void *block = pool_take(&runner->pool, size);
    runner->blocks_out += block != NULL;
    return block;
}

void fw_runner_give_block_back(fw_runner *runner, void *block, size_t size) {
    pool_give_back(&runner->pool, block, size);
    runner->blocks_out--;
    free_if_unused(runner);
}

// What the other layers ask of any runner about rewinding. The rest of that is in lib/rewind.

fw_office_finder *volatile fw_state_finder;

bool fw_runner_is_rewindable(const fw_runner *runner) {
    return runner && is_rewindable(runner);
}

fw_allocator fw_runner_host_allocator(const fw_runner *runner) {
    return host_allocator(runner);
}

const void *fw_state_home(void) {
    const fw_runner *runner = here()->active;
    return fw_runner_is_rewindable(runner) ? runner->pool.allocator.user : NULL;
}

bool fw_may_share(const void *home, const char *kind, const char *call) {
    if (USUALLY(home == fw_state_home()) || !calling_coro(here()->active)) return true;
    fw_misuse(call,
              "coroutine \"%.64s\" uses a shared %s, which cannot go back with a rewindable "
              "runner; make the %s while this coroutine's own runner is active",
              here()->coro->name, kind, kind);
    return false;
}

bool fw_require_ordinary_runner(const char *what, const char *call) {
    if (!FW_HAS_REWIND_ || !fw_state_home()) return true;
    fw_misuse(call, "%s cannot go back with a rewindable runner; use a second, ordinary runner",
              what);
    return false;
}

fw_ticket_office *fw_runner_tickets(const fw_runner *runner) {
    if (runner == here()->active) return runner->tickets;
    take_lock(&living_lock);
    list_node *node = living_runners.next;
    while (node != &living_runners && CONTAINER_OF(node, fw_runner, living) != runner) {
        node = node->next;
    }
    fw_ticket_office *office = node == &living_runners ? NULL : runner->tickets;
    drop_lock(&living_lock);
    return office;
}

// Updating

static void begin_pass(fw_runner *runner, site *outer) {
    site_enter(outer, runner, NULL, SITE_HOOK);
    runner->updating = true;
    runner->site_around_pass = outer;
    runner->pass = ++runner->passes;
    runner->chain = 0;
}

static void end_pass(fw_runner *runner, const site *outer) {
    runner->updating = false;
    site_leave(outer);
}

bool fw_runner_accept_dt(fw_runner *runner, double *dt, const char *call) {
    if (!(*dt >= -DBL_MAX && *dt <= DBL_MAX)) {
        fw_misuse(call, "dt is %g; it must be finite", *dt);
        return false;
    }
    if (*dt < 0) {
        *dt = 0;
        fw_warn_once(runner, FW_WARNING_NEGATIVE_DT, "a negative dt counts as 0");
    }
    return true;
}

void fw_runner_update(fw_runner *runner, double dt) {
    if (!fw_runner_may_update(runner, __func__)) return;
    if (!fw_runner_accept_dt(runner, &dt, __func__)) return;
    site outer;
    begin_pass(runner, &outer);
    runner->updates++;
    runner->dt = dt;
    runner->elapsed = fw_sum_add(runner->elapsed, dt);
    runner->slots.inserted = runner->slots.count;
    fw__queue_advance(&runner->queue);
    count_down_pause_checks(runner);

    fw__tell_extensions(runner, FW_BEFORE_HOOKS);
    announce(runner, EVENT_BEFORE_UPDATE, FW_NO_HANDLE);
    fw__tell_extensions(runner, FW_AFTER_HOOKS);
    fw__run_woken(runner);
    runner->reached = runner->elapsed;
    fw__tell_extensions(runner, FW_BEFORE_DUE);
    // Until here, a wait that begins will have lasted through some of this update.
    runner->now = (wait_start){runner->updates, runner->elapsed.whole + runner->elapsed.fraction};
    fw__run_due(runner);
    fw__run_woken(runner);
    fw__tell_extensions(runner, FW_AFTER_WOKEN);
    if (runner->first_failed_fork) fw__check_failed_forks(runner);
    announce(runner, EVENT_AFTER_UPDATE, FW_NO_HANDLE);
    fw__stacks_trim(runner->stacks);
    end_pass(runner, &outer);
}

void fw_runner_flush(fw_runner *runner) {
    if (!fw_runner_may_update(runner, __func__)) return;
    site outer;
    begin_pass(runner, &outer);
    fw__run_woken(runner);
    fw__tell_extensions(runner, FW_AFTER_WOKEN);
    end_pass(runner, &outer);
}

void fw_runner_run_alone(fw_runner *runner, fw_driver *wake, void *user) {
    if (!fw_runner_may_update(runner, __func__)) return;
    site outer;
    begin_pass(runner, &outer);
    run_queue *queue = &runner->queue;
    list_append_all(&queue->aside, &queue->urgent);
    list_append_all(&queue->aside, &queue->woken);
    call_noexcept(wake, user);
    fw__run_woken(runner);
    list_append_all(&queue->woken, &queue->aside);
    end_pass(runner, &outer);
}

void fw_runner_drive_now(fw_runner *runner, fw_driver *call, void *user) {
    if (!fw_runner_may_update(runner, __func__)) return;
    site outer;
    begin_pass(runner, &outer);
    call_noexcept(call, user);
    end_pass(runner, &outer);
}

// Reading the runner's state

size_t fw_runner_count(const fw_runner *runner) {
    return runner->running;
}

bool fw_runner_is_running(const fw_runner *runner, fw_handle handle) {
    return find_alive(runner, handle) != NULL;
}

bool fw_is_running(fw_handle handle) {
    const fw_runner *runner = require_runner(__func__);
    return runner && find_alive(runner, handle);
}

uint64_t fw_runner_frame(const fw_runner *runner) {
    return runner->updates;
}

double fw_runner_dt(const fw_runner *runner) {
    return runner->dt;
}

fw_sum fw_runner_elapsed(const fw_runner *runner) {
    return runner->elapsed;
}

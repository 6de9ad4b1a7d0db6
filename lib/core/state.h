/// The core's structs, and the table of the states that a coroutine may be in. Each field in that
/// table says where it is written, and tests/model/validate.c checks a whole runner against it.
///
/// A coroutine is *due* if it is queued for an update, and *benched* if it was set aside because it
/// was paused when its turn came. A *pin* keeps its memory (ending.h), and a *claim* its slot and
/// its outcome (watch.h). A *receipt* is an outcome that its receiver has yet to resume with.
#ifndef FW_STATE_H
#define FW_STATE_H

#include "../base/list.h"
#include "../base/pool.h"
#include "../base/slots.h"
#include "../context/context.h"

#include <framewise/detail/core.h>

#include <string.h>

/// How far a coroutine is on its way out. A coroutine only ever moves down this list.
typedef enum coro_phase {
    PHASE_ALIVE,
    PHASE_ENDING,     ///< Its children are being stopped and its cleanups run.
    PHASE_CONCLUDING, ///< Its `finished` hooks are being called.
    PHASE_ENDED,      ///< It keeps its slot for as long as somebody has a claim on its outcome.
    PHASE_GONE,       ///< Its slot is free. The memory stays while a call is still using it.
    PHASE_DESTROYED,  ///< Its type is done with it. The memory stays while it has `receipts`.
} coro_phase;

/// Where in the run queue a coroutine stands.
typedef enum coro_place {
    PLACE_NONE,          ///< It is running, asleep or over.
    PLACE_DUE,           ///< In one of the two arrays, at `position`.
    PLACE_WOKEN,         ///< In the woken or the urgent list, or set aside by a focus: see drive.h.
    PLACE_LAST,          ///< It runs once nothing else is left to.
    PLACE_OVERDUE,       ///< It was benched when due, and has been resumed since.
    PLACE_BENCHED_DUE,   ///< It was paused when its turn as a due coroutine came.
    PLACE_BENCHED_WOKEN, ///< It was paused when its turn as a woken coroutine came.
} coro_place;

/// What a coroutine is waiting for.
typedef enum coro_waiting {
    WAITS_FOR_TURN = 1, ///< It has no wait record: it has yielded, or has yet to begin.
    WAITS_POLLED = 2,   ///< Its wait is asked in each update whether it is over.
    WAITS_FOR_WAKE = 4, ///< Its wait sleeps until something wakes it.
    WAITS_ANYHOW = 7,
} coro_waiting;

/// Every legal state of a coroutine that is neither `executing` nor pinned. One that is may be on
/// its way between two rows.
///
/// The flags add these rules. Only a coroutine that is alive may be benched, and only while it is
/// paused. `withholding` needs a coroutine that is concluding or has ended, and not by a stop. A
/// coroutine that has ended stays in its slot only while it is `kept` or has a watch.
// clang-format off
#define LEGAL_STATES(ROW)                                                                        \
    /*  phase         place                may be waiting for               in words */         \
    ROW(PHASE_ALIVE,  PLACE_NONE,          WAITS_FOR_WAKE,                  "asleep")            \
    ROW(PHASE_ALIVE,  PLACE_DUE,           WAITS_ANYHOW,                    "due in an update")  \
    ROW(PHASE_ALIVE,  PLACE_WOKEN,         WAITS_ANYHOW,                    "woken, or new")     \
    ROW(PHASE_ALIVE,  PLACE_LAST,          WAITS_FOR_WAKE,                  "giving way")        \
    ROW(PHASE_ALIVE,  PLACE_BENCHED_DUE,   WAITS_ANYHOW,                    "paused when due")   \
    ROW(PHASE_ALIVE,  PLACE_BENCHED_WOKEN, WAITS_ANYHOW,                    "paused when woken") \
    ROW(PHASE_ALIVE,  PLACE_OVERDUE,       WAITS_ANYHOW,                    "resumed when due")  \
    ROW(PHASE_ENDING, PLACE_NONE,          WAITS_FOR_TURN,                  "outlasting a child") \
    ROW(PHASE_ENDED,  PLACE_NONE,          WAITS_FOR_TURN,                  "keeping its outcome")
// clang-format on

/// All that must be released as a coroutine ends. If these are all NULL it may skip the phases of
/// ending, so anything that would leak then belongs in this struct.
typedef struct belongings {
    fw_coroutine *newest_child;
    struct cleanup *newest_cleanup;
    struct allocation *newest_allocation;
    struct waker_table *wakers;
    fw_watch *first_watch;
    const fw_error *error;
} belongings;

/// One started task, in one block of the runner's pool:
///
///     [ fw_coroutine ][ fiber ][ arguments ][ type's state ][ result ][ name ][ ledger ]
///
/// The fiber is for a coroutine with a stack, and the ledger for a task form or a task with a drop.
struct fw_frame {
    const fw_frame_type *type;
    const char *name;
    void *user;
    fw_handle handle;
    fw_handle parent;
    fw_group *group; ///< Holds a reference.

    /// Each is in its owner's list of children, or else in its group's members. Newest first.
    fw_coroutine *owner;
    fw_coroutine *older_sibling;
    fw_coroutine **linked_from; ///< The pointer that leads here, or NULL once it has left.

    belongings own;
    list_node node; ///< In the list that `place` names, or among the postponed stops.

    uint32_t size; ///< Of the whole block.
    uint32_t result_size;
    union {
        uint32_t wakes;    ///< While it is alive: how often it has been woken in `wakes_pass`.
        uint32_t receipts; ///< After that: how many receivers have yet to resume with its outcome.
    };
    uint32_t wakes_pass;
    uint16_t round; ///< The runner's `round` when it, or the top of its owners, was started.
    uint16_t pins;  ///< Calls in progress that need the coroutine's memory to stay.
    uint8_t arguments_size;
    uint8_t status;        ///< An fw_status.
    bool kept : 1;         ///< A fork whose outcome has been neither joined nor dropped.
    bool paused : 1;       ///< `fw_pause` has been called on this very coroutine.
    bool handled : 1;      ///< Its error has been received or reported.
    bool withholding : 1;  ///< It has ended, and its type has yet to release the outcome.
    bool warned : 1;       ///< It has been named in a warning about the wake limit.
    bool hands_over : 1;   ///< It ended in its own turn, so its awaiter runs next.
    bool ends_in_full : 1; ///< Its end calls a callback, even if it has no belongings.
    bool has_ledger : 1;
    bool is_form : 1;
    /// It is a form whose failure only says how a wait ended: by a timeout, a stop or a close.
    bool is_answer : 1;
    bool is_fork : 1; ///< It was started by `fw_fork`, so its joiners count on its outcome.
    bool warned_of_forks : 1;
    bool ends_after_step : 1; ///< Its step has called `fw_step_end_children`.
    bool postponed : 1;       ///< It has been stopped too deep inside other stops: see stop.c.

    // A resume touches only what follows, and a step the start of `storage` too.
    FW_ALIGNED_ uint8_t phase; ///< A coro_phase. Written by ending.c.
    bool under_pause : 1;      ///< It or one of its owners is `paused`.
    bool stackless : 1;
    bool unguarded : 1;         ///< Its stack has no guard, and is checked after each turn.
    bool may_point_outside : 1; ///< It is a step of a custom type, with room for an address.
    uint8_t place;              ///< A coro_place. Written by queue.h and queue.c.
    /// Its body, its step or a callback of its wait is in progress. Written by scheduler.c.
    bool executing;
    uint32_t resumes;
    union {
        uint32_t position; ///< While it is due.
        uint64_t order;    ///< When it was benched or, once it has ended, when it did.
    };
    struct wait_record *wait; ///< NULL if it only waits for a turn. Written by wait.h and wait.c.
    union {
        fw_step (*step)(void *state); ///< If it is stackless.
        context suspended;            ///< If it is not.
    };
    FW_ALIGNED_ unsigned char storage[];
};

typedef struct fiber {
    FW_ALIGNED_ stack *stack; ///< NULL once it has gone back to the pool.
    void (*body)(void *arguments);
} fiber;

/// What must be given back or dropped if nobody receives the coroutine's result: see loans.h.
typedef struct ledger {
    FW_ALIGNED_ struct loan *newest_loan;
    void (*drop)(void *result);
    const char *file; ///< With `line`, where the wait that started this form is: see notes.h.
    int line;
    uint8_t fate; ///< An fw_fate: the best that any receiver has done with the result so far.
    bool has_result;
} ledger;

/// The outcomes that a wait has collected, held until its coroutine resumes or is stopped.
typedef struct handover {
    struct loan *receipts; ///< For results, newest first.
    fw_coroutine *failed;  ///< The coroutine whose failure it has collected, or NULL.
} handover;

/// When a wait began, for inspection.
typedef struct wait_start {
    uint64_t update;
    double seconds;
} wait_start;

/// Any wait but the plain yield: a type that can finish or undo it, and that type's state.
typedef struct wait_record {
    const fw_wait_type *type;
    fw_coroutine *coro;
    uint32_t size;
    bool passes_on;      ///< If it finishes with FW_FAILED, the coroutine fails.
    bool decided;        ///< It has been woken with an outcome that cannot be undone.
    bool keeps_turn : 1; ///< From `fw_wait_keep_turn`.
    bool stands_in : 1;  ///< From `fw_wait_stand_in`.
    uint8_t status; ///< How it ended, if a pause has kept its coroutine from going on with that.
    bool (*test)(void *argument); ///< From `fw_wait_set_test`, or NULL.
    void *argument;
    wait_start began;
    FW_ALIGNED_ unsigned char state[];
} wait_record;

typedef enum watch_role {
    WATCH_JOINER,
    WATCH_AWAITER,
    WATCH_BYSTANDER, ///< Receives nothing, and is detached as soon as the coroutine has ended.
} watch_role;

/// A claim on a coroutine's outcome.
struct fw_watch {
    fw_coroutine *coro; ///< NULL once detached.
    list_node
        node; ///< A ring through all of the coroutine's watches; those yet to be told come first.
    void (*ended)(void *user, fw_status status);
    void *user;
    fw_handle watcher; ///< The coroutine that began it, if one did.
    watch_role role;
    bool told;
};

/// Coroutines that are paused and stopped together. Scopes are made of these.
struct fw_group {
    fw_runner *runner;
    fw_group *parent;   ///< Holds a reference. NULL for the root.
    list_node children; ///< Oldest first. A destroyed one stays until it is freed.
    list_node node;     ///< In the parent's `children`.
    fw_coroutine *newest_member;
    list_node bench; ///< Coroutines whose turn came while this group was paused.
    void *scope;
    void (*on_destroyed)(void *scope);
    struct cleanup *newest_cleanup;

    /// Names the latest focus that took it in. Those inside a focus have higher numbers than it.
    uint64_t focus;
    // While it is the top of a focus: see drive.c.
    fw_group *outer_focus;
    list_node sidelined_woken, sidelined_overdue; ///< Out of focus when their turn came.

    /// The nearest paused group, from this one outwards, as of the runner's count of `pauses`.
    fw_group *paused_by;
    uint64_t paused_by_as_of;

    size_t references; ///< Its creator, its coroutines, its children, and walks that stand on it.
    uint32_t stops;    ///< How many calls are stopping it now.
    bool paused, destroyed;
    bool cleared; ///< It is destroyed, its cleanups have run, and its creator's reference is gone.

    list_node postponed_node; ///< Among the postponed stops, if it is `postponed`.
    bool postponed, postponed_destroy;
};

/// The coroutines that have a turn coming. A sleeping coroutine is in none of its parts.
typedef struct run_queue {
    /// Coroutines that wait for a frame or on a condition, oldest wait first: `due` for this update
    /// and `next` for the one after. They are arrays so that the runner can prefetch. One that ends
    /// leaves a QUEUE_GAP behind.
    fw_coroutine **due, **next;
    uint32_t cursor, due_count, next_count;
    /// Below this index of `due`, a coroutine that yields may hand off straight to its successor.
    uint32_t handoff_limit;
    uint32_t next_gaps, capacity;

    list_node urgent;  ///< An awaited child, or its awaiter: these run before anything else.
    list_node woken;   ///< These run after all that were due.
    list_node aside;   ///< Woken ones that must not run yet: see `fw_runner_run_alone`.
    list_node last;    ///< These run after all that are woken.
    list_node overdue; ///< These run first in the next update.

    // While a driver runs one group alone: see drive.c.
    uint64_t focus;    ///< Zero if none does.
    uint32_t floor;    ///< The entries of `next` below this index are all out of focus.
    uint32_t closings; ///< How often the gaps in `next` have been closed, which moves its entries.
} run_queue;

struct fw_runner {
    run_queue queue;
    bool needs_full_turns; ///< No turn may take a short way: see `fw__review_short_ways`.
    uint8_t pause_checks;  ///< For how many more updates a due coroutine may be in a paused group.
    bool updating;         ///< In an update or a flush.
    bool destroying, destroyed;
    bool reporting_refusal; ///< The hooks are being told of a start that could not be served.
    uint32_t group_stops;   ///< Calls of `fw_group_stop` in progress.

    const struct site *site_around_pass; ///< While `updating`: the update's caller. See site.h.

    uint32_t stop_depth; ///< Stops in progress, one inside another.
    list_node postponed_coros, postponed_groups;

    handover handover;
    struct loan *loans_to_close;
    bool closing_loans;

    size_t running;
    size_t max_coroutines;
    uint32_t max_wakes;
    uint32_t pass;   ///< Names the update, flush or driven frame in which wakes are being counted.
    uint32_t passes; ///< The source of `pass`.
    // What bounds coroutines that start one another: see `schedule` in start.c.
    uint32_t chain;       ///< The `wakes` of the woken coroutine that is running.
    uint16_t chain_round; ///< Its `round`.
    uint16_t round;       ///< Names the latest run through the woken coroutines. Never 0.
    uint64_t offspring;   ///< Starts in this round by coroutines that were started in it.
    uint64_t started;
    uint64_t sequence; ///< The source of every coroutine's `order` and every waker's ticket.

    uint64_t updates;
    double dt;
    fw_sum elapsed;
    fw_sum reached; ///< `elapsed`, which it lags by `dt` in the first part of an update.
    wait_start now; ///< The latest update to have reached its end, ready for a wait to copy.

    fw_group *in_focus; ///< Holds a reference. NULL if everyone runs.

    struct failed_fork *first_failed_fork, *last_failed_fork; ///< See forks.h.
    uint64_t forks;
    const stack *returned_stack; ///< The stack of the body that has returned and is ending now.

    size_t group_cleanups; ///< How many have yet to run.
    size_t paused_groups;
    uint64_t pauses; ///< How often a group has been paused. It dates each group's `paused_by`.
    fw_group root;

    fw_extension *newest_extension;
    fw_array notes;                    ///< Of wait_note, by slot: see notes.h.
    const struct fw_dump_words *words; ///< For the gdb script: see dump_words.h.
    slot_map slots;
    stack_pool *stacks;
    size_t blocks_out; ///< Of `fw_runner_take_block`. They keep this struct and the pool.
    pool pool;

    // The rest belongs to the host. A checkpoint holds the fields above, and none of these.

    struct hook_set *first_hooks;
    struct announcement *first_announcement;
    uint32_t newest_hooks_id;
    uint32_t turn_hooks;     ///< How many hook sets have `resumed` or `suspended`.
    uint32_t lifetime_hooks; ///< How many have `started` or `finished`.
    uint32_t warnings_given; ///< A bit for each kind that `fw_warn_once` has given.

    // See "Which runner is active" in runner.c.
    list_node living;
    FW_ATOMIC_(fw_runner *) active_before;

    fw_allocator host_allocator;      ///< The pool's too, unless the runner is rewindable.
    struct fw_ticket_office *tickets; ///< NULL unless it is rewindable.
};

static inline bool is_rewindable(const fw_runner *runner) {
    return FW_HAS_REWIND_ && runner->pool.is_in_arena;
}

static inline fw_allocator host_allocator(const fw_runner *runner) {
    return FW_HAS_REWIND_ ? runner->host_allocator : runner->pool.allocator;
}

/// The pool's calls, for a block that a restore must leave alone.
static inline void *take_for_host(fw_runner *runner, size_t size) {
    return is_rewindable(runner) ? allocate(runner->host_allocator, size)
                                 : pool_take(&runner->pool, size);
}

static inline void give_back_for_host(fw_runner *runner, void *block, size_t size) {
    if (is_rewindable(runner)) {
        deallocate(runner->host_allocator, block, size);
    } else {
        pool_give_back(&runner->pool, block, size);
    }
}

// Reading a coroutine

static inline bool is_alive(const fw_coroutine *coro) {
    return coro->phase == PHASE_ALIVE;
}

/// How often the coroutine has been woken in this update, flush or frame of a skip.
static inline uint32_t count_of_wakes(const fw_runner *runner, fw_coroutine *coro) {
    if (coro->wakes_pass != runner->pass) {
        coro->wakes_pass = runner->pass;
        coro->wakes = 0;
    }
    return coro->wakes;
}

static inline bool is_benched(const fw_coroutine *coro) {
    return coro->place >= PLACE_BENCHED_DUE;
}

static inline fw_runner *coro_runner(const fw_coroutine *coro) {
    return coro->group->runner;
}

/// The coroutine that a handle names, if it has not begun to end.
static inline fw_coroutine *find_alive(const fw_runner *runner, fw_handle handle) {
    fw_coroutine *coro = slots_find(&runner->slots, handle);
    return coro && is_alive(coro) ? coro : NULL;
}

/// A body that runs on after its group was destroyed belongs to the nearest one that was not, so
/// that what an entity starts as it dies still ends with the level.
static inline fw_group *coro_group(const fw_coroutine *coro) {
    fw_group *group = coro->group;
    while (group->destroyed) group = group->parent;
    return group;
}

/// The next coroutine in a walk over `top` and all that it owns, owners first. Unless `descend`,
/// the walk passes over what `coro` owns.
static inline fw_coroutine *next_owned(const fw_coroutine *coro, const fw_coroutine *top,
                                       bool descend) {
    if (descend && coro->own.newest_child) return coro->own.newest_child;
    while (coro != top && !coro->older_sibling) coro = coro->owner;
    return coro == top ? NULL : coro->older_sibling;
}

static inline fiber *coro_fiber(fw_coroutine *coro) {
    return (fiber *)(void *)coro->storage;
}

static inline unsigned char *coro_arguments(fw_coroutine *coro) {
    return coro->stackless ? coro->storage : coro->storage + sizeof(fiber);
}

/// A step whose locals lie elsewhere, as a C++ coroutine's do, has their address first in its
/// state. For one that `may_point_outside`, this gives that word, which is good only for
/// prefetching.
static inline const void *step_locals(const fw_coroutine *coro) {
    const void *locals;
    memcpy(&locals, coro->storage, sizeof locals);
    return locals;
}

static inline unsigned char *coro_state(fw_coroutine *coro) {
    return coro_arguments(coro) + pool_round(coro->arguments_size);
}

static inline unsigned char *coro_result(fw_coroutine *coro) {
    return coro_state(coro) + pool_round(coro->type->state_size);
}

/// The coroutine must have one.
static inline ledger *coro_ledger(fw_coroutine *coro) {
    return (ledger *)(void *)((char *)coro + coro->size) - 1;
}

#endif

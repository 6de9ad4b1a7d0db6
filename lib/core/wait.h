/// Waits. Every wait but the plain yield is a record: a type that can finish or undo it, and its
/// state. Bodies and steps set one up by the same code, which gives an `fw_step`. A step returns
/// that to the scheduler, and a body passes it to `fw_suspend`. The calls by which a body or a step
/// fails or returns are here too, since they also give the scheduler an `fw_step`.
#ifndef FW_WAIT_H
#define FW_WAIT_H

#include "errors.h"
#include "site.h"

static inline wait_record *wait_of(const void *state) {
    return CONTAINER_OF(state, wait_record, state);
}

/// The state of the coroutine's wait if it is of that type, or NULL.
static inline void *wait_state(const fw_coroutine *coro, const fw_wait_type *type) {
    return coro->wait && coro->wait->type == type ? coro->wait->state : NULL;
}

/// As `fw_wait_begin`, but leaves the state uncleared.
static ALWAYS_INLINE void *open_wait(const fw_wait_type *type, size_t size) {
    // Leave room for a handover, which `hold_outcome` in scheduler.c may put in place of the state.
    size_t room = size > sizeof(handover) ? size : sizeof(handover);
    size_t whole_size = room < INT32_MAX ? sizeof(wait_record) + room : SIZE_MAX;
    fw_coroutine *coro = here()->coro;
    fw_runner *runner = here()->runner;
    wait_record *wait = pool_take(&runner->pool, whole_size);
    if (RARELY(!wait)) {
        fw__error_no_memory(coro, "a wait");
        return NULL;
    }
    *wait = (wait_record){
        .type = type, .coro = coro, .size = (uint32_t)whole_size, .began = runner->now};
    coro->wait = wait;
    return wait->state;
}

/// Disposes of the coroutine's wait, and of any wake that it has had.
void fw__end_wait(fw_coroutine *coro);

/// As `fw__end_wait`, inside a callback of that wait. Returns the record, which it has not freed.
static inline wait_record *dispose_in_callback(fw_runner *runner, fw_coroutine *coro) {
    wait_record *wait = coro->wait;
    coro->wait = NULL;
    queue_remove(&runner->queue, coro);
    if (wait->type->dispose) wait->type->dispose(wait->state);
    return wait;
}

/// Puts the coroutine back in a record from `dispose_in_callback`, as a wait of another type.
static inline void reuse_wait(wait_record *wait, const fw_wait_type *type) {
    fw_coroutine *coro = wait->coro;
    *wait = (wait_record){.type = type, .coro = coro, .size = wait->size, .began = wait->began};
    coro->wait = wait;
}

/// Frees a wait that has nothing left to dispose of, and `size` bytes of state. Its coroutine must
/// be in no queue.
static inline void drop_wait(fw_runner *runner, wait_record *wait, size_t size) {
    wait->coro->wait = NULL;
    pool_give_back(&runner->pool, wait, sizeof *wait + size);
}

/// `fw_may_wait` and `fw_may_step`, with the usual case inline.
static inline bool may_wait(const char *call) {
    return USUALLY(caller_is(SITE_BODY) && is_alive(here()->coro)) || fw_may_wait(call);
}

static inline bool may_step(const char *call) {
    const fw_coroutine *coro = here()->coro;
    return USUALLY(caller_is(SITE_STEP) && is_alive(coro) && !coro->wait) || fw_may_step(call);
}

/// Wakes a coroutine that sleeps in a wait. One that is `urgent` runs before anything else.
void fw__wake(fw_coroutine *coro, bool urgent);

/// If the caller is a body, fails it for want of memory in `call`, and does not return.
void fw__fail_body_for_memory(const char *call);

#endif

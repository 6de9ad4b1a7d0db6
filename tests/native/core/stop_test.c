// A stop is synchronous, whoever calls it and whatever the target is in the middle of.
#include "actors.h"

#include <stdlib.h>

typedef enum wait_call { YIELD, HANDLE, UNTIL, PARK, AWAIT, TRY_AWAIT, JOIN, WAIT_CALLS } wait_call;

static FW_COROUTINE(stops_itself_then, (wait_call, call), (fw_handle, kept)) {
    note_end("self");
    bool flag = true;
    bool *pointer = &flag;
    fw_waker waker = fw_waker_make();
    fw_wake(waker);
    char *memory_of_mine = memcpy(fw_alloc(6), "valid", 6);
    note("stop=%d", fw_stop(fw_self()));
    note("%s", memory_of_mine);
    switch (call) {
    case YIELD: fw_yield(); break;
    case HANDLE: fw_yield_handle(kept); break;
    case UNTIL: fw_yield_until(FW_PREDICATE(is_set, pointer)); break;
    case PARK: fw_park(waker, "woken already"); break;
    case AWAIT: fw_await(says("child")); break;
    case TRY_AWAIT: fw_try_await(says("child"), FW_DISCARD, NULL); break;
    default: fw_join(kept, FW_DISCARD, NULL); break;
    }
    note("went on");
}

TEST(a_body_that_stops_itself_runs_on_to_a_wait_which_takes_nothing_and_never_returns) {
    fw_handle kept = fw_fork(fw_eager(gives(1, 0)));
    note_lifetimes();
    for (wait_call call = 0; call < WAIT_CALLS; call++) {
        set_context("wait %d", call);
        fw_start(fw_named(stops_itself_then(call, kept), "self"));
        update(3);
        CHECK_LOG("+self ~self -self:STOPPED stop=1 valid");
        CHECK_STATE(kept, "kept");
        CHECK_INT(fw_inspect_runner(runner).stacks_in_use, 0);
    }
}

static FW_COROUTINE_OF(int, acts_once_stopped, (fw_handle *, started)) {
    fw_stop(fw_self());
    CHECK(!fw_stop(fw_self()));
    CHECK(!fw_is_running(fw_self()));
    CHECK_INT(fw_spawn(says("spawned")).id, 0);
    CHECK_INT(fw_fork(says("forked")).id, 0);
    *started = fw_start(repeats("started"));
    note_end("deferred late");
    note("leaving");
    return 7;
}

static FW_COROUTINE(tries_the_stopped, (fw_handle *, started)) {
    int value = 0;
    fw_status status = fw_try_await(acts_once_stopped(started), FW_OUT(value), NULL);
    note("%s %d", fw_status_name(status), value);
}

TEST(a_stopped_body_may_start_without_a_parent_but_not_spawn_fork_or_give_a_result) {
    fw_handle started;
    fw_start(tries_the_stopped(&started));
    update(1);
    CHECK_LOG("leaving ~deferred late FW_STOPPED 0 started");
    CHECK(fw_is_running(started));
    CHECK_INT(slot_of(started).parent.id, 0);
    update(1);
    CHECK_LOG("started");
}

static FW_COROUTINE(stops, (const fw_handle *, target)) {
    note_end("stopper");
    note("stop=%d", fw_stop(*target));
    fw_yield();
    note("stopper lives");
}

static FW_COROUTINE(awaits_a_mutiny, (const fw_handle *, top), (int, depth)) {
    note_end(depth ? "top" : "middle");
    fw_await(depth ? awaits_a_mutiny(top, depth - 1) : stops(top));
    note("went on");
}

TEST(a_coroutine_may_stop_its_ancestor) {
    fw_handle top = FW_NO_HANDLE;
    top = fw_start(awaits_a_mutiny(&top, 1));
    update(2);
    CHECK_LOG("~stopper ~middle ~top stop=1");
    CHECK_INT(fw_runner_count(runner), 0);
}

static FW_COROUTINE(is_stopped_by_an_eager_child, (bool, owned)) {
    fw_handle self = fw_self();
    note_end("starter");
    (owned ? fw_spawn : fw_start)(fw_eager(stops(&self)));
    note("starter runs on");
    fw_yield();
    note("went on");
}

TEST(an_eager_child_may_stop_the_starter_that_is_still_in_the_call) {
    fw_start(is_stopped_by_an_eager_child(false));
    update(2);
    CHECK_LOG("~starter stop=1 starter runs on stopper lives ~stopper");
    fw_start(is_stopped_by_an_eager_child(true));
    update(2);
    CHECK_LOG("~stopper ~starter stop=1 starter runs on");
}

static FW_COROUTINE(stops_itself_then_starts_eagerly) {
    fw_handle self = fw_self();
    char *text = memcpy(fw_alloc(5), "mine", 5);
    fw_stop(self);
    fw_handle tenant = fw_start(fw_eager(repeats("tenant")));
    CHECK(tenant.id != self.id && fw_self().id != tenant.id);
    note("%s", text);
    fw_yield();
}

TEST(a_stopped_body_keeps_its_stack_and_memory_from_the_next_coroutine) {
    fw_start(stops_itself_then_starts_eagerly());
    update(2);
    CHECK_LOG("tenant mine tenant");
}

typedef struct entity {
    fw_group *group;
    int health;
} entity;

static void reads_entity(void *argument) {
    note("health=%d", ((entity *)argument)->health);
}

static FW_COROUTINE(lives, (entity *, self), (bool, dies)) {
    fw_defer(reads_entity, self);
    fw_yield();
    if (dies) {
        fw_group_destroy(self->group);
        free(self);
        note("freed");
    }
    yield_for_ever();
}

TEST(an_entity_may_stop_its_coroutines_and_free_itself_from_one_of_them) {
    entity *orc = malloc(sizeof *orc);
    *orc = (entity){fw_group_create(fw_group_root(runner), NULL, NULL), 3};
    fw_group_start(orc->group, lives(orc, true));
    fw_group_start(orc->group, lives(orc, false));
    update(3);
    CHECK_LOG("health=3 health=3 freed");
}

static bool stops_and_holds(void *target) {
    stop_cleanup(*(void **)target);
    return true;
}

static FW_COROUTINE(stops_from_a_predicate, (void *, target)) {
    note_end("waiter");
    fw_yield_until(FW_PREDICATE(stops_and_holds, target));
    note("went on");
}

TEST(a_predicate_may_stop_its_own_coroutine) {
    fw_handle self;
    self = fw_start(stops_from_a_predicate(&self));
    fw_start(repeats("next"));
    update(2);
    CHECK_LOG("next ~waiter stop=1 next");
}

TEST(a_predicate_may_stop_the_next_in_line) {
    fw_handle next;
    fw_start(stops_from_a_predicate(&next));
    next = fw_start(repeats("next"));
    fw_start(repeats("last"));
    update(2);
    CHECK_LOG("next last stop=1 went on ~waiter last");
}

TEST(stopping_what_is_already_ending_returns_false) {
    fw_handle a = fw_start(idles("a"));
    fw_handle b = fw_start(idles("b"));
    update(1);
    fw_defer_on(a, stop_cleanup, &b);
    fw_defer_on(b, stop_cleanup, &a);
    CHECK(fw_stop(a));
    CHECK_LOG("stop=0 ~b stop=1 ~a");
}

static FW_COROUTINE(owns_one, (fw_handle *, child)) {
    note_end("owner");
    *child = fw_spawn(idles("child"));
    yield_for_ever();
}

TEST(a_cleanup_that_stops_the_owner_finds_all_cleanups_done_when_the_stop_returns) {
    fw_handle child;
    fw_handle owner = fw_start(owns_one(&child));
    update(1);
    fw_defer_on(child, stop_cleanup, &owner);
    fw_stop(child);
    CHECK_LOG("~child ~owner stop=1");
}

static void stops_at_start(void *user, fw_handle handle, fw_handle parent) {
    (void)user;
    if (parent.id) stop_cleanup(&handle);
}

static void stops_the_parent_at_start(void *user, fw_handle handle, fw_handle parent) {
    (void)user, (void)handle;
    if (parent.id) stop_cleanup(&parent);
}

static FW_COROUTINE(starts_each_way) {
    note_end("starter");
    CHECK(!fw_is_running(fw_spawn(fw_eager(says("never")))));
    fw_await(says("never"));
    note("went on");
}

TEST(a_started_hook_may_stop_the_new_coroutine) {
    fw_runner_add_hooks(runner, &(fw_hooks){.started = stops_at_start}, NULL);
    fw_start(starts_each_way());
    update(1);
    CHECK_LOG("stop=1 stop=1 ~starter");
    CHECK_REPORT(FW_ERROR_STOPPED, "starts_each_way");
}

TEST(a_started_hook_may_stop_the_starter) {
    fw_runner_add_hooks(runner, &(fw_hooks){.started = stops_the_parent_at_start}, NULL);
    fw_task child = says("never");
    fw_start(starts_each_way());
    fw_start(awaits(&child));
    update(1);
    CHECK_LOG("~starter stop=1 stop=1");
    CHECK_INT(fw_runner_count(runner), 0);
}

static void stops_on_resume(void *user, fw_handle handle) {
    (void)user;
    stop_cleanup(&handle);
}

TEST(a_resumed_or_suspended_hook_may_stop_its_coroutine) {
    const fw_hooks sets[] = {{.resumed = stops_on_resume}, {.suspended = stops_on_resume}};
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        fw_start(idles("a"));
        update(1);
        uint32_t id = fw_runner_add_hooks(runner, &sets[i], NULL);
        update(2);
        CHECK_LOG("~a stop=1");
        fw_runner_remove_hooks(runner, id);
    }
}

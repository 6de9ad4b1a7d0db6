#include "validate.h"

#include "queue.h"

#define REQUIRE(condition, rule) \
    if (!(condition)) return rule
#define CHECK(call) \
    if ((broken = (call))) return broken

/// What the coroutines add up to.
typedef struct census {
    size_t running, due, woken, free_slots;
} census;

// One coroutine

static coro_waiting waiting_of(const fw_coroutine *coro) {
    if (!coro->wait) return WAITS_FOR_TURN;
    return coro->wait->type->polled ? WAITS_POLLED : WAITS_FOR_WAKE;
}

static bool is_in_the_table(const fw_coroutine *coro) {
#define MATCHES(row_phase, row_place, waiting, words) \
    || (coro->phase == (row_phase) && coro->place == (row_place) && waiting_of(coro) & (waiting))
    return false LEGAL_STATES(MATCHES);
}

/// Worked out afresh, since the answer that groups remember is one of the things being checked.
static bool is_in_paused_group(const fw_coroutine *coro) {
    const fw_group *group = coro->group;
    while (group && !group->paused) group = group->parent;
    return group != NULL;
}

static const char *check_state(const fw_coroutine *coro) {
    bool at_rest = !coro->executing && coro->pins == 0;
    REQUIRE(!at_rest || is_in_the_table(coro), "a coroutine at rest is in a legal state");
    REQUIRE(is_alive(coro) == (coro->status == FW_PENDING), "only an ending gives a status");
    REQUIRE(is_alive(coro) || coro->place == PLACE_NONE, "only a living coroutine is queued");
    REQUIRE(!is_benched(coro) || coro->under_pause || is_in_paused_group(coro),
            "only a paused coroutine is benched");
    REQUIRE(coro->place != PLACE_DUE || coro_runner(coro)->pause_checks > 0 ||
                !is_in_paused_group(coro),
            "no short cut runs a coroutine whose group is paused");
    REQUIRE(!coro->wait || !coro->wait->test || coro->wait->type->polled,
            "only a polled wait has a test");
    REQUIRE(!coro->wait || coro->wait->coro == coro, "a wait knows its coroutine");
    REQUIRE(coro->status != FW_FAILED || coro->own.error, "a failure has its error");
    REQUIRE(!coro->withholding || (coro->phase >= PHASE_CONCLUDING && coro->status != FW_STOPPED),
            "only a return or a failure is withheld");
    REQUIRE(coro->ends_in_full ||
                !(coro->has_ledger || coro->type->final_suspend || coro->type->destroy),
            "a coroutine with something to call at its end does not end quietly");
    REQUIRE(!coro->is_form || (coro->has_ledger && coro->stackless), "a form has a ledger");
    REQUIRE(!coro->is_answer || coro->is_form, "only a form's answer may go unreported");
    REQUIRE(!coro->postponed || (!is_alive(coro) && !at_rest),
            "a postponed stop pins its coroutine");
    if (coro->phase < PHASE_ENDED || !at_rest) return NULL;

    REQUIRE(coro->kept || coro->own.first_watch,
            "an ended coroutine with no claim leaves its slot");
    REQUIRE(!coro->own.newest_child && !coro->own.newest_cleanup && !coro->own.newest_allocation &&
                !coro->own.wakers,
            "an ended coroutine keeps nothing but its outcome");
    return NULL;
}

static const char *check_place(const run_queue *queue, const fw_coroutine *coro) {
    if (coro->place == PLACE_NONE) return NULL;
    if (coro->place != PLACE_DUE) {
        const list_node *node = &coro->node;
        REQUIRE(node->next->previous == node && node->previous->next == node,
                "a listed coroutine is in its list");
        return NULL;
    }
    uint32_t at = coro->position;
    REQUIRE((at < queue->next_count && queue->next[at] == coro) ||
                (at < queue->due_count && queue->due[at] == coro),
            "a due coroutine is where it says that it is");
    return NULL;
}

static const char *check_family(const fw_coroutine *coro) {
    const fw_coroutine *owner = coro->owner;
    REQUIRE(!coro->linked_from || *coro->linked_from == coro, "a coroutine is where it is linked");
    REQUIRE((coro->linked_from != NULL) == (coro->phase < PHASE_CONCLUDING || coro->kept),
            "a coroutine belongs to its owner or group until it concludes, or while it is kept");
    REQUIRE(!owner || owner->phase < PHASE_CONCLUDING, "an owner outlasts its children");
    REQUIRE(!owner || owner->group == coro->group, "a child is in its owner's group");
    REQUIRE(!is_alive(coro) || coro->under_pause == (coro->paused || (owner && owner->under_pause)),
            "a pause covers all that a coroutine owns");
    for (const fw_coroutine *child = coro->own.newest_child; child; child = child->older_sibling) {
        REQUIRE(child->owner == coro, "a child knows its owner");
    }
    return NULL;
}

static const char *check_watches(const fw_coroutine *coro) {
    const fw_watch *watch = coro->own.first_watch;
    bool all_are_told = coro->phase >= PHASE_ENDED && !coro->withholding && coro->pins == 0;
    while (watch) {
        REQUIRE(watch->coro == coro, "a watch knows its coroutine");
        REQUIRE(watch->told || !all_are_told, "every watch hears of the end");
        REQUIRE(!watch->told || coro->phase >= PHASE_ENDED, "no watch hears of it early");
        watch = CONTAINER_OF(watch->node.next, fw_watch, node);
        if (watch == coro->own.first_watch) break;
    }
    return NULL;
}

// The whole runner

static const char *check_slots(const fw_runner *runner, census *found) {
    const char *broken;
    for (uint32_t index = 0; index < runner->slots.count; index++) {
        const fw_coroutine *coro = slots_at(&runner->slots, index)->coro;
        found->free_slots += !coro;
        if (!coro) continue;
        REQUIRE(slots_find(&runner->slots, coro->handle) == coro, "a handle finds its coroutine");
        CHECK(check_state(coro));
        CHECK(check_place(&runner->queue, coro));
        CHECK(check_family(coro));
        CHECK(check_watches(coro));
        found->running += is_alive(coro);
        found->due += coro->place == PLACE_DUE;
        found->woken += coro->place == PLACE_WOKEN;
    }
    return NULL;
}

static size_t length_of(const list_node *list) {
    size_t length = 0;
    for (const list_node *node = list->next; node != list; node = node->next) length++;
    return length;
}

static const char *check_queue(const fw_runner *runner, const census *found) {
    const run_queue *queue = &runner->queue;
    size_t listed = length_of(&queue->urgent) + length_of(&queue->woken) + length_of(&queue->aside);
    for (const fw_group *focus = runner->in_focus; focus; focus = focus->outer_focus) {
        listed += length_of(&focus->sidelined_woken);
    }
    REQUIRE(listed == found->woken, "the woken coroutines are those in the lists");
    REQUIRE(runner->updating || queue->focus == 0, "a focus ends with its driver");
    // A gap is in no group.
    for (uint32_t i = 0; i < queue->floor; i++) {
        REQUIRE(!queue->next[i]->group || !is_in_focus(queue, queue->next[i]),
                "nobody in focus lies below the floor");
    }
    REQUIRE(runner->running + queue->next_gaps <= queue->capacity,
            "the queue has room for every coroutine to yield");
    size_t waiting = queue->next_count - queue->next_gaps;
    REQUIRE(runner->updating ? waiting <= found->due : waiting == found->due,
            "the due coroutines are those in the arrays");
    REQUIRE(runner->needs_full_turns == (runner->turn_hooks > 0 || runner->pause_checks > 0),
            "short cuts are taken exactly when nothing forbids them");
    REQUIRE(queue->handoff_limit == 0 ||
                (!runner->needs_full_turns && list_is_empty(&queue->urgent)),
            "no hand-off passes over what the scheduler has to do");
    return NULL;
}

const char *fw__validate(const fw_runner *runner) {
    const char *broken;
    census found = {0};
    CHECK(check_slots(runner, &found));
    REQUIRE(runner->stop_depth > 0 || (list_is_empty(&runner->postponed_coros) &&
                                       list_is_empty(&runner->postponed_groups)),
            "no stop is left postponed");
    REQUIRE(runner->updating || (!runner->handover.receipts && !runner->handover.failed &&
                                 list_is_empty(&runner->queue.last)),
            "an update leaves no outcome half handed over, and no timeout giving way");
    REQUIRE(found.running == runner->running, "the count is that of the living coroutines");
    REQUIRE(found.free_slots == runner->slots.free_count + runner->slots.retired_count,
            "every empty slot is free or retired");
    return check_queue(runner, &found);
}

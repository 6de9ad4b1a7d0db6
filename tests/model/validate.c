#include "validate.h"

#include "queue.h"

#define REQUIRE(condition, rule) \
    if (!(condition)) return rule
#define CHECK(call) \
    if ((broken = (call))) return broken

/// What the frames add up to.
typedef struct census {
    size_t running, due, woken, free_slots;
} census;

// One frame

static frame_waiting waiting_of(const fw_frame *frame) {
    if (!frame->wait) return WAITS_FOR_TURN;
    return frame->wait->type->polled ? WAITS_POLLED : WAITS_FOR_WAKE;
}

static bool is_in_the_table(const fw_frame *frame) {
#define MATCHES(row_phase, row_place, waiting, words) \
    || (frame->phase == (row_phase) && frame->place == (row_place) && waiting_of(frame) & (waiting))
    return false LEGAL_STATES(MATCHES);
}

/// Worked out afresh, since the answer that groups remember is one of the things being checked.
static bool is_in_paused_group(const fw_frame *frame) {
    const fw_group *group = frame->group;
    while (group && !group->paused) group = group->parent;
    return group != NULL;
}

static const char *check_state(const fw_frame *frame) {
    bool at_rest = !frame->executing && frame->pins == 0;
    REQUIRE(!at_rest || is_in_the_table(frame), "a frame at rest is in a legal state");
    REQUIRE(is_alive(frame) == (frame->status == FW_PENDING), "only an ending gives a status");
    REQUIRE(is_alive(frame) || frame->place == PLACE_NONE, "only a living frame is queued");
    REQUIRE(!is_benched(frame) || frame->under_pause || is_in_paused_group(frame),
            "only a paused frame is benched");
    REQUIRE(frame->place != PLACE_DUE || frame_runner(frame)->pause_checks > 0 ||
                !is_in_paused_group(frame),
            "no short cut runs a frame whose group is paused");
    REQUIRE(!frame->wait || !frame->wait->test || frame->wait->type->polled,
            "only a polled wait has a test");
    REQUIRE(!frame->wait || frame->wait->frame == frame, "a wait knows its frame");
    REQUIRE(frame->status != FW_FAILED || frame->own.error, "a failure has its error");
    REQUIRE(!frame->withholding ||
                (frame->phase >= PHASE_CONCLUDING && frame->status != FW_STOPPED),
            "only a return or a failure is withheld");
    REQUIRE(frame->ends_in_full ||
                !(frame->has_ledger || frame->type->final_suspend || frame->type->destroy),
            "a frame with something to call at its end does not end quietly");
    REQUIRE(!frame->is_form || (frame->has_ledger && frame->stackless), "a form has a ledger");
    REQUIRE(!frame->is_answer || frame->is_form, "only a form's answer may go unreported");
    REQUIRE(!frame->postponed || (!is_alive(frame) && !at_rest), "a postponed stop pins its frame");
    if (frame->phase < PHASE_ENDED || !at_rest) return NULL;

    REQUIRE(frame->kept || frame->own.first_watch, "an ended frame with no claim leaves its slot");
    REQUIRE(!frame->own.newest_child && !frame->own.newest_cleanup &&
                !frame->own.newest_allocation && !frame->own.wakers,
            "an ended frame keeps nothing but its outcome");
    return NULL;
}

static const char *check_place(const run_queue *queue, const fw_frame *frame) {
    if (frame->place == PLACE_NONE) return NULL;
    if (frame->place != PLACE_DUE) {
        const list_node *node = &frame->node;
        REQUIRE(node->next->previous == node && node->previous->next == node,
                "a listed frame is in its list");
        return NULL;
    }
    uint32_t at = frame->position;
    REQUIRE((at < queue->next_count && queue->next[at] == frame) ||
                (at < queue->due_count && queue->due[at] == frame),
            "a due frame is where it says that it is");
    return NULL;
}

static const char *check_family(const fw_frame *frame) {
    const fw_frame *owner = frame->owner;
    REQUIRE(!frame->linked_from || *frame->linked_from == frame, "a frame is where it is linked");
    REQUIRE((frame->linked_from != NULL) == (frame->phase < PHASE_CONCLUDING || frame->kept),
            "a frame belongs to its owner or group until it concludes, or while it is kept");
    REQUIRE(!owner || owner->phase < PHASE_CONCLUDING, "an owner outlasts its children");
    REQUIRE(!owner || owner->group == frame->group, "a child is in its owner's group");
    REQUIRE(!is_alive(frame) ||
                frame->under_pause == (frame->paused || (owner && owner->under_pause)),
            "a pause covers all that a frame owns");
    for (const fw_frame *child = frame->own.newest_child; child; child = child->older_sibling) {
        REQUIRE(child->owner == frame, "a child knows its owner");
    }
    return NULL;
}

static const char *check_watches(const fw_frame *frame) {
    const fw_watch *watch = frame->own.first_watch;
    bool all_are_told = frame->phase >= PHASE_ENDED && !frame->withholding && frame->pins == 0;
    while (watch) {
        REQUIRE(watch->frame == frame, "a watch knows its frame");
        REQUIRE(watch->told || !all_are_told, "every watch hears of the end");
        REQUIRE(!watch->told || frame->phase >= PHASE_ENDED, "no watch hears of it early");
        watch = CONTAINER_OF(watch->node.next, fw_watch, node);
        if (watch == frame->own.first_watch) break;
    }
    return NULL;
}

// The whole runner

static const char *check_slots(const fw_runner *runner, census *found) {
    const char *broken;
    for (uint32_t index = 0; index < runner->slots.count; index++) {
        const fw_frame *frame = slots_at(&runner->slots, index)->frame;
        found->free_slots += !frame;
        if (!frame) continue;
        REQUIRE(slots_find(&runner->slots, frame->handle) == frame, "a handle finds its frame");
        CHECK(check_state(frame));
        CHECK(check_place(&runner->queue, frame));
        CHECK(check_family(frame));
        CHECK(check_watches(frame));
        found->running += is_alive(frame);
        found->due += frame->place == PLACE_DUE;
        found->woken += frame->place == PLACE_WOKEN;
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
    REQUIRE(listed == found->woken, "the woken frames are those in the lists");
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
            "the due frames are those in the arrays");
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
    REQUIRE(runner->stop_depth > 0 || (list_is_empty(&runner->postponed_frames) &&
                                       list_is_empty(&runner->postponed_groups)),
            "no stop is left postponed");
    REQUIRE(runner->updating || (!runner->handover.receipts && !runner->handover.failed &&
                                 list_is_empty(&runner->queue.last)),
            "an update leaves no outcome half handed over, and no timeout giving way");
    REQUIRE(found.running == runner->running, "the count is that of the living frames");
    REQUIRE(found.free_slots == runner->slots.free_count + runner->slots.retired_count,
            "every empty slot is free or retired");
    return check_queue(runner, &found);
}

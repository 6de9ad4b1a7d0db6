/// The read-only views of <framewise/core/inspect.h>. They put a coroutine's phase, place and flags
/// into the words that a program sees, and change nothing.
#include "../base/dump_words.h"
#include "await.h"
#include "notes.h"
#include "pause.h"
#include "wait.h"

#include <stdio.h>

const char *fw_slot_state_name(fw_slot_state state) {
    static const char *const names[] = {
        [FW_SLOT_FREE] = "free",       [FW_SLOT_STAGED] = "staged",   [FW_SLOT_READY] = "ready",
        [FW_SLOT_RUNNING] = "running", [FW_SLOT_WAITING] = "waiting", [FW_SLOT_PAUSED] = "paused",
        [FW_SLOT_KEPT] = "kept",       [FW_SLOT_RETIRED] = "retired",
    };
    return (size_t)state < sizeof names / sizeof *names ? names[state] : "unknown";
}

fw_runner_info fw_inspect_runner(const fw_runner *runner) {
    const slot_map *slots = &runner->slots;
    stack_counts stacks = fw__stacks_count(runner->stacks);
    return (fw_runner_info){
        .slots = slots->count,
        .capacity = slots->inserted,
        .first_free = slots->first_free,
        .free = slots->free_count,
        .retired = slots->retired_count,
        .running = runner->running,
        .kept = slots->count - slots->free_count - slots->retired_count - runner->running,
        .started = runner->started,
        .stacks_in_use = stacks.in_use,
        .stacks_pooled = stacks.pooled,
        .stacks_unguarded = stacks.unguarded,
    };
}

static bool is_ready(const fw_coroutine *coro) {
    if (coro->place == PLACE_WOKEN || coro->place == PLACE_BENCHED_WOKEN) return true;
    if (coro->place == PLACE_LAST) return true;
    return coro->resumes == 0 && !coro->wait;
}

static fw_slot_state state_of(const fw_runner *runner, const fw_coroutine *coro) {
    if (coro->phase >= PHASE_ENDED) return FW_SLOT_KEPT;
    if (fw_handle_index(coro->handle) >= runner->slots.inserted) return FW_SLOT_STAGED;
    if (coro->executing || !is_alive(coro)) return FW_SLOT_RUNNING;
    if (is_paused(coro_runner(coro), coro)) return FW_SLOT_PAUSED;
    return is_ready(coro) ? FW_SLOT_READY : FW_SLOT_WAITING;
}

static fw_handle handle_of(const fw_coroutine *coro) {
    return coro ? coro->handle : FW_NO_HANDLE;
}

static void describe_coro(const fw_runner *runner, fw_coroutine *coro, fw_slot_info *info) {
    info->state = state_of(runner, coro);
    info->handle = coro->handle;
    info->parent = coro->parent;
    info->owner = handle_of(coro->owner);
    info->awaiting = handle_of(fw__awaited_by(coro));
    info->name = coro->name;
    info->frame_type = coro->type->name ? coro->type->name : "custom";
    info->group = coro_group(coro);
    info->status = (fw_status)coro->status;
    info->forked = coro->kept;
    info->holding = coro->withholding;
    info->resumes = coro->resumes;
    info->end_order = is_alive(coro) ? 0 : coro->order;
    if (coro->stackless || !coro_fiber(coro)->stack) return;
    const fiber *own = coro_fiber(coro);
    info->stack_size = fw__stack_size(own->stack);
    info->stack_used = coro->resumes > 0 ? fw__stack_used(own->stack, coro->suspended) : 0;
}

bool fw_inspect_slot(const fw_runner *runner, uint32_t index, fw_slot_info *info) {
    if (index >= runner->slots.count) return false;
    const slot *found = slots_at(&runner->slots, index);
    *info =
        (fw_slot_info){.index = index, .generation = found->generation, .next_free = FW_NO_SLOT};
    if (found->coro) {
        describe_coro(runner, found->coro, info);
    } else if (found->next_free == index) {
        info->state = FW_SLOT_RETIRED;
    } else {
        info->next_free = found->next_free;
    }
    return true;
}

bool fw_inspect(const fw_runner *runner, fw_handle handle, fw_slot_info *info) {
    return slots_find(&runner->slots, handle) &&
           fw_inspect_slot(runner, fw_handle_index(handle), info);
}

typedef struct wait_description {
    char *text;
    size_t size;
} wait_description;

static void call_describe(void *argument) {
    const wait_description *wanted = argument;
    const wait_record *wait = here()->coro->wait;
    wait->type->describe(wait->state, wanted->text, wanted->size);
}

void fw_inspect_wait(const fw_runner *runner, fw_handle handle, char *text, size_t size) {
    if (size == 0) return;
    text[0] = '\0';
    fw_coroutine *coro = find_alive(runner, handle);
    if (!coro || coro->executing) return;
    if (coro->wait && coro->wait->type->describe) {
        wait_description wanted = {text, size};
        site_call(coro_runner(coro), coro, SITE_CALLBACK, call_describe, &wanted);
    } else {
        const char *plain = coro->resumes > 0 ? dump_words.next_frame : dump_words.first_turn;
        (void)snprintf(text, size, "%s", coro->wait ? coro->wait->type->words : plain);
    }
}

static bool is_wait_over(const fw_coroutine *coro) {
    wait_record *wait = coro->wait;
    if (!wait || coro->executing) return false;
    if (wait->type->is_over) return wait->type->is_over(wait->state);
    return is_ready(coro) && !wait->type->polled && (wait->decided || !wait->type->finish);
}

fw_wait_info fw_inspect_waiting(const fw_runner *runner, fw_handle handle) {
    fw_coroutine *coro = slots_find(&runner->slots, handle);
    if (!coro) return (fw_wait_info){0};
    wait_place place = coro->executing ? (wait_place){0} : fw__place_of_wait(coro);
    fw_wait_info info = {.file = place.file, .line = place.line};
    if (!is_alive(coro)) return info;
    info.is_over = is_wait_over(coro);
    info.paused_itself = coro->paused;
    info.paused_group = runner->paused_groups > 0 ? fw__paused_by(coro->group) : NULL;
    if (place.began) {
        info.is_timed = true;
        info.updates = runner->now.update - place.began->update;
        info.seconds = runner->now.seconds - place.began->seconds;
    }
    return info;
}

fw_handle fw_inspect_pauser(const fw_runner *runner, fw_handle handle) {
    const fw_coroutine *coro = find_alive(runner, handle);
    if (!coro || !coro->under_pause) return FW_NO_HANDLE;
    while (coro && !coro->paused) coro = coro->owner;
    return handle_of(coro);
}

const fw_error *fw_inspect_error(const fw_runner *runner, fw_handle handle) {
    const fw_coroutine *coro = slots_find(&runner->slots, handle);
    return coro ? fw_frame_error(coro) : NULL;
}

const void *fw_inspect_result(const fw_runner *runner, fw_handle handle, size_t *size) {
    const fw_coroutine *coro = slots_find(&runner->slots, handle);
    const void *result = coro ? fw_frame_result(coro) : NULL;
    if (size) *size = result ? coro->result_size : 0;
    return result;
}

// The tree. Both walks are loops, since owners and groups nest deeply.

static const fw_coroutine *oldest_sibling(const fw_coroutine *coro) {
    while (coro->older_sibling) coro = coro->older_sibling;
    return coro;
}

static const fw_coroutine *newer_sibling(const fw_coroutine *coro, const fw_group *group) {
    const fw_coroutine *newest = coro->owner ? coro->owner->own.newest_child : group->newest_member;
    return coro == newest ? NULL : CONTAINER_OF(coro->linked_from, fw_coroutine, older_sibling);
}

static void visit_members(fw_group *group, size_t depth, fw_tree_visitor *visit, void *user) {
    const fw_coroutine *coro = group->newest_member ? oldest_sibling(group->newest_member) : NULL;
    while (coro) {
        visit(user, group, coro->handle, depth);
        if (coro->own.newest_child) {
            coro = oldest_sibling(coro->own.newest_child);
            depth++;
            continue;
        }
        for (; coro->owner && !newer_sibling(coro, group); depth--) coro = coro->owner;
        coro = newer_sibling(coro, group);
    }
}

static fw_group *next_group(const fw_group *group, size_t *depth) {
    if (!list_is_empty(&group->children)) {
        ++*depth;
        return CONTAINER_OF(group->children.next, fw_group, node);
    }
    for (; group->parent; group = group->parent, --*depth) {
        if (group->node.next == &group->parent->children) continue;
        return CONTAINER_OF(group->node.next, fw_group, node);
    }
    return NULL;
}

void fw_inspect_tree(const fw_runner *runner, fw_tree_visitor *visit, void *user) {
    size_t depth = 0;
    for (fw_group *group = (fw_group *)&runner->root; group; group = next_group(group, &depth)) {
        // A destroyed group stays in the tree while a call is using it.
        if (!group->destroyed) visit(user, group, FW_NO_HANDLE, depth);
        visit_members(group, depth + 1, visit, user);
    }
}

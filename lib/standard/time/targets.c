#include "targets.h"

void fw__targets_init(fw_targets *targets) {
    *targets = (fw_targets){.buckets = targets->inline_buckets, .capacity = FW_INLINE_TARGETS};
}

void fw__targets_free(fw_targets *targets, fw_allocator allocator) {
    if (targets->capacity == FW_INLINE_TARGETS) return;
    fw__give_back(allocator, (void *)targets->buckets, targets->capacity * sizeof(fw_target *));
}

/// Multiplying spreads the addresses of an array's items, whatever their stride.
static fw_target **bucket_of(const fw_targets *targets, const void *address) {
    uint64_t mixed = (uint64_t)(uintptr_t)address * UINT64_C(0x9E3779B97F4A7C15);
    return &targets->buckets[(size_t)(mixed >> 32) & (targets->capacity - 1)];
}

fw_target *fw__targets_find(const fw_targets *targets, const void *address, size_t size) {
    fw_target *found = *bucket_of(targets, address);
    while (found && (found->address != address || found->size != size)) found = found->next;
    return found;
}

static void link_target(fw_targets *targets, fw_target *target) {
    fw_target **bucket = bucket_of(targets, target->address);
    target->next = *bucket;
    *bucket = target;
}

/// With no memory the table stays as it is, and is only slower.
static void add_buckets(fw_targets *targets, fw_allocator allocator) {
    fw_targets old = *targets;
    fw_target **grown = (fw_target **)fw__zeroed(allocator, 2 * old.capacity * sizeof(fw_target *));
    if (!grown) return;
    targets->buckets = grown;
    targets->capacity *= 2;
    for (size_t i = 0; i < old.capacity; i++) {
        for (fw_target *target = old.buckets[i], *next; target; target = next) {
            next = target->next;
            link_target(targets, target);
        }
    }
    fw__targets_free(&old, allocator);
}

void fw__targets_add(fw_targets *targets, fw_target *target, const fw_runner *owner) {
    if (++targets->count > targets->capacity) add_buckets(targets, fw_runner_allocator(owner));
    link_target(targets, target);
}

void fw__targets_remove(fw_targets *targets, fw_target *target) {
    fw_target **link = bucket_of(targets, target->address);
    while (*link != target) link = &(*link)->next;
    *link = target->next;
    targets->count--;
}

/// Which tween is moving which value. A value is its address and its size, and has one tween at
/// most. The table is chained through the tweens themselves, so adding one never fails.
#ifndef FRAMEWISE_TARGETS_H
#define FRAMEWISE_TARGETS_H

#include "../support/service.h"

typedef struct fw_target {
    struct fw_target *next; ///< In its bucket.
    void *address;
    size_t size;
} fw_target;

enum { FW_INLINE_TARGETS = 8 };

typedef struct fw_targets {
    fw_target **buckets;
    size_t count, capacity;
    fw_target *inline_buckets[FW_INLINE_TARGETS];
} fw_targets;

void fw__targets_init(fw_targets *targets);
void fw__targets_free(fw_targets *targets, fw_allocator allocator);

/// The entry for that value, or NULL.
fw_target *fw__targets_find(const fw_targets *targets, const void *address, size_t size);

/// The value must have no entry.
void fw__targets_add(fw_targets *targets, fw_target *target, const fw_runner *owner);

/// The entry must be in the table.
void fw__targets_remove(fw_targets *targets, fw_target *target);

#endif

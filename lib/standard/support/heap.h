/// An intrusive pairing heap, ordered by key and then by age. It allocates nothing and never
/// recurses. Adding takes constant time; removing takes amortised logarithmic time.
#ifndef FRAMEWISE_HEAP_H
#define FRAMEWISE_HEAP_H

#include <framewise/detail/core.h>

typedef struct fw_heap_entry fw_heap_entry;

struct fw_heap_entry {
    fw_sum key;
    uint64_t age; ///< Smaller is older.
    fw_heap_entry *child, *next;
    fw_heap_entry *previous; ///< The sibling before it, or else its parent. NULL at the top.
};

typedef struct fw_heap {
    fw_heap_entry *top;
    fw_heap_entry *latest; ///< The one added last, or NULL if that has been removed.
} fw_heap;

static inline bool fw__heap_precedes(const fw_heap_entry *a, const fw_heap_entry *b) {
    double lead = fw_sum_difference(b->key, a->key);
    return lead != 0 ? lead > 0 : a->age < b->age;
}

void fw__heap_add(fw_heap *heap, fw_heap_entry *entry);

/// Takes out an entry that is in this heap. One that is in no heap is ignored.
void fw__heap_remove(fw_heap *heap, fw_heap_entry *entry);

#endif

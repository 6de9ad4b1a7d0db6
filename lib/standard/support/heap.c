#include "heap.h"

static void adopt(fw_heap_entry *parent, fw_heap_entry *child) {
    child->previous = parent;
    child->next = parent->child;
    if (parent->child) parent->child->previous = child;
    parent->child = child;
}

/// Joins two trees, of which either may be missing, and returns the top of the result.
static fw_heap_entry *meld(fw_heap_entry *a, fw_heap_entry *b) {
    if (!a || !b) return a ? a : b;
    // An index in place of a branch, which no processor could predict.
    fw_heap_entry *pair[] = {a, b};
    bool first = fw__heap_precedes(b, a);
    adopt(pair[first], pair[!first]);
    return pair[first];
}

static fw_heap_entry *shift(fw_heap_entry **list) {
    fw_heap_entry *first = *list;
    if (!first) return NULL;
    *list = first->next;
    first->next = first->previous = NULL;
    return first;
}

/// Joins siblings in pairs from the left, then the pairs from the right: the two passes that give
/// the heap its bound.
static fw_heap_entry *meld_siblings(fw_heap_entry *siblings) {
    fw_heap_entry *pairs = NULL;
    while (siblings) {
        fw_heap_entry *left = shift(&siblings);
        fw_heap_entry *pair = meld(left, shift(&siblings));
        pair->next = pairs;
        pairs = pair;
    }
    fw_heap_entry *top = NULL;
    while (pairs) top = meld(top, shift(&pairs));
    return top;
}

void fw__heap_add(fw_heap *heap, fw_heap_entry *entry) {
    // Entries mostly arrive in order. They then form a chain, from which each is taken in one step.
    if (heap->latest && fw__heap_precedes(heap->latest, entry)) {
        adopt(heap->latest, entry);
    } else {
        heap->top = meld(heap->top, entry);
    }
    heap->latest = entry;
}

void fw__heap_remove(fw_heap *heap, fw_heap_entry *entry) {
    fw_heap_entry *previous = entry->previous;
    if (entry == heap->top) {
        heap->top = NULL;
    } else if (previous) {
        *(previous->child == entry ? &previous->child : &previous->next) = entry->next;
        if (entry->next) entry->next->previous = previous;
    } else {
        return;
    }
    if (entry == heap->latest) heap->latest = NULL;
    heap->top = meld(heap->top, meld_siblings(entry->child));
    entry->child = entry->next = entry->previous = NULL;
}

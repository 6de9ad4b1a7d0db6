#include "heap.h"

static bool precedes(const fw_heap_entry *a, const fw_heap_entry *b) {
    if (a->key.whole != b->key.whole) return a->key.whole < b->key.whole;
    if (a->key.fraction != b->key.fraction) return a->key.fraction < b->key.fraction;
    return a->age < b->age;
}

/// Joins two trees, of which either may be missing, and returns the top of the result.
static fw_heap_entry *meld(fw_heap_entry *a, fw_heap_entry *b) {
    if (!a || !b) return a ? a : b;
    fw_heap_entry *top = precedes(b, a) ? b : a;
    fw_heap_entry *below = top == a ? b : a;
    below->previous = top;
    below->next = top->child;
    if (top->child) top->child->previous = below;
    top->child = below;
    return top;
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
    heap->top = meld(heap->top, entry);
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
    heap->top = meld(heap->top, meld_siblings(entry->child));
    entry->child = entry->next = entry->previous = NULL;
}

fw_heap_entry *fw__heap_pop(fw_heap *heap) {
    fw_heap_entry *top = heap->top;
    if (top) fw__heap_remove(heap, top);
    return top;
}

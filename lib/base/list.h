/// Intrusive circular lists. A list is a node of its own, which stands for both ends.
#ifndef FW_LIST_H
#define FW_LIST_H

#include <stdbool.h>
#include <stddef.h>

#define CONTAINER_OF(pointer, type, field) \
    ((type *)(void *)((char *)(pointer)-offsetof(type, field)))

typedef struct list_node {
    struct list_node *previous, *next;
} list_node;

static inline void list_init(list_node *list) {
    list->previous = list->next = list;
}

static inline bool list_is_empty(const list_node *list) {
    return list->next == list;
}

static inline void list_append(list_node *list, list_node *node) {
    node->previous = list->previous;
    node->next = list;
    list->previous->next = node;
    list->previous = node;
}

/// Moves every node of `from` to the end of `list`.
static inline void list_append_all(list_node *list, list_node *from) {
    if (list_is_empty(from)) return;
    from->next->previous = list->previous;
    list->previous->next = from->next;
    from->previous->next = list;
    list->previous = from->previous;
    list_init(from);
}

static inline void list_remove(list_node *node) {
    node->previous->next = node->next;
    node->next->previous = node->previous;
}

/// As `list_remove`, but leaves the node linked to itself, so that it can be removed again.
static inline void list_detach(list_node *node) {
    list_remove(node);
    list_init(node);
}

#endif

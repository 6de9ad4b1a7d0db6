#include "group.h"

#include "site.h"
#include "tree.h"

void fw__group_init(fw_group *group, fw_runner *runner, fw_group *parent) {
    *group = (fw_group){.runner = runner, .parent = parent, .references = 1};
    list_init(&group->children);
    list_init(&group->bench);
    if (!parent) return;
    group->focus = parent->focus;
    group_retain(parent);
    list_append(&parent->children, &group->node);
}

fw_group *fw_group_root(fw_runner *runner) {
    return &runner->root;
}

fw_group *fw_group_current(fw_runner *runner) {
    return current_group(runner);
}

fw_group *fw_group_create(fw_group *parent, void *scope, void (*destroyed)(void *scope)) {
    fw_group *group = pool_take(&parent->runner->pool, sizeof *group);
    if (!group) return NULL;
    fw__group_init(group, parent->runner, parent);
    group->scope = scope;
    group->on_destroyed = destroyed;
    return group;
}

void *fw_group_scope(const fw_group *group) {
    while (group->destroyed) group = group->parent;
    return group->scope;
}

void *fw_group_current_scope(void) {
    return current_group(here()->active)->scope;
}

void fw_group_set_root_scope(fw_runner *runner, void *scope) {
    runner->root.scope = scope;
}

bool fw__group_is_stopping(const fw_group *group) {
    while (group && group->stops == 0) group = group->parent;
    return group != NULL;
}

static fw_group *newest_leaf(fw_group *group) {
    while (!list_is_empty(&group->children)) {
        group = CONTAINER_OF(group->children.previous, fw_group, node);
    }
    return group;
}

static fw_group *next_in_walk(fw_group *group) {
    if (group->node.previous == &group->parent->children) return group->parent;
    return newest_leaf(CONTAINER_OF(group->node.previous, fw_group, node));
}

void fw__walk_groups(fw_group *top, void (*visit)(fw_group *group, void *user), void *user) {
    fw_group *group = newest_leaf(top);
    group_retain(group);
    while (group != top) {
        visit(group, user);
        fw_group *next = next_in_walk(group);
        group_retain(next);
        group_release(group);
        group = next;
    }
    visit(top, user);
    group_release(top);
}

/// What the player knows of a run so far, and how that gives random operands a meaning.
#ifndef FRAMEWISE_MODEL_OPERANDS_H
#define FRAMEWISE_MODEL_OPERANDS_H

#include "machine.h"

typedef struct actor {
    const script *script;
    int parent, child, position, tests_left;
    request wait, form;
    bool begun, executing, started, finished, reported, received, has_no_owner, inherited_a_failure;
    bool is_answer; ///< It is a task form whose failure is only a timeout, a stop or a close.
    operation_code started_by; ///< NOTHING for an awaited child or a branch.
    int scope;
    bool was_told_to_stop;
    int finished_at;
    outcome ending;
    int cleanups_added;
    unsigned cleanups_owed; ///< A bit for each tag.
} actor;

extern const program *playing;
extern const machine *on;
extern actor actors[MOST_ACTORS];
extern int actor_count, scope_count, item_count;

static inline bool is_form(int self) {
    return actors[self].form.code != NOTHING;
}

bool has_targets(operation_code code);

/// Numbers the new actors and picks the targets of an operation by `self`, which may be NOBODY.
request settle_operands(int self, operation drawn);

/// Whether the operation is played. It is left out if it would be misuse, or has no target.
bool makes_sense(int self, request settled);

#endif

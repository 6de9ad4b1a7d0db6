/// Conservation. These count, from what the program itself is told, every item, permit and result
/// that changes hands, and require at the end that none was lost or made twice. A future's value
/// counts as an item.
#ifndef FRAMEWISE_MODEL_ACCOUNTS_H
#define FRAMEWISE_MODEL_ACCOUNTS_H

#include "operands.h"

void open_accounts(void);

/// Counts what an action did, by its answer.
void count_action(request action, int answer);

/// Counts what a wait that is no combinator gave, be it an actor's own or a task form's.
void count_wait(request wait, outcome got);

/// Counts the sends under a combinator that has ended with any status but a stop. Unless they are
/// counted as delivered too, those that an `all` does not hide are known not to have been.
void count_rival_sends(request combinator, bool has_succeeded);

void count_result_received(int result);
void close_accounts(void);

#endif

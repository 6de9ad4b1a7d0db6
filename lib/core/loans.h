/// Loans: how nothing gets lost between the coroutine that took it and the code that wants it.
///
/// A task form that takes an item or a permit records a *loan* in its *ledger*, a list kept with
/// its coroutine. Collecting the form's result makes another loan, a *receipt*, which keeps the
/// form's memory. If the collector is a form too, the receipt goes into its ledger, and so on up:
///
///     your coroutine <- race form [receipt] <- timeout form [receipt] <- receive form [item]
///
/// When code that is not a form resumes with the result, the loans are closed as received, from the
/// top down. If a coroutine in the chain is destroyed first, those below it are closed as
/// unclaimed. This file keeps and closes loans; outcome.c makes the receipts.
#ifndef FW_LOANS_H
#define FW_LOANS_H

#include "state.h"

typedef struct loan {
    struct loan *older;
    void (*close)(void *state, fw_fate fate);
    size_t size;
    fw_fate fate; ///< Set once it is in line to be closed.
    FW_ALIGNED_ unsigned char state[];
} loan;

/// Puts a new loan at the head of a list, and returns its state; or NULL if there is no memory.
void *fw__lend(fw_runner *runner, loan **newest, void (*close)(void *, fw_fate), size_t size);

/// Empties one list of loans onto the head of another.
void fw__move_loans(loan **from, loan **to);

/// Empties a list, closing each loan with that fate.
void fw__close_loans(fw_runner *runner, loan **newest, fw_fate fate);

/// Just before a coroutine is freed: closes its open loans, and drops a result that nobody took.
void fw__close_ledger(fw_coroutine *coro);

#endif

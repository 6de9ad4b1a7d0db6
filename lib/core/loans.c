#include "loans.h"

#include "site.h"

void *fw__lend(fw_runner *runner, loan **newest, void (*close)(void *, fw_fate), size_t size) {
    size_t whole_size = size < SIZE_MAX / 2 ? sizeof(loan) + size : SIZE_MAX;
    loan *added = pool_take(&runner->pool, whole_size);
    if (!added) return NULL;
    *added = (loan){.older = *newest, .close = close, .size = whole_size};
    *newest = added;
    return added->state;
}

void *fw_loan_begin(fw_coroutine *form, void (*close)(void *state, fw_fate fate), size_t size) {
    if (!form || !form->is_form) {
        fw_misuse(__func__, "only a task form can have a loan");
        return NULL;
    }
    return fw__lend(coro_runner(form), &coro_ledger(form)->newest_loan, close, size);
}

void fw__move_loans(loan **from, loan **to) {
    loan **end = from;
    while (*end) end = &(*end)->older;
    *end = *to;
    *to = *from;
    *from = NULL;
}

static void close_loans_in_line(void *owner) {
    fw_runner *runner = owner;
    while (runner->loans_to_close) {
        loan *first = runner->loans_to_close;
        runner->loans_to_close = first->older;
        first->close(first->state, first->fate);
        pool_give_back(&runner->pool, first, first->size);
    }
}

void fw__close_loans(fw_runner *runner, loan **newest, fw_fate fate) {
    if (!*newest) return;
    for (loan *each = *newest; each; each = each->older) each->fate = fate;
    fw__move_loans(newest, &runner->loans_to_close);
    // Closing a receipt closes the loans below it. They are queued, so that this never recurses.
    if (runner->closing_loans) return;
    runner->closing_loans = true;
    site_call(runner, NULL, SITE_HOOK, close_loans_in_line, runner);
    runner->closing_loans = false;
}

void fw__close_ledger(fw_coroutine *coro) {
    ledger *book = coro_ledger(coro);
    bool goes_back = book->newest_loan && book->fate == FW_FATE_UNCLAIMED;
    bool has_result = book->has_result || coro->status == FW_OK;
    fw__close_loans(coro_runner(coro), &book->newest_loan, (fw_fate)book->fate);
    if (!book->drop || !has_result || goes_back || book->fate == FW_FATE_RECEIVED) return;
    site_call(coro_runner(coro), NULL, SITE_HOOK, book->drop, coro_result(coro));
}

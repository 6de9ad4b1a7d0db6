#include "accounts.h"

#include <string.h>

enum { MOST_ITEMS = 4096, FIRST_RESULT = 100 };

typedef enum verdict { UNKNOWN, DELIVERED, REFUSED } verdict;

static struct {
    verdict sent[MOST_ITEMS];
    int arrived[MOST_ITEMS];
    int permits;
    bool result_received[MOST_ACTORS];
    int result_drops[MOST_ACTORS];
} books;

void open_accounts(void) {
    memset(&books, 0, sizeof books);
    books.permits = 1;
    KEEP_IN_STATE(books);
}

static void count_send(int item, verdict told) {
    require(item < MOST_ITEMS, "the items are bounded");
    if (item < MOST_ITEMS) books.sent[item] = told;
}

void on_item_left(int item) {
    require(item > 0 && item <= item_count, "only what was sent arrives");
    if (item > 0 && item < MOST_ITEMS) books.arrived[item]++;
}

void on_permit_left(void) {
    books.permits--;
}

void on_drop(int result) {
    books.result_drops[result - FIRST_RESULT]++;
}

void count_result_received(int result) {
    int source = result - FIRST_RESULT;
    require(source >= 0 && source < MOST_ACTORS, "a result is some coroutine's");
    if (source < 0 || source >= MOST_ACTORS) return;
    require(books.result_drops[source] == 0, "no result is received after its drop");
    books.result_received[source] = true;
}

void count_action(request action, int answer) {
    if (action.code == TRY_SEND) count_send(action.number, answer == FW_OK ? DELIVERED : REFUSED);
    if (action.code == COMPLETE)
        count_send(action.number, answer && !action.early ? DELIVERED : REFUSED);
    if (action.code == TRY_RECEIVE && answer) on_item_left(answer);
    if (action.code == RELEASE) books.permits++;
}

void count_wait(request wait, outcome got) {
    if (wait.code == SEND) count_send(wait.number, got.status == FW_OK ? DELIVERED : REFUSED);
    if (got.status != FW_OK) return;
    if (wait.code == RECEIVE || wait.code == FUTURE) on_item_left(got.value);
    if (wait.code == ACQUIRE) books.permits--;
    if (wait.code >= JOIN && wait.code <= TRY_AWAIT) count_result_received(got.value);
}

void count_rival_sends(request combinator, bool has_succeeded) {
    if (combinator.code == ALL && !has_succeeded) return;
    for (int i = 0; i < (combinator.code == TIMEOUT ? 1 : 2); i++) {
        request form = actors[i ? combinator.other : combinator.actor].form;
        if (form.code == SEND && books.sent[form.number] == UNKNOWN)
            count_send(form.number, REFUSED);
        if (is_combinator(form.code)) count_rival_sends(form, false);
    }
}

void close_accounts(void) {
    for (int item = 1; item <= item_count && item < MOST_ITEMS; item++) {
        int arrived = books.arrived[item];
        require(arrived <= 1, "no item arrives twice");
        require(arrived == 1 || books.sent[item] != DELIVERED,
                "an item is received or still queued");
        require(arrived == 0 || books.sent[item] != REFUSED, "a send that lost is not delivered");
    }
    require(books.permits == 0, "permits add up");
    for (int i = 0; on->drops_results && i < actor_count; i++) {
        bool is_owed = actors[i].script->has_drop && actors[i].wait.code == RETURN;
        require(books.result_drops[i] == (is_owed && !books.result_received[i]),
                "a result is received, or else dropped once");
    }
}

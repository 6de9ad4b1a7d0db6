// Channels, buffered and rendezvous.
#include "cast.h"

static fw_channel *channel;

static void open_channel(size_t capacity) {
    channel = fw_channel_create(sizeof(int), capacity);
}

static FW_COROUTINE(sends, (int, item)) {
    note(fw_channel_send(channel, &item) == FW_OK ? "sent%d" : "refused%d", item);
}

static FW_COROUTINE(receives, (const char *, name)) {
    int item = 0;
    fw_status status = fw_channel_receive(channel, &item);
    if (status == FW_OK) {
        note("%s=%d", name, item);
    } else {
        note("%s:%s", name, fw_status_name(status));
    }
}

static fw_status offer(int item) {
    return fw_channel_try_send(channel, &item);
}

/// The next item, or 0.
static int poll_item(void) {
    int item = 0;
    fw_channel_try_receive(channel, &item);
    return item;
}

/// Starts a task, and lets it reach its wait.
static fw_handle begin(fw_task task) {
    fw_handle handle = fw_start(task);
    update(1);
    return handle;
}

static void expect_after_update(const char *log) {
    update(1);
    CHECK_LOG(log);
}

TEST(a_buffer_is_first_in_first_out_and_the_try_forms_never_wait) {
    open_channel(3);
    for (int round = 0; round < 5; round++) {
        CHECK(offer(1) == FW_OK && offer(2) == FW_OK);
        CHECK(poll_item() == 1 && offer(3) == FW_OK && offer(4) == FW_OK);
        CHECK(offer(5) == FW_PENDING && fw_channel_count(channel) == 3);
        for (int item = 2; item <= 4; item++) CHECK_INT(poll_item(), item);
        CHECK_STATUS(fw_channel_try_receive(channel, NULL), FW_PENDING);
    }
    fw_channel_destroy(channel);
}

static FW_COROUTINE(produces, (int, count)) {
    for (int i = 1; i <= count; i++) fw_channel_send(channel, &i);
    fw_channel_close(channel);
}

static FW_COROUTINE(consumes, (int *, latest)) {
    for (int item; fw_channel_receive(channel, &item) == FW_OK; *latest = item) {
        CHECK_INT(item, *latest + 1);
    }
}

TEST(a_stream_passes_through_any_capacity_in_order_within_one_update) {
    for (size_t capacity = 0; capacity < 5; capacity++) {
        open_channel(capacity);
        int latest = 0;
        fw_start(consumes(&latest));
        fw_start(produces(100));
        fw_start(consumes(&latest));
        update(1);
        CHECK(latest == 100 && fw_runner_count(runner) == 0);
        fw_channel_destroy(channel);
    }
}

TEST(receivers_are_served_in_order_of_arrival_and_a_newcomer_queues_behind) {
    open_channel(4);
    begin(receives("a"));
    begin(receives("b"));
    for (int item = 1; item <= 3; item++) offer(item);
    fw_start(receives("newcomer"));
    expect_after_update("a=1 b=2 newcomer=3");
    fw_channel_destroy(channel);
}

TEST(senders_are_served_in_order_of_arrival_and_a_newcomer_queues_behind) {
    open_channel(2);
    offer(1);
    offer(2);
    begin(sends(3));
    CHECK(poll_item() == 1 && offer(9) == FW_PENDING);
    CHECK_INT(poll_item(), 2);
    fw_start(sends(4));
    expect_after_update("sent3 sent4");
    CHECK_INT(poll_item(), 3);
    fw_channel_destroy(channel);
}

TEST(an_item_meant_for_a_woken_receiver_is_not_stolen_and_outlives_its_stop) {
    for (size_t capacity = 0; capacity <= 1; capacity++) {
        open_channel(capacity);
        fw_handle first = begin(receives("first"));
        fw_handle second = begin(receives("second"));
        CHECK(offer(7) == FW_OK && poll_item() == 0);
        fw_stop(first);
        fw_stop(second);
        begin(receives("third"));
        CHECK_LOG("third=7");
        fw_channel_destroy(channel);
    }
}

TEST(a_stopped_sender_sends_nothing_even_if_woken) {
    open_channel(1);
    offer(1);
    fw_handle first = begin(sends(2));
    begin(sends(3));
    poll_item();
    fw_stop(first);
    expect_after_update("sent3");
    CHECK_INT(poll_item(), 3);
    fw_channel_destroy(channel);
}

TEST(a_paused_receiver_is_passed_over_and_regains_its_place) {
    open_channel(1);
    fw_handle first = begin(receives("first"));
    begin(receives("second"));
    begin(receives("third"));
    fw_pause(first);
    offer(1);
    expect_after_update("second=1");
    fw_resume(first);
    expect_after_update("");
    offer(2);
    expect_after_update("first=2");
    fw_channel_destroy(channel);
}

TEST(a_receiver_paused_after_its_wake_gives_up_the_item) {
    open_channel(1);
    fw_scope scope = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope_start(scope, receives("paused"));
    begin(receives("other"));
    offer(1);
    fw_scope_pause(scope);
    expect_after_update("other=1");
    CHECK(offer(2) == FW_OK && poll_item() == 2 && offer(3) == FW_OK);
    fw_scope_resume(scope);
    expect_after_update("paused=3");
    fw_channel_destroy(channel);
}

TEST(a_rendezvous_send_lasts_until_its_item_is_received) {
    open_channel(0);
    CHECK_STATUS(offer(1), FW_PENDING);
    begin(sends(2));
    begin(sends(3));
    CHECK_LOG("");
    CHECK(fw_channel_count(channel) == 0 && poll_item() == 2);
    fw_start(receives("a"));
    expect_after_update("sent2 a=3 sent3");
    fw_channel_destroy(channel);
}

static FW_COROUTINE(stops, (const fw_handle *, victim)) {
    fw_stop(*victim);
}

TEST(either_side_of_a_rendezvous_may_be_stopped_just_before_they_meet) {
    open_channel(0);
    fw_handle receiver = begin(receives("a"));
    fw_handle sender = fw_start(sends(1));
    fw_start(stops(&sender));
    expect_after_update("");
    fw_start(sends(2));
    fw_start(stops(&receiver));
    expect_after_update("");
    fw_start(receives("b"));
    expect_after_update("b=2 sent2");
    fw_channel_destroy(channel);
}

TEST(a_rendezvous_passes_over_a_paused_sender_or_receiver) {
    open_channel(0);
    fw_handle sender = begin(sends(1));
    fw_pause(sender);
    CHECK_INT(poll_item(), 0);
    fw_handle receiver = begin(receives("a"));
    fw_pause(receiver);
    CHECK_STATUS(offer(2), FW_PENDING);
    fw_resume(sender);
    expect_after_update("");
    fw_resume(receiver);
    expect_after_update("a=1 sent1");
    fw_channel_destroy(channel);
}

TEST(a_rendezvous_accepts_as_many_offers_as_receivers_wait) {
    open_channel(0);
    for (int i = 0; i < 4; i++) begin(receives("r"));
    for (int item = 1; item <= 4; item++) CHECK_STATUS(offer(item), FW_OK);
    CHECK_STATUS(offer(5), FW_PENDING);
    expect_after_update("r=1 r=2 r=3 r=4");
    fw_channel_destroy(channel);
}

TEST(a_rendezvous_refuses_an_offer_that_a_waiting_sender_is_ahead_of) {
    open_channel(0);
    fw_handle receiver = begin(receives("first"));
    fw_pause(receiver);
    begin(sends(1));
    fw_resume(receiver);
    CHECK_STATUS(offer(2), FW_PENDING);
    expect_after_update("first=1 sent1");
    fw_channel_destroy(channel);
}

TEST(closing_refuses_senders_and_receivers_drain_the_buffer_first) {
    for (size_t capacity = 0; capacity <= 1; capacity++) {
        open_channel(capacity);
        offer(1);
        begin(sends(2));
        fw_channel_close(channel);
        CHECK_STATUS(offer(3), FW_CLOSED);
        fw_start(receives("a"));
        fw_start(receives("b"));
        fw_start(sends(4));
        expect_after_update(capacity ? "refused2 a=1 b:FW_CLOSED refused4"
                                     : "refused2 a:FW_CLOSED b:FW_CLOSED refused4");
        CHECK_STATUS(fw_channel_try_receive(channel, NULL), FW_CLOSED);
        fw_channel_destroy(channel);
    }
}

TEST(the_last_item_of_a_closed_channel_outlives_the_receiver_woken_for_it) {
    open_channel(1);
    fw_handle first = begin(receives("first"));
    begin(receives("second"));
    begin(receives("third"));
    offer(1);
    fw_channel_close(channel);
    fw_stop(first);
    expect_after_update("second=1 third:FW_CLOSED");
    fw_channel_destroy(channel);
}

TEST(destroying_closes_it_for_the_asleep_the_woken_and_the_paused) {
    open_channel(1);
    begin(receives("woken"));
    begin(receives("asleep"));
    fw_handle paused = begin(receives("paused"));
    fw_pause(paused);
    offer(1);
    fw_channel_destroy(channel);
    expect_after_update("woken:FW_CLOSED asleep:FW_CLOSED");
    fw_resume(paused);
    expect_after_update("paused:FW_CLOSED");
}

TEST(a_channel_works_with_no_runner_active_and_outlives_its_runner) {
    open_channel(1);
    begin(receives("a"));
    begin(receives("b"));
    fw_runner_activate(NULL);
    offer(1);
    expect_after_update("a=1");
    destroy_runner();
    CHECK(offer(2) == FW_OK && poll_item() == 2);
    fw_channel_destroy(channel);
}

static fw_step step_echo(void *item) {
    if (fw_step_status() != FW_OK) return FW_STEP_DONE;
    int *number = item;
    if (*number <= 0) return fw_step_channel_receive(channel, item);
    *number = -*number;
    return fw_step_channel_send(channel, item);
}

TEST(a_sender_says_that_its_channel_is_full_until_there_is_room) {
    open_channel(1);
    offer(1);
    fw_handle sender = begin(sends(2));
    CHECK_TEXT(wait_words(sender), "channel: send, full");
    CHECK(!fw_inspect_waiting(runner, sender).is_over);
    CHECK_INT(poll_item(), 1);
    CHECK_TEXT(wait_words(sender), "channel: send");
    CHECK(fw_inspect_waiting(runner, sender).is_over);
    update(1);
    CHECK_LOG("sent2");
    fw_channel_destroy(channel);
}

TEST(a_step_can_send_and_receive_and_says_which_it_does) {
    open_channel(0);
    fw_handle echo = begin(fw_task_step(step_echo, &(int){0}, sizeof(int)));
    CHECK_TEXT(wait_words(echo), "channel: receive");
    fw_channel_set_name(channel, "jobs");
    CHECK_TEXT(wait_words(echo), "channel `jobs`: receive");
    offer(5);
    update(1);
    CHECK_TEXT(wait_words(echo), "channel `jobs`: send");
    CHECK_INT(poll_item(), -5);
    update(1);
    fw_channel_destroy(channel);
    update(1);
    CHECK(!fw_is_running(echo));
}

TEST(an_impossible_size_gives_no_channel_and_null_is_misuse) {
    CHECK(fw_channel_create(SIZE_MAX / 2, 4) == NULL);
    fw_channel_destroy(NULL);
    CHECK_STATUS(fw_channel_try_receive(NULL, NULL), FW_MISUSE);
    CHECK_MISUSE("fw_channel_try_receive", "channel is NULL");
    open_channel(1);
    CHECK_STATUS(fw_channel_try_send(channel, NULL), FW_MISUSE);
    CHECK_MISUSE("fw_channel_try_send", "item is NULL");
    fw_channel_destroy(channel);
}

static FW_COROUTINE(counts_up) {
    int item = 1;
    while (fw_channel_send(channel, &item) == FW_OK) item++;
    note("refused%d", item);
}

static FW_COROUTINE(takes_two_and_destroys) {
    fw_await(receives("a"));
    fw_await(receives("a"));
    fw_channel_destroy(channel);
}

TEST(a_receiver_may_destroy_a_rendezvous_under_the_sender_that_it_has_just_served) {
    open_channel(0);
    begin(counts_up());
    begin(takes_two_and_destroys());
    CHECK_LOG("a=1 a=2 refused3");
}

TEST(a_receiver_that_was_passed_over_gets_the_first_item_sent_after_its_resume) {
    for (size_t capacity = 0; capacity < 2; capacity++) {
        open_channel(capacity);
        fw_handle first = begin(receives("a"));
        begin(receives("b"));
        begin(receives("c"));
        fw_pause(first);
        offer(1);
        expect_after_update("b=1");
        fw_resume(first);
        offer(2);
        expect_after_update("a=2");
        offer(3);
        expect_after_update("c=3");
        fw_channel_destroy(channel);
    }
}

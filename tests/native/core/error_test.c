// Failures climb the await chain, and each is received or reported exactly once.
#include "actors.h"

static int raised_on_line;

static FW_COROUTINE(load) {
    note_end("load");
    yield_times(30);
    raised_on_line = __LINE__ + 1;
    fw_fail(404, "no %s at %d%%", "map", 50);
}

static FW_COROUTINE(spawn_boss) {
    note_end("spawn_boss");
    fw_await(load());
    note("went on");
}

static FW_COROUTINE(level) {
    note_end("level");
    fw_await(spawn_boss());
    note("went on");
}

TEST(a_failure_ends_each_awaiter_and_is_reported_once_with_the_chain) {
    fw_handle top = fw_start(level());
    fw_handle bystander = fw_start(gives(1, 99));
    update(30);
    fw_handle origin = slot_of(slot_of(top).awaiting).awaiting;
    update(1);
    CHECK_LOG("~load ~spawn_boss ~level");
    CHECK(fw_is_running(bystander));

    fw_error error;
    fw_handle blamed;
    if (!CHECK(take_report(&error, &blamed))) return;
    CHECK_INT(blamed.id, top.id);
    CHECK_INT(error.code, 404);
    CHECK_TEXT(error.message, "no map at 50%");
    CHECK_TEXT(error.chain, "load <- spawn_boss <- level");
    CHECK_TEXT(error.file, __FILE__);
    CHECK_INT(error.line, raised_on_line);
    CHECK_INT(error.origin.id, origin.id);
}

static FW_COROUTINE(catches_and_passes_on) {
    fw_error error;
    fw_status status = fw_try_await(spawn_boss(), FW_DISCARD, &error);
    note("caught[%s]", error.chain);
    CHECK_STATUS(fw_pass_on(FW_OK, NULL), FW_OK);
    CHECK_STATUS(fw_pass_on(FW_TIMEOUT, NULL), FW_TIMEOUT);
    fw_yield();
    fw_pass_on(status, &error);
    note("went on");
}

TEST(a_caught_failure_is_not_reported_unless_it_is_passed_on) {
    fw_start(catches_and_passes_on());
    update(31);
    CHECK_LOG("~load ~spawn_boss caught[load <- spawn_boss]");
    CHECK_INT(pending_reports(), 0);
    update(1);
    CHECK_LOG("");
    CHECK_REPORT(404, "load <- spawn_boss <- catches_and_passes_on");
}

static FW_COROUTINE(passes_on_a_stop) {
    fw_pass_on(FW_STOPPED, NULL);
    note("went on");
}

TEST(a_stop_that_is_passed_on_is_a_failure) {
    fw_task child = passes_on_a_stop();
    note_lifetimes();
    fw_start(awaits(&child));
    update(1);
    CHECK_LOG("+awaits +passes_on_a_stop -passes_on_a_stop:FAILED -awaits:FAILED");
    CHECK_REPORT(FW_ERROR_STOPPED, "passes_on_a_stop <- awaits");
}

TEST(an_awaiter_fails_when_something_else_stops_its_child) {
    fw_handle top = fw_start(level());
    update(1);
    fw_stop(slot_of(slot_of(top).awaiting).awaiting);
    CHECK_LOG("~load");
    update(1);
    CHECK_LOG("~spawn_boss ~level");
    CHECK_REPORT(FW_ERROR_STOPPED, "spawn_boss <- level");
}

static FW_COROUTINE(leaves_it_to_a_child, (bool, keep)) {
    (keep ? fw_fork : fw_spawn)(fails(5, 1));
    yield_times(3);
    note("parent");
}

TEST(a_spawned_childs_failure_is_reported_and_its_parent_goes_on) {
    fw_start(leaves_it_to_a_child(false));
    update(2);
    CHECK_REPORT(5, "fails");
    update(2);
    CHECK_LOG("parent");
}

TEST(a_kept_failure_is_reported_when_its_starter_ends_without_joining) {
    fw_start(leaves_it_to_a_child(true));
    update(3);
    CHECK_INT(pending_reports(), 0);
    update(1);
    CHECK_REPORT(5, "fails");
}

TEST(a_kept_failure_is_reported_when_the_runner_is_destroyed) {
    fw_start(leaves_it_to_a_child(true));
    update(2);
    destroy_runner();
    CHECK_REPORT(5, "fails");
}

static FW_COROUTINE(drops_a_failure) {
    fw_handle fork = fw_fork(fails(6, 0));
    fw_yield();
    note("%zu", pending_reports());
    fw_stop(fork);
    note("%zu", pending_reports());
}

TEST(a_kept_failure_is_reported_when_a_stop_drops_it) {
    fw_start(drops_a_failure());
    update(2);
    CHECK_LOG("0 1");
    CHECK_REPORT(6, "fails");
}

TEST(a_top_level_forks_failure_is_reported_at_once_and_still_kept) {
    fw_handle joined = fw_fork(fails(1, 0));
    fw_handle dropped = fw_fork(fails(2, 0));
    update(1);
    CHECK_REPORT(1, "fails");
    CHECK_REPORT(2, "fails");
    fw_error error;
    CHECK_STATUS(fw_join(joined, FW_DISCARD, &error), FW_FAILED);
    CHECK_TEXT(error.message, "error 1");
    fw_stop(dropped);
}

static void hold_two_joiners_of_a_failure(fw_handle joiners[2]) {
    fw_handle target = fw_start(fails(7, 1));
    for (int i = 0; i < 2; i++) joiners[i] = fw_start(joins("joiner", target));
    update(1);
    for (int i = 0; i < 2; i++) fw_pause(joiners[i]);
    update(1);
}

TEST(a_failure_is_reported_when_its_last_receiver_is_stopped_before_resuming) {
    fw_handle joiners[2];
    hold_two_joiners_of_a_failure(joiners);
    fw_stop(joiners[0]);
    CHECK_INT(pending_reports(), 0);
    fw_stop(joiners[1]);
    CHECK_REPORT(7, "fails");
}

TEST(a_failure_that_one_joiner_received_is_not_reported_for_another) {
    fw_handle joiners[2];
    hold_two_joiners_of_a_failure(joiners);
    fw_resume(joiners[0]);
    update(1);
    fw_stop(joiners[1]);
    CHECK_LOG("joiner!7");
}

static FW_COROUTINE(fails_with, (const char *, text)) {
    fw_fail(1, "%s", text);
}

TEST(a_long_message_is_cut_between_characters) {
    static const char *const characters[] = {"x", "\xC3\xA9", "\xE2\x82\xAC", "\xF0\x9F\x8E\xAE"};
    for (size_t width = 1; width <= COUNT_OF(characters); width++) {
        char text[601] = "";
        for (size_t at = 0; at < 600; at += width) memcpy(text + at, characters[width - 1], width);
        fw_start(fw_named(fw_eager(fails_with(text)), text));
        fw_error error;
        if (!CHECK(take_report(&error, NULL))) return;
        CHECK_INT(strlen(error.message), 255 / width * width);
        CHECK_INT(strcspn(error.chain, ".") % width, 0);
    }
}

static FW_COROUTINE(fails_once_stopped) {
    fw_stop(fw_self());
    fw_fail(9, "too late to be received");
}

TEST(a_failure_in_a_body_that_was_stopped_is_not_lost) {
    note_lifetimes();
    fw_start(fails_once_stopped());
    update(1);
    CHECK_LOG("+fails_once_stopped -fails_once_stopped:STOPPED");
    CHECK_REPORT(9, NULL);
}

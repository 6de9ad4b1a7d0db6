// Plays one duel between two scripted players: on one machine, and then on two peers with a slow
// link between them. All must end with the same checksum. `rollback_duel SEED` plays another duel.
#include "peer.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { FRAMES = 30 * 60 };

static key keys[FRAMES][2];
static int arrives_in[FRAMES][2]; // The frame in which each of those keys reaches the other peer.

static int roll(uint32_t *dice, int bound) {
    *dice = *dice * 1664525 + 1013904223;
    return (int)(*dice >> 16) % bound;
}

static void write_script(uint32_t dice) {
    static const key habits[] = {IDLE, ADVANCE, ADVANCE, RETREAT, GUARD, LUNGE, LUNGE, THROW};
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int side = 0; side < 2; side++) {
            bool holds_on = frame > 0 && roll(&dice, 10) > 0;
            keys[frame][side] = holds_on ? keys[frame - 1][side] : habits[roll(&dice, 8)];
            arrives_in[frame][side] = frame + roll(&dice, MOST_DELAY + 1);
        }
    }
}

static void require(bool holds, const char *otherwise) {
    if (holds) return;
    puts(otherwise);
    exit(EXIT_FAILURE);
}

static void report(const char *who, const duel *game) {
    printf("%-9s %d hits, %d:%d in rounds, checksum %08" PRIx32, who, game->hits,
           game->fighters[0].wins, game->fighters[1].wins, game->checksum);
}

static void play_next_frame(void *game) {
    duel_play_frame(game, keys[fw_runner_frame(((duel *)game)->runner)]);
}

// With `checks`, this names any coroutine that keeps state where a restore would miss it.
static uint32_t play_on_one_machine(const char *title, bool checks) {
    duel *game = duel_create();
    require(game, "out of memory");
    for (int frame = 0; frame < FRAMES; frame++) {
        fw_error error;
        if (checks)
            require(fw_sync_check(game->runner, play_next_frame, game, &error), error.message);
        play_next_frame(game);
    }
    report(title, game);
    puts("");
    uint32_t checksum = game->checksum;
    duel_destroy(game);
    return checksum;
}

static void deliver(peer *to, int now) {
    for (int frame = now > MOST_DELAY ? now - MOST_DELAY : 0; frame < to->frames; frame++) {
        if (arrives_in[frame][!to->side] == now) peer_receive(to, frame, keys[frame][!to->side]);
    }
}

int main(int argc, char **argv) {
    write_script(argc > 1 ? (uint32_t)strtoul(argv[1], NULL, 10) : 1);
    uint32_t expected = play_on_one_machine("no delay:", false);
    bool agree = play_on_one_machine("checked:", true) == expected;

    peer peers[2];
    require(peer_begin(&peers[0], 0) && peer_begin(&peers[1], 1), "out of memory");
    // After the last frame, keys are still on their way.
    for (int now = 0; now < FRAMES + MOST_DELAY; now++) {
        for (peer *each = peers; each < peers + 2; each++) {
            if (now < FRAMES) peer_press(each, keys[now][each->side]);
            deliver(each, now);
            require(peer_catch_up(each), "out of memory");
        }
    }
    for (peer *each = peers; each < peers + 2; each++) {
        report(each->side ? "right:" : "left:", each->game);
        printf(", after %d rollbacks of up to %d frames\n", each->rollbacks, each->deepest);
        agree = agree && each->game->checksum == expected;
        peer_end(each);
    }
    require(agree, "out of sync");
    puts("in sync");
    return 0;
}

#include "peer.h"

bool peer_begin(peer *self, int side) {
    *self = (peer){.game = duel_create(), .side = side};
    if (!self->game) return false;
    for (int i = 0; i < HISTORY; i++) {
        self->history[i].before = fw_checkpoint_create(self->game->runner);
        if (!self->history[i].before) return false;
    }
    return true;
}

void peer_end(peer *self) {
    for (int i = 0; i < HISTORY; i++) fw_checkpoint_destroy(self->history[i].before);
    if (self->game) duel_destroy(self->game);
}

void peer_press(peer *self, key own) {
    past_frame *added = &self->history[self->frames++ % HISTORY];
    added->held[self->side] = own;
    added->is_guessed = true;
}

void peer_receive(peer *self, int frame, key theirs) {
    past_frame *then = &self->history[frame % HISTORY];
    if (then->held[!self->side] != theirs && frame < self->correct) self->correct = frame;
    then->held[!self->side] = theirs;
    then->is_guessed = false;
}

bool peer_catch_up(peer *self) {
    fw_runner *runner = self->game->runner;
    int depth = self->played - self->correct;
    if (depth > 0) {
        fw_checkpoint_restore(self->history[self->correct % HISTORY].before, runner);
        self->rollbacks++;
        if (depth > self->deepest) self->deepest = depth;
    }
    for (self->played = self->correct; self->played < self->frames;
         self->correct = ++self->played) {
        past_frame *now = &self->history[self->played % HISTORY];
        // The guess is that the other player still holds the key of the frame before.
        if (now->is_guessed) now->held[!self->side] = self->game->fighters[!self->side].held;
        if (!fw_checkpoint_save(now->before, runner)) return false;
        duel_play_frame(self->game, now->held);
    }
    return true;
}

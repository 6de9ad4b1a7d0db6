// One player's machine. It plays each frame at once, with a guess at the other player's key. When
// the real key arrives and the guess was wrong, it goes back to that frame and plays on from there.
#ifndef PEER_H
#define PEER_H

#include "duel.h"

// A key arrives at most this many frames late.
enum { MOST_DELAY = 8, HISTORY = MOST_DELAY + 1 };

typedef struct past_frame {
    fw_checkpoint *before;
    key held[2];
    bool is_guessed;
} past_frame;

typedef struct peer {
    duel *game;
    int side;
    int frames;  // How many it has been given its own player's key for.
    int correct; // How many of those it has played with the keys that it now believes.
    int played;
    int rollbacks, deepest;
    past_frame history[HISTORY]; // By frame, in a ring.
} peer;

// Each function that gives a bool gives false if there is no memory.
bool peer_begin(peer *self, int side);
void peer_end(peer *self);

// Adds a frame, in which this peer's own player holds that key.
void peer_press(peer *self, key own);

// The other player's key for one of the latest frames. They may come in any order.
void peer_receive(peer *self, int frame, key theirs);

// Rolls back if it must, and plays up to the latest frame.
bool peer_catch_up(peer *self);

#endif

// A duel of two fighters. It knows nothing of the network: it is given both players' keys for each
// frame. All of its state is this struct and its coroutines' locals, so it can be rewound.
#ifndef DUEL_H
#define DUEL_H

#include <framewise/framewise.h>

typedef enum key { IDLE, ADVANCE, RETREAT, GUARD, LUNGE, THROW } key;

typedef struct fighter {
    struct duel *duel;
    struct fighter *rival;
    fw_scope scope; // What it is doing. A hit stops that.
    key held;
    float x, facing;
    int health, wins;
    bool is_guarding;
} fighter;

typedef struct duel {
    fw_runner *runner;
    fw_scope round;
    fighter fighters[2];
    int hits;
    uint32_t checksum; // Of every frame so far.
} duel;

// Returns NULL if there is no memory.
duel *duel_create(void);
void duel_destroy(duel *game);

void duel_play_frame(duel *game, const key held[2]);

#endif

/// What makes a runner rewindable. It is an ordinary runner whose pool has been put in an arena, so
/// that every layer's state lies there. The *rewinder* is its extension, which holds that arena,
/// the program's own regions of state, and the list of its checkpoints.
#ifndef FW_REWINDER_H
#define FW_REWINDER_H

#include "arena.h"
#include "bodies.h"
#include "finder.h"
#include "tickets.h"

/// A block from the host's allocator. All zero is none.
typedef struct checkpoint_block {
    unsigned char *start;
    size_t capacity;
} checkpoint_block;

typedef struct rewinder {
    fw_extension extension;
    arena *memory;
    ticket_office tickets;
    fw_array included; ///< Of pieces, by rising address. None overlaps another.
    size_t included_count;
    fw_array plan; ///< Of pieces: where a save lists what it is about to copy.
    /// A save writes to this, and then swaps it with the checkpoint's own block.
    checkpoint_block spare;
    list_node checkpoints;
    struct sync_check *check; ///< The one that is playing a frame, or NULL.
    findable entry;
} rewinder;

/// One block holds all of a checkpoint's contents:
///
///     [ outsiders ][ pieces ][ idle stacks ][ the bytes of each piece, at a multiple of 16 ]
struct fw_checkpoint {
    list_node node;  ///< First, so that a node is its checkpoint.
    rewinder *owner; ///< NULL once the runner has been destroyed.
    fw_allocator allocator;
    checkpoint_block contents;
    size_t size;
    bool is_packed; ///< See packing.h. Otherwise each piece is copied whole.

    size_t outsider_count, piece_count, idle_count, stacks_in_use;
    ticket_entry *outsiders;
    piece *pieces;
    stack **idle;
    unsigned char *bytes;
};

/// The runner's rewinder. If it has none, that is a misuse of `call`, and NULL is returned.
rewinder *fw__require_rewinder(fw_runner *runner, const char *call);

/// Frees a checkpoint's contents.
void fw__empty_checkpoint(fw_checkpoint *checkpoint);

#endif

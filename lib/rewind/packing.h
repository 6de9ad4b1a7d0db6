/// How a checkpoint holds a piece of memory. Much of any game's state is zero: free blocks, the
/// spare room of arrays, and fields that are not in use. So a piece is cut into *groups* of up to
/// 64 *units* of 32 bytes, and a unit that is all zero is left out.
///
///     [ a bit for each unit that is kept | those units ] ... [ the bytes after the last unit ]
#ifndef FW_PACKING_H
#define FW_PACKING_H

#include "bodies.h"

enum { PACKED_UNIT = 32, UNITS_OF_A_GROUP = 64 };

/// Packing writes this far beyond what it keeps, at most.
enum { PACKING_ROOM = UNITS_OF_A_GROUP * PACKED_UNIT + POOL_ALIGNMENT };

size_t fw__packed_size(piece from);

/// Returns the end of what it has written, or NULL if there is not the room for it before `end`.
unsigned char *fw__pack(piece from, unsigned char *to, const unsigned char *end);

/// Returns the end of what it has read.
const unsigned char *fw__unpack(piece to, const unsigned char *from);

#endif

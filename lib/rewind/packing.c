#include "packing.h"

// Which units are zero cannot be predicted, so these loops use arithmetic in place of `if`.

/// A group's bits take this much, so that its units stay aligned.
enum { GROUP_HEADER = POOL_ALIGNMENT };

/// 1 if the unit is kept, and 0 if it is all zero.
static inline size_t is_kept_unit(const unsigned char *unit) {
    uint64_t a, b, c, d;
    memcpy(&a, unit, 8);
    memcpy(&b, unit + 8, 8);
    memcpy(&c, unit + 16, 8);
    memcpy(&d, unit + 24, 8);
    return (a | b | c | d) != 0;
}

/// How many of that many units make the next group.
static inline size_t units_in_next_group(size_t units) {
    return units < UNITS_OF_A_GROUP ? units : UNITS_OF_A_GROUP;
}

size_t fw__packed_size(piece from) {
    size_t units = from.size / PACKED_UNIT, kept = 0;
    for (size_t i = 0; i < units; i++)
        kept += is_kept_unit((unsigned char *)from.address + i * PACKED_UNIT);
    size_t groups = (units + UNITS_OF_A_GROUP - 1) / UNITS_OF_A_GROUP;
    return groups * GROUP_HEADER + kept * PACKED_UNIT + pool_round(from.size % PACKED_UNIT);
}

unsigned char *fw__pack(piece from, unsigned char *to, const unsigned char *end) {
    const unsigned char *unit = from.address;
    for (size_t units = from.size / PACKED_UNIT; units > 0; units -= units_in_next_group(units)) {
        if (end - to < PACKING_ROOM) return NULL;
        unsigned char *header = to;
        to += GROUP_HEADER;
        uint64_t bits = 0;
        for (size_t left = units_in_next_group(units); left > 0; left--, unit += PACKED_UNIT) {
            size_t is_kept = is_kept_unit(unit);
            memcpy(to, unit, PACKED_UNIT);
            to += is_kept * PACKED_UNIT;
            bits = bits * 2 + is_kept;
        }
        bits <<= UNITS_OF_A_GROUP - units_in_next_group(units);
        memcpy(header, &bits, sizeof bits);
    }
    if (end - to < PACKED_UNIT) return NULL;
    memcpy(to, unit, from.size % PACKED_UNIT);
    return to + pool_round(from.size % PACKED_UNIT);
}

const unsigned char *fw__unpack(piece to, const unsigned char *from) {
    static const unsigned char zeroes[PACKED_UNIT] = {0};
    unsigned char *unit = to.address;
    for (size_t units = to.size / PACKED_UNIT; units > 0; units -= units_in_next_group(units)) {
        uint64_t bits;
        memcpy(&bits, from, sizeof bits);
        from += GROUP_HEADER;
        for (size_t left = units_in_next_group(units); left > 0;
             left--, unit += PACKED_UNIT, bits *= 2) {
            uintptr_t if_kept = 0 - (uintptr_t)(bits >> 63);
            uintptr_t source =
                (uintptr_t)zeroes + (((uintptr_t)from - (uintptr_t)zeroes) & if_kept);
            memcpy(unit, (const void *)source, PACKED_UNIT);
            from += if_kept & PACKED_UNIT;
        }
    }
    memcpy(unit, from, to.size % PACKED_UNIT);
    return from + pool_round(to.size % PACKED_UNIT);
}

/// Tickets, which let the C++ layer hold a reference from anywhere. A counted pointer would not do:
/// if its holder lay outside state memory, a restore would take back the count, or the object, and
/// leave the holder as it was.
///
/// So each holder has an entry in a table that does lie in state memory. The entry keeps the
/// reference, and the holder's ticket is the entry's index and a serial number. Serial numbers
/// never go back, except in a sync check, so the entry has its holder's address too. After a
/// restore, a holder that has gone back too finds its entry again. Any other that has changed since
/// the save finds none, and is empty.
///
/// An entry may also keep an *outsider*, which is an object on the heap, such as an exception. Each
/// checkpoint that has such an entry keeps the outsider too.
#ifndef FW_TICKETS_H
#define FW_TICKETS_H

#include "../base/memory.h"

#include <framewise/detail/core.h>

typedef struct ticket_entry {
    uint64_t number; ///< 0 if the entry is free.
    const fw_ticket *holder;
    void *object;
    void (*release)(void *object);
    uint32_t next_free; ///< One more than an index, or 0.
    bool is_outsider;
} ticket_entry;

/// What a checkpoint holds of the tickets.
typedef struct ticket_table {
    fw_array entries;
    uint32_t used, first_free;
    size_t outsiders;
} ticket_table;

typedef struct ticket_office {
    fw_ticket_office calls; ///< First, so that each can be cast to the other.
    ticket_table table;
    fw_runner *runner;
    uint64_t serial;
} ticket_office;

void fw__tickets_open(ticket_office *office, fw_runner *runner);

/// Gives back every ticket that is left.
void fw__tickets_close(ticket_office *office);

/// Copies the entries of the present outsiders, of which there are `table.outsiders`.
void fw__tickets_list_outsiders(const ticket_office *office, ticket_entry *list);

/// Before a restore. An outsider's release may run the program's code, which may use other tickets.
void fw__tickets_give_back_outsiders(ticket_office *office);

/// Each adds or removes one holder of every outsider in the list. Other entries are ignored.
void fw__hold_outsiders(const ticket_entry *list, size_t count);
void fw__drop_outsiders(const ticket_entry *list, size_t count);

#endif

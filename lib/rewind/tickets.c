#include "tickets.h"

#include "../base/lock.h"

enum { INDEX_BITS = 24, MOST_TICKETS = 1 << INDEX_BITS };

/// A new runner may get the address of an old one, whose tickets must stay void. So its serial
/// numbers begin after those of every runner that has been destroyed.
static uint64_t last_serial_of_the_dead;
static spin_lock serial_lock;

static uint64_t raise_last_serial(uint64_t serial) {
    take_lock(&serial_lock);
    if (serial > last_serial_of_the_dead) last_serial_of_the_dead = serial;
    serial = last_serial_of_the_dead;
    drop_lock(&serial_lock);
    return serial;
}

static ticket_entry *entry_of_ticket(fw_ticket_office *calls, const fw_ticket *ticket) {
    const ticket_table *table = &((ticket_office *)calls)->table;
    uint32_t index = (uint32_t)(ticket->number % MOST_TICKETS);
    ticket_entry *entry = index < table->used ? (ticket_entry *)table->entries.items + index : NULL;
    return entry && entry->number == ticket->number && entry->holder == ticket ? entry : NULL;
}

static bool issue_ticket(fw_ticket_office *calls, fw_ticket *to, void *object,
                         void (*release)(void *object), bool is_outsider) {
    ticket_office *office = (ticket_office *)calls;
    ticket_table *table = &office->table;
    uint32_t index = table->first_free ? table->first_free - 1 : table->used;
    if (index == MOST_TICKETS) return false;
    ticket_entry *entry =
        array_cover(&table->entries, sizeof *entry, index, fw_runner_allocator(office->runner));
    if (!entry) return false;
    table->first_free = entry->next_free;
    table->used += index == table->used;
    table->outsiders += is_outsider;
    *entry = (ticket_entry){0, to, object, release, .is_outsider = is_outsider};
    // Should the serial numbers wrap, 0 is passed over.
    while (entry->number < MOST_TICKETS) entry->number = ++office->serial << INDEX_BITS | index;
    fw__hold_outsiders(entry, 1);
    *to = (fw_ticket){office->runner, entry->number};
    return true;
}

static void *find_ticket(fw_ticket_office *calls, const fw_ticket *ticket) {
    const ticket_entry *entry = entry_of_ticket(calls, ticket);
    return entry ? entry->object : NULL;
}

static void move_ticket(fw_ticket_office *calls, fw_ticket *to, const fw_ticket *from) {
    ticket_entry *entry = entry_of_ticket(calls, from);
    if (!entry) return;
    *to = *from;
    entry->holder = to;
}

/// The release comes last, since it may give back other tickets.
static void free_entry(ticket_table *table, ticket_entry *entry) {
    ticket_entry was = *entry;
    *entry = (ticket_entry){.next_free = table->first_free};
    table->first_free = (uint32_t)(was.number % MOST_TICKETS) + 1;
    table->outsiders -= was.is_outsider;
    if (was.is_outsider) {
        fw__drop_outsiders(&was, 1);
    } else {
        was.release(was.object);
    }
}

static void give_back_ticket(fw_ticket_office *calls, const fw_ticket *ticket) {
    ticket_entry *entry = entry_of_ticket(calls, ticket);
    if (entry) free_entry(&((ticket_office *)calls)->table, entry);
}

void fw__tickets_open(ticket_office *office, fw_runner *runner) {
    *office = (ticket_office){
        .calls = {issue_ticket, find_ticket, move_ticket, give_back_ticket, NULL},
        .runner = runner,
        .serial = raise_last_serial(0),
    };
}

void fw__tickets_close(ticket_office *office) {
    ticket_table *table = &office->table;
    for (uint32_t i = 0; i < table->used; i++) {
        ticket_entry *entry = (ticket_entry *)table->entries.items + i;
        if (entry->number) free_entry(table, entry);
    }
    array_free(&table->entries, sizeof(ticket_entry), fw_runner_allocator(office->runner));
    raise_last_serial(office->serial);
}

// Outsiders

void fw__tickets_list_outsiders(const ticket_office *office, ticket_entry *list) {
    const ticket_entry *entry = office->table.entries.items;
    for (size_t left = office->table.outsiders; left > 0; entry++) {
        if (entry->is_outsider) list[--left] = *entry;
    }
}

void fw__tickets_give_back_outsiders(ticket_office *office) {
    ticket_table *table = &office->table;
    for (uint32_t i = 0; table->outsiders > 0 && i < table->used; i++) {
        ticket_entry *entry = (ticket_entry *)table->entries.items + i;
        if (entry->is_outsider) free_entry(table, entry);
    }
}

void fw__hold_outsiders(const ticket_entry *list, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (list[i].is_outsider) ((fw_outsider *)list[i].object)->holders++;
    }
}

void fw__drop_outsiders(const ticket_entry *list, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!list[i].is_outsider) continue;
        if (--((fw_outsider *)list[i].object)->holders == 0) list[i].release(list[i].object);
    }
}

/// Channels. One is a ring of items and two wait lists: senders wait for room, and receivers for
/// items. waitlist.c decides whose turn it is, and this file moves the item.
#include "../../base/memory.h"
#include "../support/arm.h"
#include "waitlist.h"

#include <framewise/standard/signals.h>

#include <string.h>

/// A rendezvous has no room for senders. They sleep with their items, and a receiver takes one
/// straight from the first of them. Its ring holds only what `fw_channel_try_send` has left.
///
/// An item that a task form has taken may come back, so the ring keeps room for each of those.
struct fw_channel {
    fw_signal signal;
    fw_waitlist receivers; ///< The senders are the signal's own waiters.
    size_t item_size, capacity;
    unsigned char *ring;
    size_t ring_length, first, count, lent; ///< In items.
    void (*accepted)(const void *item);
};

// The ring

static void copy_item(const fw_channel *channel, void *to, const void *from) {
    // A receiver may discard its item, and items of no size have no address.
    if (to && from) memcpy(to, from, channel->item_size);
}

static void *item_at(const fw_channel *channel, size_t position) {
    if (!channel->ring) return NULL;
    size_t to_the_end = channel->ring_length - channel->first;
    size_t index = position < to_the_end ? channel->first + position : position - to_the_end;
    return channel->ring + index * channel->item_size;
}

static void free_ring(fw_channel *channel) {
    deallocate(channel->signal.allocator, channel->ring, channel->ring_length * channel->item_size);
}

static bool resize_ring(fw_channel *channel, size_t length) {
    unsigned char *ring = NULL;
    if (channel->item_size > 0 && length > 0) {
        if (length > PTRDIFF_MAX / channel->item_size) return false;
        ring = allocate(channel->signal.allocator, length * channel->item_size);
        if (!ring) return false;
        for (size_t i = 0; i < channel->count; i++) {
            copy_item(channel, ring + i * channel->item_size, item_at(channel, i));
        }
    }
    free_ring(channel);
    channel->ring = ring;
    channel->ring_length = length;
    channel->first = 0;
    return true;
}

/// The room that the ring has from the start. An unlimited channel gets its room as it fills.
static size_t fixed_room(const fw_channel *channel) {
    return channel->capacity == SIZE_MAX ? 0 : channel->capacity;
}

/// Makes room for one more item beside those that are buffered or lent, however full it may get.
static bool reserve_one_more(fw_channel *channel) {
    size_t room = fixed_room(channel);
    size_t held = channel->count > room ? channel->count : room;
    size_t needed = held + channel->lent + 1;
    // Only what lies beyond the capacity doubles, since the capacity may be large.
    return needed <= channel->ring_length || resize_ring(channel, needed + (needed - room));
}

// Items that task forms have borrowed

static void settle_item(fw_signal *signal, void *item, fw_fate fate) {
    fw_channel *channel = (fw_channel *)signal;
    channel->lent--;
    if (fate != FW_FATE_UNCLAIMED || signal->destroyed) return;
    channel->first = (channel->first > 0 ? channel->first : channel->ring_length) - 1;
    channel->count++;
    copy_item(channel, item_at(channel, 0), item);
    fw__waitlist_offer(&channel->receivers);
}

/// Returns where to keep a copy of the item that the form is about to take, or NULL for no memory.
static void *lend_item(fw_channel *channel, fw_coroutine *form) {
    if (!reserve_one_more(channel)) return NULL;
    void *copy = fw__signal_lend(&channel->signal, form, settle_item, channel->item_size);
    if (copy) channel->lent++;
    return copy;
}

// The two wait lists

static size_t count_room(const fw_signal *signal) {
    const fw_channel *channel = (const fw_channel *)signal;
    return signal->closed || channel->count >= channel->capacity
               ? 0
               : channel->capacity - channel->count;
}

static fw_status put_item(fw_signal *signal, const fw_request *request) {
    fw_channel *channel = (fw_channel *)signal;
    if (channel->capacity == SIZE_MAX && !reserve_one_more(channel)) return FW_FAILED;
    copy_item(channel, item_at(channel, channel->count++), request->in);
    if (channel->accepted) channel->accepted(request->in);
    return FW_OK;
}

static size_t count_items(const fw_signal *signal) {
    const fw_channel *channel = (const fw_channel *)signal;
    return channel->count + (channel->capacity == 0 ? channel->signal.waiters.asleep_count : 0);
}

static fw_status take_item(fw_signal *signal, const fw_request *request) {
    fw_channel *channel = (fw_channel *)signal;
    const fw_request *sender =
        channel->count > 0 ? NULL : fw__waitlist_first(&channel->signal.waiters);
    if (channel->count == 0 && !sender) return FW_PENDING;
    void *copy = request->form ? lend_item(channel, request->form) : NULL;
    if (request->form && !copy) return FW_FAILED;

    const void *item = sender ? sender->in : item_at(channel, 0);
    copy_item(channel, request->out, item);
    copy_item(channel, copy, item);
    if (sender) {
        if (channel->accepted) channel->accepted(item);
        fw__waitlist_serve_first(&channel->signal.waiters);
    } else {
        if (++channel->first == channel->ring_length) channel->first = 0;
        channel->count--;
    }
    return FW_OK;
}

static const fw_waitlist_type senders_type = {": send", count_room, put_item, true,
                                              SIGNAL_TASK("send")};
static const fw_waitlist_type receivers_type = {": receive", count_items, take_item, false,
                                                SIGNAL_TASK("receive")};

// The calls

static bool exists(const fw_channel *channel, const char *call) {
    return require(channel != NULL, call, "the channel is NULL") &&
           fw__signal_is_usable(&channel->signal, call);
}

static bool may_send(const fw_channel *channel, const void *item, const char *call) {
    return exists(channel, call) &&
           require(item || channel->item_size == 0, call, "the item is NULL");
}

static void release(fw_signal *signal) {
    free_ring((fw_channel *)signal);
    fw__signal_free(signal);
}

fw_channel *fw_channel_create(size_t item_size, size_t capacity) {
    fw_channel *channel = fw__signal_create("channel", &senders_type, sizeof *channel);
    if (!channel) return NULL;
    fw_signal *signal = &channel->signal;
    signal->release = release;
    signal->waiters.opposite = &channel->receivers;
    signal->waiters.can_fill = capacity > 0;
    channel->receivers =
        (fw_waitlist){.type = &receivers_type, .signal = signal, .opposite = &signal->waiters};
    channel->item_size = item_size;
    channel->capacity = capacity;
    if (resize_ring(channel, fixed_room(channel))) return channel;
    release(signal);
    return NULL;
}

void fw_channel_close(fw_channel *channel) {
    if (exists(channel, __func__)) fw__signal_close(&channel->signal);
}

void fw_channel_destroy(fw_channel *channel) {
    if (channel) channel->count = 0;
    fw__signal_destroy((fw_signal *)channel);
}

void fw_channel_set_name(fw_channel *channel, const char *name) {
    if (exists(channel, __func__)) channel->signal.name = label_of(name);
}

void fw_channel_on_accept(fw_channel *channel, void (*accepted)(const void *item)) {
    if (exists(channel, __func__)) channel->accepted = accepted;
}

size_t fw_channel_count(const fw_channel *channel) {
    return exists(channel, __func__) ? channel->count : 0;
}

WAIT_AND_STEP(fw_channel_send, fw_step_channel_send, (fw_channel *, channel),
              (const void *, item)) {
    if (!may_send(channel, item, call.name)) return FW_STEP_REFUSED;
    return fw__waitlist_arm(&channel->signal.waiters, (fw_request){.in = item});
}

WAIT_AND_STEP(fw_channel_receive, fw_step_channel_receive, (fw_channel *, channel),
              (void *, item)) {
    if (!exists(channel, call.name)) return FW_STEP_REFUSED;
    return fw__waitlist_arm(&channel->receivers, (fw_request){.out = item});
}

/// `fw_channel_try_send` on a rendezvous. The sender cannot wait, so the item stays in the ring
/// until its receiver runs.
static fw_status leave_for_receiver(fw_channel *channel, const fw_request *request) {
    fw_waitlist *receivers = &channel->receivers;
    if (!fw__waitlist_first(receivers)) return FW_PENDING;
    if (receivers->asleep_count + receivers->called_count <= count_items(&channel->signal)) {
        return FW_PENDING;
    }
    if (!reserve_one_more(channel)) return FW_FAILED;
    put_item(&channel->signal, request);
    fw__waitlist_offer(receivers);
    return FW_OK;
}

fw_status fw_channel_try_send(fw_channel *channel, const void *item) {
    if (!may_send(channel, item, __func__)) return FW_MISUSE;
    fw_request request = {.in = item};
    if (channel->capacity == 0 && !channel->signal.closed) {
        return leave_for_receiver(channel, &request);
    }
    return fw__waitlist_try(&channel->signal.waiters, request);
}

fw_status fw_channel_try_receive(fw_channel *channel, void *item) {
    if (!exists(channel, __func__)) return FW_MISUSE;
    return fw__waitlist_try(&channel->receivers, (fw_request){.out = item});
}

fw_task fw_channel_receive_task(fw_channel *channel) {
    if (!exists(channel, __func__)) return NO_TASK;
    return fw__signal_task(&channel->receivers, __func__, NULL, channel->item_size);
}

fw_task fw_channel_send_task(fw_channel *channel, const void *item) {
    if (!may_send(channel, item, __func__)) return NO_TASK;
    return fw__signal_task(&channel->signal.waiters, __func__, item, channel->item_size);
}

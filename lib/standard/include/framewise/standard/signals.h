/// Events, channels and semaphores, for use on one thread.
///
/// Waiters are served in order of arrival, passing over the paused, and get FW_CLOSED when the
/// object is closed or destroyed. An item or a permit moves only as its waiter runs, so stopping a
/// waiter loses none. Each object takes its memory from the active runner's allocator, or from
/// malloc if there is none, and may outlive that runner. `create` gives NULL if there is no memory,
/// `destroy` ignores NULL, and `set_name` copies up to 31 bytes for inspection.
///
/// Each wait is also a stackless task, for races and timeouts. The object must exist when the task
/// is started; if it is closed or destroyed, the task fails with FW_ERROR_CLOSED. A call that gives
/// a status, such as `fw_race`, gives FW_CLOSED for that.
#ifndef FRAMEWISE_STANDARD_SIGNALS_H
#define FRAMEWISE_STANDARD_SIGNALS_H

#include <framewise/core.h>

FW_BEGIN_API_

/// Something that happens. It has no memory of having been fired.
typedef struct fw_event fw_event;

/// Make an event, destroy it, and name it for inspection.
fw_event *fw_event_create(void);
void fw_event_destroy(fw_event *event);
void fw_event_set_name(fw_event *event, const char *name);

/// Wakes those waiting now, and returns how many they were. They get FW_OK even if they are paused
/// now. They do so too if the event is destroyed before they run, and then get FW_CLOSED if they
/// wait on it again in that update.
size_t fw_event_fire(fw_event *event);

/// Waits for the next firing.
fw_status fw_event_wait(fw_event *event);
fw_step fw_step_event_wait(fw_event *event);
FW_MUST_USE_ fw_task fw_event_task(fw_event *event);

/// A queue of items that are copied in and out.
typedef struct fw_channel fw_channel;

/// Make a channel, destroy it, and name it for inspection. With a `capacity` of 0 the channel is a
/// rendezvous: a send waits until its item is received. With SIZE_MAX it grows as it fills, so a
/// send never waits, and may fail for lack of memory.
fw_channel *fw_channel_create(size_t item_size, size_t capacity);
void fw_channel_destroy(fw_channel *channel);
void fw_channel_set_name(fw_channel *channel, const char *name);

/// Refuses further sends, waiting ones too. Receivers get what is buffered, then FW_CLOSED.
void fw_channel_close(fw_channel *channel);

/// For items that own something: has `accepted(item)` called as each passes from its sender to the
/// channel or to a receiver, which a sender that is stopped would never learn. It must not call the
/// runner or the channel.
void fw_channel_on_accept(fw_channel *channel, void (*accepted)(const void *item));

/// How many items are buffered. Items that have gone back can take this past the capacity.
size_t fw_channel_count(const fw_channel *channel);

/// Send an item, or receive one. They wait only if they must, or if an earlier waiter has yet to
/// run. `item` has to last as long as the wait. A receiver may pass NULL to discard it.
fw_status fw_channel_send(fw_channel *channel, const void *item);
fw_status fw_channel_receive(fw_channel *channel, void *item);
fw_step fw_step_channel_send(fw_channel *channel, const void *item);
fw_step fw_step_channel_receive(fw_channel *channel, void *item);

/// A receive as a stackless task, whose result is the item. Unless that result is received, the
/// item goes back to the front of the channel, even beyond its capacity or after a close.
FW_MUST_USE_ fw_task fw_channel_receive_task(fw_channel *channel);

/// A send as a stackless task. The item is copied when the task is started. Its delivery decides
/// every race and timeout directly around the task, so that no other send in it is delivered.
FW_MUST_USE_ fw_task fw_channel_send_task(fw_channel *channel, const void *item);

/// These give FW_PENDING instead of waiting, and work outside a coroutine too. A rendezvous accepts
/// an item if a receiver is waiting, and keeps it for the next one should that receiver be stopped.
/// That may take memory, and without it gives FW_FAILED. Neither takes what a waiter needs.
fw_status fw_channel_try_send(fw_channel *channel, const void *item);
fw_status fw_channel_try_receive(fw_channel *channel, void *item);

/// A count of permits.
typedef struct fw_semaphore fw_semaphore;

/// Make a semaphore, destroy it, and name it for inspection.
fw_semaphore *fw_semaphore_create(size_t permits);
void fw_semaphore_destroy(fw_semaphore *semaphore);
void fw_semaphore_set_name(fw_semaphore *semaphore, const char *name);

/// Waits for a permit, and takes it.
fw_status fw_semaphore_acquire(fw_semaphore *semaphore);
fw_step fw_step_semaphore_acquire(fw_semaphore *semaphore);

/// An acquire as a stackless task. Unless the task's end is received, the permit goes back.
FW_MUST_USE_ fw_task fw_semaphore_acquire_task(fw_semaphore *semaphore);

/// Takes a permit if that needs no waiting, and otherwise gives FW_PENDING.
fw_status fw_semaphore_try_acquire(fw_semaphore *semaphore);

/// Adds a permit. Anyone may call it.
void fw_semaphore_release(fw_semaphore *semaphore);

/// Acquires a permit and defers its release, so that a stop or a failure gives it back.
/// `fw_defer_pop(true)` gives it back early. The semaphore may be destroyed meanwhile.
fw_status fw_semaphore_hold(fw_semaphore *semaphore);

FW_END_API_

#endif

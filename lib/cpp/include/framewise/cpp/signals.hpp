/// Events, semaphores and channels. Each owns the C object of the same name, through a state that
/// its waits share, so it may be moved or destroyed at any time. Awaited directly, a wait on one
/// that is closed or destroyed gives false or an empty optional. As a branch it fails, with
/// FW_ERROR_CLOSED.
///
/// An item that cannot be copied as bytes travels as a pointer to a *parcel*. Its sender holds the
/// parcel, and from the moment that the channel accepts it the channel's list does too. Only the
/// coroutine that resumes with it takes it off that list, so an item that goes back needs no care.
#ifndef FRAMEWISE_CPP_SIGNALS_HPP
#define FRAMEWISE_CPP_SIGNALS_HPP

#include <framewise/cpp/task.hpp>

namespace fw {
namespace detail {

template <class Object> struct signal_state : shared {
    Object *object = nullptr; ///< Null once it is destroyed.
};

/// Owns a state, and calls its `close` when it is done with it. It is false if it has been moved
/// from or, in a build without exceptions, if there was no memory for it.
template <class State> class signal_owner {
public:
    signal_owner(signal_owner &&) noexcept = default;
    signal_owner &operator=(signal_owner &&other) noexcept {
        signal_owner old(std::move(other));
        std::swap(state_, old.state_);
        return *this;
    }
    ~signal_owner() {
        if (state_) state_->close();
    }

    explicit operator bool() const noexcept { return static_cast<bool>(state_); }
    /// For the C calls.
    auto *get() const noexcept { return state_ ? state_->object : nullptr; }

protected:
    template <class Create> explicit signal_owner(Create create) : state_(make<State>()) {
        if (state_) state_->object = create();
        if (!get()) state_ = {};
        require_memory(get(), "out of memory for an event, a semaphore, a channel or a future");
    }

    ref_ptr<State> state_;
};

template <class State> struct signal_wait : wait {
    static constexpr bool can_close = true;
    explicit signal_wait(ref_ptr<State> state) noexcept : state_(std::move(state)) {}

    template <class Arm> fw_step arm_if_open(Arm call) const noexcept {
        if (!state_) return fail_for_memory("what is awaited, or it has been moved from");
        if (state_->object) return call(state_->object);
        return fw_may_step("co_await") ? fw_step_ready(FW_CLOSED) : FW_STEP_REFUSED;
    }

    /// A task form needs memory for its loan.
    static fw_status settle(fw_status status, fw_error &failure) noexcept {
        if (status == FW_FAILED)
            failure = error(FW_ERROR_NO_MEMORY, "out of memory in a wait").get();
        return status;
    }

    ref_ptr<State> state_;
};

// Events and semaphores

struct event_state : signal_state<fw_event> {
    void close() noexcept { fw_event_destroy(std::exchange(object, nullptr)); }
};

struct [[nodiscard]] event_wait : signal_wait<event_state> {
    static constexpr const char *name = "event";
    using signal_wait::signal_wait;
    fw_step arm(fw_error *) const noexcept { return arm_if_open(fw_step_event_wait); }
};

struct semaphore_state : signal_state<fw_semaphore> {
    void close() noexcept { fw_semaphore_destroy(std::exchange(object, nullptr)); }
};

struct [[nodiscard]] acquire_wait : signal_wait<semaphore_state> {
    static constexpr const char *name = "acquire";
    using signal_wait::signal_wait;
    fw_step arm(fw_error *) const noexcept { return arm_if_open(fw_step_semaphore_acquire); }
    bool claim() noexcept { return has_permit_ = true; }
    void give_back() noexcept {
        if (std::exchange(has_permit_, false) && state_->object)
            fw_semaphore_release(state_->object);
    }

    bool has_permit_ = false;
};

} // namespace detail

/// Something that happens. It has no memory of having been fired.
class event : public detail::signal_owner<detail::event_state> {
public:
    /// Makes one that belongs to the active runner.
    event() : signal_owner(fw_event_create) {}

    /// Wakes those waiting now, and returns how many they were.
    std::size_t fire() const noexcept { return get() ? fw_event_fire(get()) : 0; }
    /// Waits for the next firing, and gives true. It gives false if the event is destroyed first.
    detail::event_wait wait() const noexcept { return detail::event_wait(state_); }
    /// Names it for inspection.
    void set_name(const char *name) const noexcept {
        if (get()) fw_event_set_name(get(), name);
    }
};

/// One of a semaphore's permits, which goes back when this is destroyed.
class [[nodiscard]] permit {
public:
    explicit permit(detail::ref_ptr<detail::semaphore_state> state) noexcept
        : state_(std::move(state)) {}
    permit(permit &&) noexcept = default;
    permit &operator=(permit other) noexcept {
        std::swap(state_, other.state_);
        return *this;
    }
    ~permit() {
        if (state_ && state_->object) fw_semaphore_release(state_->object);
    }

private:
    detail::ref_ptr<detail::semaphore_state> state_;
};

namespace detail {
struct [[nodiscard]] hold_wait : acquire_wait {
    using result = permit;
    using acquire_wait::acquire_wait;
    permit take() noexcept {
        has_permit_ = false;
        return permit(state_);
    }
};
} // namespace detail

/// A count of permits, which are served in order of arrival.
class semaphore : public detail::signal_owner<detail::semaphore_state> {
public:
    /// Makes one with that many permits.
    explicit semaphore(std::size_t permits)
        : signal_owner([permits] { return fw_semaphore_create(permits); }) {}

    /// Waits for a permit, and gives it as a `std::optional<fw::permit>`, so that a stop or a
    /// failure gives it back.
    detail::hold_wait hold() const noexcept { return detail::hold_wait(state_); }
    /// Waits for a permit, and gives true. The permit stays taken until somebody calls `release`.
    /// `try_acquire` takes one only if that needs no waiting.
    detail::acquire_wait acquire() const noexcept { return detail::acquire_wait(state_); }
    bool try_acquire() const noexcept { return get() && fw_semaphore_try_acquire(get()) == FW_OK; }
    void release() const noexcept {
        if (get()) fw_semaphore_release(get());
    }
    /// Names it for inspection.
    void set_name(const char *name) const noexcept {
        if (get()) fw_semaphore_set_name(get(), name);
    }
};

// Channels

namespace detail {

struct parcel_base : shared {
    virtual ~parcel_base() = default;

    /// The C channel calls this with the address of an item.
    static void accept(const void *item) noexcept {
        parcel_base *self = *static_cast<parcel_base *const *>(item);
        self->references++;
        self->next = std::exchange(*self->linked_from, self);
        if (self->next) self->next->linked_from = &self->next;
    }

    ref_ptr<parcel_base> leave_list() noexcept {
        *linked_from = next;
        if (next) next->linked_from = linked_from;
        return ref_ptr<parcel_base>::adopt(this);
    }

    parcel_base **linked_from = nullptr; ///< Until it is accepted, the head of the list.
    parcel_base *next = nullptr;
};

template <class T> struct parcel : parcel_base {
    template <class U> parcel(parcel_base **list, U &&given) : value(std::forward<U>(given)) {
        linked_from = list;
    }
    T value;
};

/// The C channel lasts until its last wait is over, so those still get what is buffered.
struct channel_state : signal_state<fw_channel> {
    ~channel_state() {
        fw_channel_destroy(object);
        while (parcels) parcels->leave_list();
    }
    void close() const noexcept { fw_channel_close(object); }

    parcel_base *parcels = nullptr;
};

/// An item on the sender's side, and on the receiver's.
template <class T, bool = std::is_trivially_copyable_v<T>> struct cargo {
    template <class U> cargo(channel_state *, U &&given) : value(std::forward<U>(given)) {}
    const void *address() const noexcept { return std::addressof(value); }
    T &item() noexcept { return value; }
    T value;

    using received = bytes_of<T>;
    static T unpack(const received &from) noexcept { return from.get(); }
    static void drop(const received &) noexcept {}
};

template <class T> struct cargo<T, false> {
    template <class U> cargo(channel_state *to, U &&given) {
        if (to) held = make<parcel<T>>(&to->parcels, std::forward<U>(given));
        pointer = held.get();
    }
    /// Null if there was no memory.
    const void *address() const noexcept { return held ? &pointer : nullptr; }
    T &item() noexcept { return held->value; }
    ref_ptr<parcel<T>> held;
    parcel_base *pointer;

    using received = bytes_of<parcel_base *>;
    static T unpack(const received &from) {
        ref_ptr<parcel_base> taken = from.get()->leave_list();
        return std::move(static_cast<parcel<T> *>(taken.get())->value);
    }
    static void drop(const received &from) noexcept { from.get()->leave_list(); }
};

template <class T> struct [[nodiscard]] send_wait : signal_wait<channel_state> {
    static constexpr const char *name = "send";
    send_wait(ref_ptr<channel_state> state, T &&item)
        : signal_wait(std::move(state)), cargo_(state_.get(), std::move(item)) {}
    /// A parcel can be sent only once, so awaiting a named wait moves it too.
    send_wait(send_wait &&) noexcept = default;
    send_wait wait_() noexcept { return std::move(*this); }

    fw_step arm(fw_error *) const noexcept {
        return arm_if_open([item = cargo_.address()](fw_channel *to) {
            return item ? (fw_step_channel_send)(to, item) : fail_for_memory("a channel's item");
        });
    }

    cargo<T> cargo_;
};

template <class T> struct [[nodiscard]] receive_wait : signal_wait<channel_state> {
    using result = T;
    static constexpr const char *name = "receive";
    using signal_wait::signal_wait;

    fw_step arm(fw_error *) noexcept {
        return arm_if_open(
            [&](fw_channel *from) { return (fw_step_channel_receive)(from, &item_); });
    }
    bool claim() noexcept { return has_item_ = true; }
    T take() {
        has_item_ = false;
        return cargo<T>::unpack(item_);
    }
    /// The channel has no room kept for it any more, so it goes with the awaiter's other results.
    void give_back() noexcept {
        if (std::exchange(has_item_, false)) cargo<T>::drop(item_);
    }

    typename cargo<T>::received item_;
    bool has_item_ = false;
};

} // namespace detail

/// A queue of items of any movable type. C may use `get()` too if they are trivially copyable.
template <class T> class channel : public detail::signal_owner<detail::channel_state> {
    static_assert(std::is_object_v<T> && !std::is_const_v<T> && std::is_move_constructible_v<T>,
                  "the items of an fw::channel must be movable values");
    using cargo = detail::cargo<T>;

public:
    /// With a capacity of 0 it is a rendezvous: a send waits until its item is received.
    explicit channel(std::size_t capacity = 0)
        : signal_owner([capacity] {
              return fw_channel_create(sizeof(typename cargo::received), capacity);
          }) {
        if (get() && !std::is_trivially_copyable_v<T>) {
            fw_channel_on_accept(get(), detail::parcel_base::accept);
        }
    }

    /// Sends an item, waiting only if it must, and gives true. An item that is never delivered is
    /// destroyed with the wait.
    template <class U = T>
    requires std::is_convertible_v<U, T>
    [[nodiscard]] auto send(U &&item) const {
        return detail::made_from<U>(detail::send_wait<T>(state_, T(std::forward<U>(item))));
    }
    /// Receives an item, waiting only if it must, and gives it in a `std::optional`.
    detail::receive_wait<T> receive() const noexcept { return detail::receive_wait<T>(state_); }

    /// Returns false in place of waiting. An item that was moved in is then moved back.
    template <class U = T> bool try_send(U &&item) const {
        cargo outgoing(state_.get(), std::forward<U>(item));
        if (!get() || !outgoing.address()) return false;
        if (fw_channel_try_send(get(), outgoing.address()) == FW_OK) return true;
        if constexpr (std::is_same_v<U, T> && std::is_move_assignable_v<T>) {
            item = std::move(outgoing.item());
        }
        return false;
    }

    /// Receives an item if there is one to be had now.
    std::optional<T> try_receive() const {
        typename cargo::received incoming;
        if (!get() || fw_channel_try_receive(get(), &incoming) != FW_OK) return std::nullopt;
        return std::optional<T>(std::in_place, cargo::unpack(incoming));
    }

    /// Refuses further sends. Receivers get what is buffered. Destroying the channel closes it.
    void close() const noexcept {
        if (state_) state_->close();
    }
    /// How many items are buffered.
    std::size_t count() const noexcept { return get() ? fw_channel_count(get()) : 0; }
    /// Names it for inspection.
    void set_name(const char *name) const noexcept {
        if (get()) fw_channel_set_name(get(), name);
    }
};

} // namespace fw

#endif

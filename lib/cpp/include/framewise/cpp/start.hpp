/// Starting, and handles. A coroutine that is started has no awaiter to hold its outcome, so that
/// goes into a *record* in the pool, which the handles share. The runner still decides how long the
/// result lasts: it is destroyed once the runner has dropped the outcome and no join is left.
#ifndef FRAMEWISE_CPP_START_HPP
#define FRAMEWISE_CPP_START_HPP

#include <framewise/cpp/task.hpp>

#include <array>

namespace fw {
namespace detail {

/// As a block of its runner's pool, it can always ask whether that runner is still there.
struct record_base : shared {
    virtual std::exception_ptr thrown(fw_handle) const noexcept { return nullptr; }
    virtual void drop_result() noexcept {}

    fw_runner *runner = fw_runner_active();
    fw_handle id = {0};
    std::size_t claims = 0;
    bool has_returned = false, has_failed = false, is_taken = false, is_fork = false;
};

/// Keeps a record and its result.
class claim_on {
public:
    explicit claim_on(ref_ptr<record_base> record) noexcept : record_(std::move(record)) {
        if (record_) record_->claims++;
    }
    claim_on(const claim_on &other) noexcept : claim_on(other.record_) {}
    claim_on(claim_on &&) = default;
    ~claim_on() {
        if (record_ && --record_->claims == 0) record_->drop_result();
    }
    record_base *get() const noexcept { return record_.get(); }

private:
    ref_ptr<record_base> record_;
};

/// The result that the runner holds is a copy of the real one if that is plain bytes, so that C can
/// receive it. Otherwise it is a claim on the record.
template <class T> inline constexpr bool is_plain = std::is_trivially_copyable_v<value_of<T>>;
template <class T>
inline constexpr std::size_t runner_result_size = std::is_void_v<T> ? 0
                                                  : is_plain<T>     ? sizeof(value_of<T>)
                                                                    : sizeof(claim_on);

template <class T> struct record final : record_base {
    explicit record(promise_base *promise) noexcept : outcome(promise) {}

    std::exception_ptr thrown(fw_handle origin) const noexcept override {
        return outcome.thrown(origin);
    }
    void drop_result() noexcept override {
        if (!is_plain<T>) outcome.value.reset();
    }

    fw_step hand_in_result() noexcept {
        has_returned = true;
        if constexpr (std::is_void_v<T>) {
            return FW_STEP_DONE;
        } else if constexpr (is_plain<T>) {
            return fw_step_return(std::addressof(*outcome.value), sizeof(T));
        } else {
            bytes_of<claim_on> claim;
            ::new (claim.bytes) claim_on(ref_ptr<record_base>(this));
            return fw_step_return(claim.bytes, sizeof claim);
        }
    }

    landing<T> outcome;
};

/// The state of a started coroutine in the runner's frame.
template <class T> struct started {
    activation base;
    record<T> *own; ///< Holds a reference, from `begin` until the teardown.

    static fw_step step(void *state) noexcept {
        fw_step next = activation::step(state);
        if (next == FW_STEP_FAILED && static_cast<started *>(state)->own) {
            static_cast<started *>(state)->own->has_failed = true;
        }
        return next == FW_STEP_DONE ? static_cast<started *>(state)->finish() : next;
    }

    fw_step finish() const noexcept {
        // A step of the program's own may end the coroutine before it has a result.
        return base.coroutine ? FW_STEP_STOPPED : own->hand_in_result();
    }

    static void tear_down(void *state) noexcept {
        auto last = ref_ptr<record_base>::adopt(static_cast<started *>(state)->own);
        activation::tear_down(state);
    }

    static fw_step fail(activation &) noexcept { return fail_for_memory("a C++ coroutine"); }

    /// From here on the runner owns the coroutine, which may be stopped before its first turn.
    static fw_start_policy begin(fw_frame *frame) noexcept {
        started &self = *static_cast<started *>(fw_frame_arguments(frame));
        if (self.own) self.own->id = fw_frame_handle(frame);
        if (!self.own || !fw_defer_teardown(tear_down, &self)) {
            self.own = nullptr;
            self.base.full_turn = fail;
            return FW_START_SCHEDULED;
        }
        self.own->references++;
        promise_base &promise = *self.own->outcome.source;
        promise.running = &self.base;
        promise.landing = &self.own->outcome;
        self.base.coroutine = promise.coroutine;
        return FW_START_SCHEDULED;
    }

    static constexpr fw_frame_type type = frame_type("C++", 0, begin);
};

template <class T> fw_task with_result(fw_task made) noexcept {
    made.result_size_ = runner_result_size<T>;
    if (!std::is_void_v<T> && is_plain<T>) made.result_kind_ = FW_KIND_OF_(value_of<T>);
    if (!is_plain<T>) made.drop_ = [](void *claim) { static_cast<claim_on *>(claim)->~claim_on(); };
    return made;
}

template <class T> class [[nodiscard]] join : public wait {
public:
    using result = T;
    static constexpr bool can_fail = true;
    static constexpr const char *name = "join";

    explicit join(ref_ptr<record_base> target) noexcept : claim_(std::move(target)) {}

    /// A handle means something else in another runner.
    fw_handle id() const noexcept {
        const record_base *target = claim_.get();
        if (!target) return {0};
        if (target->runner == fw_runner_active()) return target->id;
        if (!fw_runner_is_destroyed(target->runner)) {
            fw_misuse("fw::handle", "a coroutine cannot await one of another runner");
        }
        return {0};
    }

    fw_step arm(fw_error *failure) noexcept { return (fw_step_join)(id(), nullptr, 0, failure); }
    fw_branch branch() noexcept {
        // C has forgotten how it ended.
        if (was_stopped()) return form_for(*this);
        return {fw_join_task(id(), runner_result_size<T>), nullptr, 0};
    }

    fw_status settle(fw_status status, fw_error &failure) noexcept {
        if (status == FW_STALE && was_stopped()) {
            failure = error(FW_ERROR_STOPPED, "the coroutine that it waits for was stopped").get();
            status = FW_STOPPED;
        }
        // With no result to miss, it is never too late, and a stop is only an end.
        bool is_only_an_end =
            status == FW_STALE || (status == FW_STOPPED && !claim_.get()->is_fork);
        return std::is_void_v<T> && is_only_an_end ? FW_OK : status;
    }
    bool claim() noexcept {
        record_base *target = claim_.get();
        if (!target) return false;
        if (std::is_void_v<T>) return target->has_returned || was_stopped();
        return target->has_returned && !std::exchange(target->is_taken, true);
    }
    std::exception_ptr thrown(fw_handle origin) const noexcept {
        return claim_.get() ? claim_.get()->thrown(origin) : nullptr;
    }
    T take() {
        if constexpr (!std::is_void_v<T>) {
            return std::move(*static_cast<record<T> *>(claim_.get())->outcome.value);
        }
    }

private:
    bool was_stopped() const noexcept {
        const record_base *target = claim_.get();
        return target && !target->has_returned && !target->has_failed &&
               target->runner == fw_runner_active() && !fw_is_running(target->id);
    }

    claim_on claim_;
};

} // namespace detail

/// Names a started coroutine. Copy it freely: dropping it stops nothing, and once the coroutine or
/// its runner is gone it is harmless. Awaiting it is a join, and any handle converts to `handle<>`.
/// A stop is a failure for the joiner of a fork, or for one that wants a result. Else it is an end.
template <class T = void> class handle {
public:
    handle() = default;
    template <class U, class Own = T, class = std::enable_if_t<std::is_void_v<Own>>>
    handle(const handle<U> &other) noexcept : record_(other.record_) {}

    /// Whether the start was served.
    explicit operator bool() const noexcept { return get().id != 0; }
    /// For the C calls, which need its runner to be the active one.
    fw_handle get() const noexcept { return record_ ? record_->id : fw_handle{0}; }

    /// Each is the C call of the same name.
    bool stop() const noexcept { return ask(fw_stop); }
    bool pause() const noexcept { return ask(fw_pause); }
    bool resume() const noexcept { return ask(fw_resume); }
    bool is_running() const noexcept { return ask(fw_is_running); }
    bool is_paused() const noexcept { return ask(fw_is_paused); }

    explicit handle(detail::ref_ptr<detail::record_base> record) noexcept
        : record_(std::move(record)) {}
    detail::join<T> wait_() const noexcept { return detail::join<T>(record_); }
    detail::ref_ptr<detail::record_base> record_;

private:
    bool ask(bool (*question)(fw_handle)) const noexcept {
        if (!record_ || fw_runner_is_destroyed(record_->runner)) return false;
        detail::using_runner own(record_->runner);
        return question(record_->id);
    }
};

namespace detail {

/// Has a start that cannot be made reported, from the root so that no stop can silence it.
template <class T> handle<T> refuse_start(bool lacks_memory) noexcept {
    fw_runner *runner = fw_runner_require("fw::start");
    if (runner) fw_group_start(fw_group_root(runner), failing_task(lacks_memory));
    return {};
}

/// `how` is a way to start an fw_task in the active runner.
template <class How> handle<> launch(How how, const fw_task &call) {
    ref_ptr<record_base> own = make<record_base>();
    if (!own) return refuse_start<void>(true);
    own->id = how(call);
    if (!own->id.id) return {};
    // C does not say how one ended that nobody was waiting for.
    own->has_returned = true;
    return handle<>(std::move(own));
}

template <class How, class U> auto launch(How how, task<U> call) {
    using T = typename task<U>::result;
    promise_base *promise = call.promise_;
    ref_ptr<record<T>> own = promise ? make<record<T>>(promise) : ref_ptr<record<T>>();
    if (!own) return refuse_start<T>(promise || call.lacks_memory_);
    call.promise_ = nullptr;
    started<T> state{{nullptr, nullptr, FW_STEP_YIELD, nullptr}, own.get()};
    how(with_result<T>(task_for(*promise, started<T>::type, started<T>::step, state)));
    if (own->outcome.source && !own->outcome.source->running) {
        // The runner has refused it, or has had no memory to take it over.
        bool is_unreported = own->id.id && fw_stop(own->id);
        return is_unreported ? refuse_start<T>(true) : handle<T>();
    }
    return handle<T>(ref_ptr<record_base>::adopt(own.release()));
}

template <class X, class... Arguments> auto to_startable(X &&thing, Arguments &&...arguments) {
    if constexpr (sizeof...(Arguments) == 0 && std::is_same_v<std::remove_cvref_t<X>, fw_task>) {
        return fw_task(thing);
    } else {
        return to_task_of(std::forward<X>(thing), std::forward<Arguments>(arguments)...);
    }
}

/// The frame of an `fw::to_task`. It begins with a `Maker` for its arguments, and makes that call.
template <class T, class Maker> struct made_at_start {
    static constexpr char no_name_yet[] = "task";

    static task<T> throwing(std::exception_ptr exception) {
        std::rethrow_exception(exception);
        co_await refused();
    }

    static fw_start_policy begin(fw_frame *frame) noexcept {
        void *arguments = fw_frame_arguments(frame);
        task<T> call;
        auto exception = catching([&] { call = (*static_cast<Maker *>(arguments))(); });
        if (exception) call = throwing(exception);
        ref_ptr<record<T>> own;
        if (call.promise_) own = make<record<T>>(call.promise_);
        if (own && !exception) adopt_name(frame, *call.promise_);
        if (own) call.promise_ = nullptr;
        ::new (arguments) started<T>{{nullptr, nullptr, FW_STEP_YIELD, nullptr}, own.get()};
        return started<T>::begin(frame);
    }

    static void adopt_name(fw_frame *frame, const promise_base &promise) noexcept {
        fw_slot_info slot;
        bool is_unnamed = fw_inspect(fw_runner_active(), fw_frame_handle(frame), &slot) &&
                          slot.name == no_name_yet;
        // A name that the coroutine keeps would not last as long as the frame.
        if (is_unnamed && !promise.name_is_kept) fw_frame_set_name(frame, promise.name);
    }

    static constexpr fw_frame_type type = frame_type("C++", 0, begin);
};

} // namespace detail

/// Each of these is the C call of the same name. It takes a task, a wait, an fw_task, or a callable
/// and its arguments, of which it keeps copies. A start that is refused gives a handle that is
/// false.
template <class... What> auto start(What &&...what) {
    return detail::launch(fw_start, detail::to_startable(std::forward<What>(what)...));
}

template <class... What> auto spawn(What &&...what) {
    return detail::launch(fw_spawn, detail::to_startable(std::forward<What>(what)...));
}

template <class... What> auto fork(What &&...what) {
    auto forked = detail::launch(fw_fork, detail::to_startable(std::forward<What>(what)...));
    if (forked.record_) forked.record_->is_fork = true;
    return forked;
}

/// A task for C, which calls `function(arguments...)` each time that it is started.
template <class Function, class... Arguments>
[[nodiscard]] fw_task to_task(Function function, Arguments... arguments) noexcept {
    using T =
        typename decltype(detail::to_task_of(std::move(function), std::move(arguments)...))::result;
    constexpr bool has_plain_arguments =
        (std::is_trivially_copyable_v<Function> && ... && std::is_trivially_copyable_v<Arguments>);
    static_assert(has_plain_arguments, "fw::to_task copies the function and its arguments as "
                                       "bytes, so they must be trivially copyable");
    static_assert(detail::is_plain<T>, "fw::to_task gives C the result as bytes, so it must be "
                                       "trivially copyable");
    if constexpr (has_plain_arguments) {
        auto maker = [function, arguments...] {
            return detail::to_task_of(function, arguments...);
        };
        static_assert(sizeof maker <= FW_MAX_ARGUMENTS,
                      "the function and the arguments of fw::to_task exceed 64 bytes");
        using frame = detail::made_at_start<T, decltype(maker)>;
        // The frame needs room for what takes the maker's place.
        std::array<unsigned char, FW_MAX_ARGUMENTS> state = {};
        std::memcpy(state.data(), static_cast<void *>(&maker), sizeof maker);
        return detail::with_result<T>(
            detail::step_task(frame::type, detail::started<T>::step, state, frame::no_name_yet));
    } else {
        return fw_task();
    }
}

/// Waits until a coroutine ends, however it ends, and leaves its outcome alone.
inline auto wait_for(fw_handle other) noexcept {
    return detail::plain_wait("wait for", [other] { return (fw_step_handle)(other); });
}

template <class T> auto wait_for(const handle<T> &other) noexcept {
    return wait_for(other.wait_().id());
}

} // namespace fw

#endif

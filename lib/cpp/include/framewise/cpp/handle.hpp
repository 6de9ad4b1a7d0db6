/// Handles. A coroutine that is started has no awaiter to hold its outcome, so that is kept in the
/// pool for as long as a handle lives. It is kept in two parts:
///
///     handle<T> --> [ record: how it ended ] <-- handle<>
///              \\-> [ result box: its T ]
///
/// The record needs none of the program's code, so a handle may outlive the plugin that started its
/// coroutine.
#ifndef FRAMEWISE_CPP_HANDLE_HPP
#define FRAMEWISE_CPP_HANDLE_HPP

#include <framewise/cpp/task.hpp>

#include <array>
#include <functional>

namespace fw {
namespace detail {

/// As a block of its runner's pool, it can always ask whether that runner is still there.
struct record : shared {
    explicit record(promise_base *promise = nullptr) noexcept : outcome(promise) {
        // C does not say how one of its own ended, if nobody was waiting for it.
        outcome.has_returned = !promise;
    }

    fw_runner *runner = fw_runner_active();
    landing outcome;
    ref_ptr<mishap> failure;  ///< Null after a failure only if there was no memory.
    fw_watch *hold = nullptr; ///< Keeps a custom frame that may hold its awaiters back.
    bool has_failed = false, is_fork = false;
};

template <class T> struct result_box : shared, result_place<T> { bool is_taken = false; };

/// The types that are made of their template arguments, and of nothing else.
template <class T> struct parts_of {};
template <class A, class B> struct parts_of<std::pair<A, B>> { using type = std::tuple<A, B>; };
template <class... A> struct parts_of<std::tuple<A...>> { using type = std::tuple<A...>; };
template <class... A> struct parts_of<std::variant<A...>> { using type = std::tuple<A...>; };
template <class A> struct parts_of<std::optional<A>> { using type = std::tuple<A>; };
template <class A, std::size_t n> struct parts_of<std::array<A, n>> { using type = std::tuple<A>; };

/// A class that holds a vector of `unique_ptr` claims to be copyable too, and then does not
/// compile. `Around` are the containers that led here: a tree, such as JSON, contains its own type.
template <class T, class... Around> constexpr bool is_surely_copyable() noexcept {
    if constexpr (std::is_nothrow_copy_constructible_v<T> || (... || std::is_same_v<T, Around>)) {
        return true;
    } else if constexpr (requires { typename parts_of<T>::type; }) {
        return []<class... Part>(std::tuple<Part...> *) {
            return (... && is_surely_copyable<std::remove_const_t<Part>, Around...>());
        }(static_cast<typename parts_of<T>::type *>(nullptr));
    } else if constexpr (requires {
                             typename T::allocator_type;
                             typename T::value_type;
                         }) {
        return std::is_copy_constructible_v<T> &&
               is_surely_copyable<typename T::value_type, T, Around...>();
    } else {
        return false;
    }
}

/// What a handle knows.
template <class T> struct started_coroutine {
    /// A handle means something else in another runner.
    fw_handle id_here() const noexcept {
        if (!how_it_ended) return {0};
        if (how_it_ended->runner == fw_runner_active()) return id;
        if (!fw_runner_is_destroyed(how_it_ended->runner)) {
            fw_misuse("fw::handle", "a coroutine cannot await one of another runner");
        }
        return {0};
    }

    fw_handle id = {0};
    kept_ptr<record> how_it_ended;
    kept_ptr<result_box<T>> box; ///< With no result, there is one only for a custom frame.
};

/// The result that the runner holds is a copy of the real one if that is plain bytes, so that C can
/// receive it. Otherwise it is one byte, which only tells a join that there is a result to miss.
template <class T> inline constexpr bool is_plain = std::is_trivially_copyable_v<value_of<T>>;
template <class T>
inline constexpr std::size_t runner_result_size = std::is_void_v<T> ? 0
                                                  : is_plain<T>     ? sizeof(value_of<T>)
                                                                    : 1;

template <class T> class [[nodiscard]] join : public wait {
public:
    using result = T;
    static constexpr bool can_fail = true;
    static constexpr const char *name = "join";

    explicit join(started_coroutine<T> target) noexcept : target_(std::move(target)) {}

    fw_handle id() const noexcept { return target_.id_here(); }

    fw_step arm(fw_error *failure) noexcept {
        if (has_ended() && known().hold) return fw_step_await_watch(known().hold, nullptr, 0);
        return (fw_step_join)(id(), nullptr, 0, failure);
    }

    /// C may have forgotten how it ended, and does not know what a custom frame will give.
    fw_branch branch() noexcept {
        bool is_beyond_c =
            has_ended() && (!known().is_fork || !fw_frame_of(target_.id) || was_stopped());
        if (is_beyond_c || (target_.box && target_.box->frame)) return form_for(*this);
        return {fw_join_task(id(), runner_result_size<T>), nullptr, 0};
    }

    fw_status settle(fw_status status, fw_error &failure) noexcept {
        if (status == FW_STALE && has_ended()) status = recall(failure);
        if (target_.box) status = target_.box->settle(status);
        // With no result to miss, it is never too late, and a stop is only an end.
        bool is_only_an_end = status == FW_STALE || (status == FW_STOPPED && !known().is_fork);
        return std::is_void_v<T> && is_only_an_end ? FW_OK : status;
    }

    bool claim() noexcept {
        if (!target_.how_it_ended) return false;
        result_box<T> *box = target_.box.get();
        if (box && known().has_failed) return box->recovers();
        if constexpr (std::is_void_v<T>) return known().outcome.has_returned || was_stopped();
        if (!box || !known().outcome.has_returned) return false;
        bool serves_many =
            is_surely_copyable<value_of<T>>() || (box->frame && box->frame->gives_results);
        return serves_many || !std::exchange(box->is_taken, true);
    }

    std::exception_ptr thrown(fw_handle origin) const noexcept {
        return target_.how_it_ended ? known().outcome.thrown(origin) : nullptr;
    }

    T take() {
        result_box<T> *box = target_.box.get();
        [[maybe_unused]] auto *value = box && !was_stopped() ? box->fetch() : nullptr;
        if constexpr (!std::is_void_v<T>) {
            if constexpr (is_surely_copyable<T>()) {
                if (box->references > 1) return *value;
            }
            return std::move(*value);
        }
    }

private:
    record &known() const noexcept { return *target_.how_it_ended.get(); }

    bool has_ended() const noexcept {
        return target_.how_it_ended && known().runner == fw_runner_active() &&
               !fw_is_running(target_.id);
    }

    bool was_stopped() const noexcept {
        return has_ended() && !known().outcome.has_returned && !known().has_failed;
    }

    /// Gives the status that C would have given in time.
    fw_status recall(fw_error &failure) const noexcept {
        if (known().has_failed) {
            failure = known().failure
                          ? known().failure->failure
                          : error(FW_ERROR_NO_MEMORY, "out of memory for a failure").get();
            return FW_FAILED;
        }
        if (known().outcome.has_returned) return FW_OK;
        failure = error(FW_ERROR_STOPPED, "the coroutine that it waits for was stopped").get();
        return FW_STOPPED;
    }

    started_coroutine<T> target_;
};

} // namespace detail

/// Names a started coroutine, and keeps its outcome. Copy it freely: dropping it stops nothing, and
/// once the coroutine or its runner is gone it is harmless. Await it, at any time, for the result.
/// If the coroutine was stopped, the await fails for a fork or a handle with a result, and
/// otherwise simply ends.
template <class T = void> class handle {
public:
    /// One that is false, and names no coroutine.
    handle() = default;
    /// Any handle converts to `handle<>`, which keeps no result.
    template <class U, class Own = T, class = std::enable_if_t<std::is_void_v<Own>>>
    handle(const handle<U> &other) noexcept
        : target_{other.target_.id, other.target_.how_it_ended, {}} {}

    /// Whether the start was served.
    explicit operator bool() const noexcept { return get().id != 0; }
    /// For the C calls, which need its runner to be the active one.
    fw_handle get() const noexcept { return target_.how_it_ended ? target_.id : fw_handle{0}; }

    /// Each is the C call of the like name, such as `fw_stop`, for this handle's own runner.
    bool stop() const noexcept { return ask(fw_stop); }
    bool pause() const noexcept { return ask(fw_pause); }
    bool resume() const noexcept { return ask(fw_resume); }
    bool is_running() const noexcept { return ask(fw_is_running); }
    bool is_paused() const noexcept { return ask(fw_is_paused); }

    /// Whether the two name the same coroutine of the same runner, or are both false. `std::hash`
    /// takes a handle too, so it can be the key of a map.
    template <class U> bool operator==(const handle<U> &other) const noexcept {
        return get().id == other.get().id &&
               (!*this || target_.how_it_ended->runner == other.target_.how_it_ended->runner);
    }

    using plain_handle_ = handle;
    explicit handle(detail::started_coroutine<T> target) noexcept : target_(std::move(target)) {}
    detail::join<T> wait_() const &noexcept { return detail::join<T>(target_); }
    /// The last handle's result is moved, and not copied.
    detail::join<T> wait_() &&noexcept {
        return detail::join<T>({target_.id, target_.how_it_ended, std::move(target_.box)});
    }
    detail::started_coroutine<T> target_;

private:
    bool ask(bool (*question)(fw_handle)) const noexcept {
        fw_runner *runner = target_.how_it_ended ? target_.how_it_ended->runner : nullptr;
        if (!runner || fw_runner_is_destroyed(runner)) return false;
        detail::using_runner own(runner);
        return question(target_.id);
    }
};

/// The calling coroutine. It is false outside one or, without exceptions, if there is no memory.
inline handle<> self() {
    if (!fw_self().id) return {};
    auto own = detail::make<detail::record>();
    detail::require_memory(static_cast<bool>(own), "out of memory for a handle");
    return handle<>({fw_self(), std::move(own), {}});
}

/// Waits until a coroutine ends, however it ends, and leaves its outcome alone.
template <class T> auto wait_for(const handle<T> &other) noexcept {
    return wait_for(other.target_.id_here());
}

template <class T> auto wait_for(detail::from_fragile<handle<T>> &&other) noexcept {
    detail::refuse_fragile<detail::from_fragile<handle<T>>>();
    return wait_for(other);
}

} // namespace fw

template <class T> struct std::hash<fw::handle<T>> {
    std::size_t operator()(const fw::handle<T> &key) const noexcept {
        return static_cast<std::size_t>(fw_handle_hash(key.get()));
    }
};

template <class T>
struct std::hash<fw::detail::from_fragile<fw::handle<T>>> : std::hash<fw::handle<T>> {};

#endif

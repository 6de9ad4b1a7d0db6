/// What every wait has in common. A wait is an object that describes one `fw_step_` call and holds
/// its destinations. It lives in the coroutine that awaits it, and is used in one of two ways: that
/// coroutine's own step makes the call, or the wait is a *branch* of a combinator and a task form
/// makes it. So the rules of composed waits are kept by the C library, and not a second time here.
///
/// Results stay in the waits. Only when the coroutine resumes does it take those of the winners,
/// and whatever is left is destroyed with the waits.
///
/// The names of the C waits are in brackets, or -DFW_WAIT_LINES would note these headers' lines.
#ifndef FRAMEWISE_CPP_WAIT_HPP
#define FRAMEWISE_CPP_WAIT_HPP

#include <framewise/cpp/compilers.hpp>
#include <framewise/cpp/tickets.hpp>

#include <bit>
#include <optional>
#include <type_traits>
#include <variant>

namespace fw::detail {

/// What stands for a result in a tuple, a variant or an optional.
template <class T> using value_of = std::conditional_t<std::is_void_v<T>, std::monostate, T>;

/// Each wait adds a `name`, and `fw_step arm(fw_error *)`, which sets it up. It may add
/// `fw_branch branch()` if it has a better way to be a branch than the task form below.
struct wait {
    using result = void;
    /// It may end in a failure, a stop or a close. Only then does `arm` get a place for the error.
    static constexpr bool can_fail = false;
    /// Awaited directly, it gives an optional or a bool, which says whether its object was open.
    static constexpr bool can_close = false;
    /// It holds a function of the program's, which may stop the awaiter and must outlast that. So
    /// as a branch it gets a coroutine of its own.
    static constexpr bool calls_back = false;
    static constexpr bool can_be_branch = true;

    /// In the step that armed it, once it is over: gives the status to go on with.
    fw_status settle(fw_status status, fw_error &) noexcept { return status; }
    /// It has won, and `take` will follow. Returns false if its result has gone to somebody else.
    bool claim() noexcept { return true; }
    void take() noexcept {}
    /// It has won, but its awaiter gets a failure, as when another result's move throws.
    void give_back() noexcept {}
    /// The exception behind the failure that has this origin, if the wait holds it.
    std::exception_ptr thrown(fw_handle) const noexcept { return nullptr; }
};

template <class Wait> using wait_value = value_of<typename Wait::result>;

template <class Wait> wait_value<Wait> take_value(Wait &from) {
    if constexpr (std::is_void_v<typename Wait::result>) {
        from.take();
        return {};
    } else {
        return from.take();
    }
}

/// A destination that C writes as bytes.
template <class T> struct bytes_of {
    T get() const noexcept { return std::bit_cast<T>(*this); }
    alignas(T) unsigned char bytes[sizeof(T)] = {}; // NOLINT(bugprone-sizeof-expression)
};

/// A misused wait has no result to go on with, so its coroutine fails.
inline fw_step unless_refused(fw_step step) noexcept {
    if (step != FW_STEP_REFUSED || !fw_is_running(fw_self())) return step;
    return fw_step_fail_at(nullptr, 0, misuse_code, "a wait was misused");
}

inline fw_error gone_error() noexcept {
    return error(FW_ERROR_STALE,
                 "there is no result to wait for: its coroutine was never started, or the result "
                 "has been moved to another awaiter (return a std::shared_ptr to share one)")
        .get();
}

/// Whether a wait that can fail has written an error, if it ends with this status.
inline bool is_explained(fw_status status) noexcept {
    return status == FW_FAILED || status == FW_STOPPED || status == FW_CLOSED;
}

// Tasks for the runner

constexpr fw_frame_type frame_type(const char *name, std::size_t state_size = 0,
                                   fw_step (*resume)(fw_frame *) = nullptr) noexcept {
    fw_frame_type type = {};
    type.name = name;
    type.state_size = state_size;
    type.resume = resume;
    return type;
}

/// As `fw_task_step` and `fw_with_frame` would make it, without their copies of the task.
template <class State>
fw_task step_task(const fw_frame_type &type, fw_step (*step)(void *), const State &state,
                  const char *name) noexcept {
    static_assert(sizeof(State) <= FW_MAX_ARGUMENTS);
    fw_task made;
    ::new (made.arguments_) State(state);
    made.body_ = nullptr;
    made.step_ = step;
    made.type_ = &type;
    made.name_ = name;
    made.user_ = nullptr;
    made.drop_ = nullptr;
    made.stack_size_ = 0;
    made.result_size_ = 0;
    made.arguments_size_ = sizeof state;
    made.result_kind_ = FW_UNKNOWN_;
    made.eager_ = false;
    made.copy_name_ = false;
    made.is_form_ = false;
    return made;
}

/// The task form of any wait. Its state is the place for an error.
template <class Wait> struct form {
    Wait *subject;
    bool begun;

    static fw_step resume(fw_frame *frame) noexcept {
        form &self = *static_cast<form *>(fw_frame_arguments(frame));
        fw_error unused;
        fw_error &failure =
            Wait::can_fail ? *static_cast<fw_error *>(fw_frame_state(frame)) : unused;
        if (!std::exchange(self.begun, true)) return unless_refused(self.subject->arm(&failure));
        fw_status status = self.subject->settle(fw_step_status(), failure);
        if (status == FW_OK) return FW_STEP_DONE;
        if (status == FW_CLOSED && !Wait::can_fail) return fw_step_pass_on(status, nullptr);
        if (is_explained(status)) return fw_step_pass_on(status, &failure);
        failure = gone_error();
        return fw_step_fail_with(&failure);
    }

    static constexpr fw_frame_type type =
        frame_type("C++ wait", Wait::can_fail ? sizeof(fw_error) : 0, resume);
};

template <class Wait> fw_branch form_for(Wait &subject) noexcept {
    form<Wait> state{&subject, false};
    return {fw_as_form(step_task(form<Wait>::type, nullptr, state, subject.name)), nullptr, 0};
}

template <class Wait> fw_branch branch_for(Wait &subject) noexcept {
    if constexpr (requires { subject.branch(); }) {
        return subject.branch();
    } else {
        return form_for(subject);
    }
}

// The plainest waits

struct [[nodiscard]] frame_wait : wait {
    static constexpr const char *name = "next frame";
    static fw_step arm(fw_error *) noexcept { return FW_STEP_YIELD; }
};

/// A wait that is one call, and has no result.
template <class Arm> struct [[nodiscard]] plain_wait : wait {
    plain_wait(const char *label, Arm call) noexcept : name(label), call_(call) {}
    fw_step arm(fw_error *) noexcept { return call_(); }

    const char *name;
    Arm call_;
};

/// One that acts on the coroutine that awaits it, and would mean nothing in another.
template <class Arm> struct [[nodiscard]] own_wait : plain_wait<Arm> {
    static constexpr bool can_be_branch = false;
    explicit own_wait(Arm call) noexcept : plain_wait<Arm>("wait", call) {}
};

/// A wait that calls the program back. What that throws ends the wait, and comes out of the await.
struct calling_wait : wait {
    static constexpr bool calls_back = true;
    void take() const {
        if (exception_) std::rethrow_exception(exception_.get());
    }

    /// Returns false if it has thrown.
    template <class Function> bool attempt(Function function) noexcept {
        std::exception_ptr caught = catching(function);
        if (!caught) return true;
        exception_ = std::move(caught);
        return false;
    }

    kept_exception exception_;
};

template <class T>
concept is_small_and_plain = std::is_trivially_copyable_v<T> && std::is_copy_constructible_v<T> &&
                                 sizeof(T) <= FW_PREDICATE_INLINE - sizeof(void *) &&
                             alignof(T) <= alignof(void *);

template <class Test, bool awaited> struct [[nodiscard]] condition_wait : calling_wait {
    static constexpr const char *name = awaited ? "until" : "while";
    explicit condition_wait(Test test) : test_(std::forward<Test>(test)) {}

    /// A small test is copied into the runner's wait, so that calling it reads nothing of this.
    struct polled {
        condition_wait *wait;
        std::conditional_t<is_small_and_plain<Test>, Test, Test &> test;
    };

    fw_step arm(fw_error *) noexcept {
        polled state{this, test_};
        return (fw_step_until)(fw_predicate_make(is_over, &state, sizeof state));
    }

    static bool is_over(void *state) noexcept {
        polled &self = *static_cast<polled *>(state);
        bool holds = false;
        return !self.wait->attempt([&] { holds = static_cast<bool>(self.test()); }) ||
               holds == awaited;
    }

    Test test_;
};

/// A wait for a task of C's, whose result is discarded if `T` is void.
template <class T> struct [[nodiscard]] c_child : wait {
    using result = T;
    static constexpr bool can_fail = true;
    static constexpr const char *name = "await";

    explicit c_child(const fw_task &call) noexcept : call_(call) {}
    fw_step arm(fw_error *failure) noexcept {
        return (fw_step_try_await)(call_, out(), size, failure);
    }
    fw_branch branch() noexcept { return {call_, out(), size}; }
    T take() noexcept { return static_cast<T>(value_.get()); }

private:
    static constexpr std::size_t size = std::is_void_v<T> ? 0 : sizeof(value_of<T>);
    void *out() noexcept { return size > 0 ? &value_ : nullptr; }

    fw_task call_;
    bytes_of<value_of<T>> value_;
};

/// Stands in after a `static_assert`, so that no further errors follow.
struct refused : wait {
    static constexpr const char *name = "";
    fw_step arm(fw_error *) noexcept { return FW_STEP_REFUSED; }
};

} // namespace fw::detail

#endif

/// Tasks: what a C++ coroutine returns, what it may await, and how a callable becomes one.
#ifndef FRAMEWISE_CPP_TASK_HPP
#define FRAMEWISE_CPP_TASK_HPP

#include <framewise/cpp/promise.hpp>

#include <tuple>

namespace fw {
namespace detail {
template <class T> struct promise;
template <class T> class child;
} // namespace detail

/// A call of a coroutine that has not begun. Await it or start it, once. It owns the arguments, and
/// dropping it destroys them.
template <class T = void> class [[nodiscard]] task {
    static_assert(!std::is_reference_v<T>,
                  "an fw::task cannot give a reference: return a pointer or a value");
    static_assert(std::is_void_v<T> || std::is_move_constructible_v<T>,
                  "the result of an fw::task must be movable");

public:
    using result = std::remove_cvref_t<T>;
    using promise_type = detail::promise<T>;

    task() = default;
    task(task &&other) noexcept
        : promise_(std::exchange(other.promise_, nullptr)),
          lacks_memory_(std::exchange(other.lacks_memory_, false)) {}
    task &operator=(task other) noexcept {
        std::swap(promise_, other.promise_);
        std::swap(lacks_memory_, other.lacks_memory_);
        return *this;
    }
    ~task() {
        if (promise_) promise_->coroutine.destroy();
    }

    /// False once it has been used. A task for which there was no memory is true, and fails.
    explicit operator bool() const noexcept { return promise_ || lacks_memory_; }

    explicit task(detail::promise_base *promise) noexcept
        : promise_(promise), lacks_memory_(!promise) {}
    detail::promise_base *promise_ = nullptr;
    bool lacks_memory_ = false;
};

namespace detail {

template <class X> inline constexpr bool is_task = false;
template <class T> inline constexpr bool is_task<task<T>> = true;

template <class X>
concept gives_wait = requires(X &thing) {
    thing.wait_();
};

template <class X, class Plain = std::remove_cvref_t<X>>
inline constexpr bool is_awaitable = is_task<Plain> || std::is_same_v<Plain, fw_task> ||
                                     std::is_base_of_v<wait, Plain> || gives_wait<X>;

inline constexpr fw_frame_type child_type = frame_type("C++");

/// What the runner is given for a task that has no coroutine.
inline fw_task failing_task(bool lacks_memory) noexcept {
    auto step = [](void *state) noexcept {
        if (*static_cast<bool *>(state)) return fail_for_memory("a C++ coroutine");
        fw_misuse("fw::task", "the task is empty: each can be awaited or started only once");
        return unless_refused(FW_STEP_REFUSED);
    };
    return step_task(child_type, step, lacks_memory, "task");
}

/// Stands in for a task whose misuse has been told already.
inline fw_task misused_task() noexcept {
    auto step = [](void *) noexcept { return unless_refused(FW_STEP_REFUSED); };
    return step_task(child_type, step, false, "task");
}

template <class State>
fw_task task_for(const promise_base &promise, const fw_frame_type &type, fw_step (*step)(void *),
                 const State &state) noexcept {
    fw_task made = step_task(type, step, state, promise.name);
    made.copy_name_ = promise.name_is_kept;
    made.eager_ = promise.is_eager;
    return made;
}

/// The wait for a task, which runs as a child. Its result goes straight into this.
template <class T> class child : public wait {
public:
    using result = T;
    static constexpr bool can_fail = true;

    template <class U>
    explicit child(task<U> &call) noexcept
        : landing_(std::exchange(call.promise_, nullptr)),
          lacks_memory_(std::exchange(call.lacks_memory_, false)) {}

    fw_step arm(fw_error *failure) noexcept {
        fw_task call = to_run();
        return fw_step_try_await_from(&call, failure);
    }
    fw_branch branch() noexcept { return {to_run(), nullptr, 0}; }
    bool claim() const noexcept { return std::is_void_v<T> || landing_.value; }
    std::exception_ptr thrown(fw_handle origin) const noexcept { return landing_.thrown(origin); }
    T take() {
        if constexpr (!std::is_void_v<T>) return std::move(*landing_.value);
    }

private:
    fw_task to_run() noexcept {
        promise_base *promise = landing_.source;
        if (!promise) return failing_task(lacks_memory_);
        promise->landing = &landing_;
        activation first{promise->coroutine, first_turn, FW_STEP_YIELD, promise};
        return task_for(*promise, child_type, activation::step, first);
    }

    landing<T> landing_;
    bool lacks_memory_;
};

// Making a wait of what is awaited

/// gcc before 13 destroys a lambda's captures twice if it is written inside a `co_await`.
template <class Function> constexpr void refuse_unsafe_lambda() noexcept {
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ < 13
    static_assert(std::is_reference_v<Function> || std::is_trivially_destructible_v<Function> ||
                      std::is_move_assignable_v<Function>,
                  "gcc before 13 corrupts a lambda that is written inside a co_await and captures "
                  "something with a destructor: name the lambda first, or capture by reference");
#endif
}

template <class X> constexpr void refuse_named_task() noexcept {
    static_assert(!std::is_lvalue_reference_v<X> || !is_task<std::remove_cvref_t<X>>,
                  "an fw::task runs only once: pass it with std::move");
}

template <class X, class... Arguments> auto to_task_of(X &&thing, Arguments &&...arguments);

template <class X> auto to_wait(X &&thing) {
    using plain = std::remove_cvref_t<X>;
    if constexpr (is_task<plain>) {
        refuse_named_task<X>();
        return child<typename plain::result>(const_cast<plain &>(thing));
    } else if constexpr (std::is_same_v<plain, fw_task>) {
        return c_child<void>(thing);
    } else if constexpr (gives_wait<X>) {
        return thing.wait_();
    } else if constexpr (std::is_base_of_v<wait, plain>) {
        static_assert(std::is_constructible_v<plain, X>,
                      "this wait can be used only once: pass it with std::move");
        using source = std::conditional_t<std::is_constructible_v<plain, X>, X, plain>;
        return plain(const_cast<source &&>(thing));
    } else if constexpr (std::is_invocable_v<std::decay_t<X> &>) {
        refuse_unsafe_lambda<X>();
        return to_wait(to_task_of(std::forward<X>(thing)));
    } else {
        static_assert(is_awaitable<X>, "a Framewise coroutine can await only a task, a handle, a "
                                       "future, an fw_task or one of the waits in namespace fw");
        return refused();
    }
}

template <class Wait>
using awaiter_for = std::conditional_t<Wait::can_fail, checking_awaiter<Wait>, awaiter<Wait>>;

/// With -DFW_WAIT_LINES, each `co_await` of the program's notes its place.
template <class Wait> struct noting_awaiter : awaiter_for<Wait> {
    noting_awaiter(Wait &&subject, source_location where)
        : awaiter_for<Wait>(std::move(subject)), where_(where) {}

    template <class Promise> void await_suspend(std::coroutine_handle<Promise> caller) {
        fw_note_wait(where_.file_name(), static_cast<int>(where_.line()));
        awaiter_for<Wait>::await_suspend(caller);
        if (caller.promise().running->next == FW_STEP_READY) fw_note_wait(nullptr, 0);
    }

    source_location where_;
};

/// What a coroutine of these headers awaits, since its line would tell the program nothing.
template <class Wait> struct unnoted { Wait &subject; };

// The promise

template <class T> struct returning_promise : promise_base {
    template <class U = T> void return_value(U &&value) {
        static_assert(
            std::is_convertible_v<U, T>,
            "co_return gives a value that does not convert to the result of its fw::task");
        if constexpr (std::is_convertible_v<U, T>) {
            // Converted even if nobody wants it, so that whatever it owns is released.
            std::optional<T> unwanted;
            auto *to = static_cast<detail::landing<T> *>(landing);
            (to ? to->value : unwanted).emplace(std::forward<U>(value));
        }
        running->next = FW_STEP_DONE;
    }
};

template <> struct returning_promise<void> : promise_base {
    void return_void() const noexcept { running->next = FW_STEP_DONE; }
};

/// `co_await fw::fail(...)` never comes back, and compilers are told so.
class failing_awaiter {
public:
    failing_awaiter(int code, std::string_view text, source_location where) noexcept
        : code_(code), text_(text), where_(where) {}

    bool await_ready() const noexcept { return false; }
    template <class Promise> void await_suspend(std::coroutine_handle<Promise> caller) noexcept {
        fw_error failure = error(code_, text_).get();
        failure.file = where_.file_name();
        failure.line = static_cast<int>(where_.line());
        caller.promise().running->next = fw_step_fail_with(&failure);
    }
    [[noreturn]] void await_resume() const noexcept { std::terminate(); }

private:
    int code_;
    std::string_view text_;
    source_location where_;
};

template <class T> struct promise : returning_promise<std::remove_cvref_t<T>> {
    task<T> get_return_object(source_location where = source_location::current()) noexcept {
        this->coroutine = std::coroutine_handle<promise>::from_promise(*this);
        this->name = name_for(where.function_name());
        return task<T>(this);
    }

    static task<T> get_return_object_on_allocation_failure() noexcept { return task<T>(nullptr); }

    // The two differ in their parameters, so files with and without the flag can be linked.
#ifdef FW_WAIT_LINES
    template <class X>
    auto await_transform(X &&thing, source_location where = source_location::current()) {
        using made = decltype(to_wait(std::forward<X>(thing)));
        return noting_awaiter<made>(to_wait(std::forward<X>(thing)), where);
    }
#else
    template <class X> auto await_transform(X &&thing) {
        using made = decltype(to_wait(std::forward<X>(thing)));
        return awaiter_for<made>(to_wait(std::forward<X>(thing)));
    }
#endif

    template <class Wait> auto await_transform(unnoted<Wait> own) {
        return awaiter_for<Wait>(std::move(own.subject));
    }

    failing_awaiter await_transform(failing_awaiter failure) noexcept {
        return failure;
    }

    template <class X> std::suspend_never yield_value(X &&) const noexcept {
        static_assert(!sizeof(X *), "an fw::task cannot co_yield: co_await fw::next_frame()");
        return {};
    }
};

// Making a task of anything else

// In a unity build, gcc would warn that this coroutine holds one of the program's lambdas.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsubobject-linkage"
#endif
template <class Wait> task<direct_result<Wait>> run_wait(Wait subject) {
    fw_note_owners_wait();
    co_return co_await unnoted<Wait>{subject};
}
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif

template <class Function, class... Arguments> struct kept_call : keepsake {
    template <class F, class... A>
    explicit kept_call(F &&given, A &&...values)
        : function(std::forward<F>(given)), arguments(std::forward<A>(values)...) {}

    /// The arguments are moved if the function allows that, and lent otherwise.
    decltype(auto) operator()() {
        if constexpr (std::is_invocable_v<Function &, Arguments...>) {
            return std::apply(function, std::move(arguments));
        } else {
            return std::apply(function, arguments);
        }
    }

    Function function;
    std::tuple<Arguments...> arguments;
};

template <class Call, class... Given> auto call_and_keep(Given &&...given) {
    constexpr bool is_coroutine = is_awaitable<std::invoke_result_t<Call &>>;
    static_assert(is_coroutine, "the function must return an fw::task, or something else that can "
                                "be awaited: a lambda needs `-> fw::task<>` and a co_return");
    if constexpr (is_coroutine) {
        using made = decltype(to_task_of(std::declval<Call &>()()));
        ref_ptr<Call> copies = make<Call>(std::forward<Given>(given)...);
        if (!copies) return made(nullptr);
        made called = to_task_of((*copies.get())());
        if (called.promise_) called.promise_->keep(ref_ptr<keepsake>::adopt(copies.release()));
        return called;
    } else {
        return task<>();
    }
}

/// Makes a task of a task, of a wait, or of a callable and its arguments.
template <class X, class... Arguments> auto to_task_of(X &&thing, Arguments &&...arguments) {
    using plain = std::decay_t<X>;
    if constexpr (sizeof...(Arguments) == 0 && is_task<plain>) {
        refuse_named_task<X>();
        return plain(std::move(const_cast<plain &>(thing)));
    } else if constexpr (sizeof...(Arguments) == 0 && is_awaitable<X>) {
        auto subject = to_wait(std::forward<X>(thing));
        static_assert(subject.can_be_branch, "this wait acts on the coroutine that awaits it, so "
                                             "it can only be awaited directly");
        const char *name = subject.name;
        auto wrapped = run_wait(std::move(subject));
        if (wrapped.promise_) wrapped.promise_->name = name;
        return wrapped;
    } else if constexpr (std::is_invocable_v<plain &, std::decay_t<Arguments>...> ||
                         std::is_invocable_v<plain &, std::decay_t<Arguments> &...>) {
        return call_and_keep<kept_call<plain, std::decay_t<Arguments>...>>(
            std::forward<X>(thing), std::forward<Arguments>(arguments)...);
    } else {
        static_assert(!sizeof(plain *), "this is neither a task or a wait, nor a function that "
                                        "can be called with these arguments");
        return task<>();
    }
}

/// As `to_wait`, for what is inside a combinator.
template <class X> auto to_branch(X &&thing) {
    using made = decltype(to_wait(std::forward<X>(thing)));
    if constexpr (made::calls_back || !made::can_be_branch) {
        return to_wait(to_task_of(to_wait(std::forward<X>(thing))));
    } else {
        return to_wait(std::forward<X>(thing));
    }
}

struct kept_name : keepsake {
    explicit kept_name(std::string_view name) noexcept { copy_text(text, name); }
    char text[256];
};

} // namespace detail

/// A task that keeps copies of a callable and its arguments for as long as its coroutine lives.
template <class Function, class... Arguments>
auto call(Function &&function, Arguments &&...arguments) {
    detail::refuse_unsafe_lambda<Function>();
    return detail::to_task_of(std::forward<Function>(function),
                              std::forward<Arguments>(arguments)...);
}

/// Gives a task, a wait or a callable a name of your own for messages and inspection. The first 255
/// bytes are copied.
template <class X> auto named(X &&thing, std::string_view name) {
    auto made = detail::to_task_of(std::forward<X>(thing));
    if (!made.promise_) return made;
    auto copy = detail::make<detail::kept_name>(name);
    if (!copy) return decltype(made)(nullptr);
    made.promise_->name = copy->text;
    made.promise_->name_is_kept = true;
    made.promise_->keep(detail::ref_ptr<detail::keepsake>::adopt(copy.release()));
    return made;
}

/// As `fw_eager`: started by the host or by a body with a stack, it runs to its first wait at once.
template <class X> auto eager(X &&thing) {
    auto made = detail::to_task_of(std::forward<X>(thing));
    if (made.promise_) made.promise_->is_eager = true;
    return made;
}

/// A task of C's together with the type of its result: `co_await fw::returning<int>(load(3))`.
template <class T> auto returning(const fw_task &call) noexcept {
    constexpr bool is_bytes = std::is_trivially_copyable_v<T>;
    static_assert(is_bytes, "the result of a C task must be trivially copyable");
    fw_task checked = call;
    if (!fw_result_is_of_kind_(&call, FW_KIND_OF_(T), "fw::returning")) {
        checked = fw_with_result(detail::misused_task(), fw_task_result_size(&call));
    }
    return detail::c_child<std::conditional_t<is_bytes, T, void>>(checked);
}

/// `co_await fw::fail(code, text)` ends the coroutine with an error, as `fw_fail` does.
[[nodiscard]] inline detail::failing_awaiter
fail(int code, std::string_view text,
     detail::source_location where = detail::source_location::current()) noexcept {
    return {code, text, where};
}

} // namespace fw

#endif

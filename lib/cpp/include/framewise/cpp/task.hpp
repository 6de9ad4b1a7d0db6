/// Tasks: what a C++ coroutine returns, what it may await, and how a callable becomes one.
#ifndef FRAMEWISE_CPP_TASK_HPP
#define FRAMEWISE_CPP_TASK_HPP

#include <framewise/cpp/promise.hpp>

#include <tuple>

namespace fw {
namespace detail {
template <class T, class Frame> struct promise;
template <class Awaitable> class foreign_wait;
} // namespace detail

template <class T = void, class Frame = void> class task;

/// What a coroutine returns: a call that has not begun. It holds the arguments, and runs nothing.
/// Await it or start it, once; one that has a name needs `std::move`. Dropping it is a compiler
/// warning, and destroys the arguments.
template <class T> class [[nodiscard]] FW_TASK_TYPE_ task<T, void> {
    static_assert(!std::is_reference_v<T>,
                  "an fw::task cannot give a reference: return a pointer or a value");
    static_assert(std::is_void_v<T> || std::is_move_constructible_v<T>,
                  "the result of an fw::task must be movable");

public:
    /// What awaiting it gives.
    using result = std::remove_cvref_t<T>;
    using promise_type = detail::promise<T, void>;

    /// An empty one. A task can be moved, but not copied.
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
        if (promise_) promise_->coroutine().destroy();
    }

    /// False once it has been used. A task for which there was no memory is true, and fails.
    explicit operator bool() const noexcept { return promise_ || lacks_memory_; }

    using plain_task_ = task;
    explicit task(detail::promise_base *promise) noexcept
        : promise_(promise), lacks_memory_(!promise) {}
    /// The coroutine, or null if it has none that can run.
    detail::promise_base *runnable_() noexcept {
        if (promise_ && promise_->lacks_frame) *this = task(nullptr);
        return promise_;
    }
    detail::promise_base *promise_ = nullptr;
    bool lacks_memory_ = false;
};

/// A task that runs in a frame class of the program's. It is an `fw::task<T>` too, so whoever
/// awaits it need not know.
template <class T, class Frame> class [[nodiscard]] FW_TASK_TYPE_ task : public task<T> {
public:
    using promise_type = detail::promise<T, Frame>;
    using task<T>::task;
};

/// The same, for a handle of C's.
inline auto wait_for(fw_handle other) noexcept {
    return detail::plain_wait("wait for", [other] { return (fw_step_handle)(other); });
}

namespace detail {

template <class X>
concept is_task = requires {
    typename X::plain_task_;
};

template <class X>
concept gives_wait = requires(X &thing) {
    thing.wait_();
};

// clang-format off
/// Something that other libraries' coroutines can await.
template <class X>
concept is_foreign = requires(X &thing) { thing.await_ready(); } ||
                     requires(X &&thing) { std::forward<X>(thing).operator co_await(); } ||
                     requires(X &&thing) { operator co_await(std::forward<X>(thing)); };
// clang-format on

template <class X, class Plain = std::remove_cvref_t<X>>
inline constexpr bool is_awaitable =
    is_task<Plain> || std::is_same_v<Plain, fw_task> || std::is_base_of_v<wait, Plain> ||
    gives_wait<X> || is_foreign<X>;

template <class X> using call_result = std::remove_cvref_t<std::invoke_result_t<X &>>;
template <class X>
concept is_condition = std::is_same_v < call_result<X>,
bool > ;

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

/// The state of a coroutine in a custom frame begins like this, which the frame's type relies on.
struct framed {
    activation base;
    custom_frame *frame; ///< Holds a reference, from `begin` until `destroy`.

    static constexpr char type_name[] = "C++ frame";

    static framed &of(fw_frame *own) noexcept {
        return *static_cast<framed *>(fw_frame_arguments(own));
    }

    static fw_start_policy begin(fw_frame *own) noexcept {
        of(own).frame->references++;
        return of(own).frame->begin();
    }

    static void destroy(fw_frame *own) noexcept { ref_ptr<custom_frame>::adopt(of(own).frame); }

    static void see(fw_frame *own, const fw_error *failure) noexcept {
        of(own).frame->see(*failure);
    }

    static constexpr fw_frame_type make_type() noexcept {
        fw_frame_type made = frame_type(type_name);
        made.initial_suspend = begin;
        made.unhandled_error = see;
        made.final_suspend = [](fw_frame *own) noexcept { return of(own).frame->end(); };
        made.destroy = destroy;
        return made;
    }
};

inline constexpr fw_frame_type framed_child_type = framed::make_type();

/// The wait for a task, which runs as a child. Its result goes straight into this.
template <class T> class child : public wait {
public:
    using result = T;
    static constexpr bool can_fail = true;
    static constexpr const char *name = "await";

    template <class U> explicit child(task<U> &call) noexcept : landing_(call.runnable_()) {
        if (call.promise_) place_.frame = call.promise_->frame;
        call.promise_ = nullptr;
        lacks_memory_ = std::exchange(call.lacks_memory_, false);
    }
    /// It moves only before it is awaited.
    child(child &&other) noexcept
        : landing_(std::move(other.landing_)), lacks_memory_(other.lacks_memory_) {
        place_.frame = std::move(other.place_.frame);
    }

    fw_step arm(fw_error *failure) noexcept {
        fw_task call = to_run();
        return fw_step_try_await_from(&call, failure);
    }
    fw_branch branch() noexcept {
        // A combinator must not see a failure that the frame will recover from.
        return place_.recovers() ? form_for(*this) : fw_branch{to_run(), nullptr, 0};
    }
    fw_status settle(fw_status status, fw_error &) const noexcept { return place_.settle(status); }
    bool claim() const noexcept { return std::is_void_v<T> || place_.value || place_.frame; }
    std::exception_ptr thrown(fw_handle origin) const noexcept { return landing_.thrown(origin); }
    T take() {
        [[maybe_unused]] auto *value = place_.fetch();
        if constexpr (!std::is_void_v<T>) return std::move(*value);
    }
    /// A copy of the result if the child has returned, unless a custom frame has yet to give that.
    std::optional<value_of<T>> returned() const {
        if (!landing_.has_returned || place_.frame) return std::nullopt;
        if constexpr (std::is_void_v<T>) return std::monostate();
        return place_.value;
    }

private:
    fw_task to_run() noexcept {
        const promise_base *promise = landing_.source;
        if (!promise) return failing_task(lacks_memory_);
        landing_.source->destination = &landing_;
        landing_.value = &place_.value;
        activation first{landing_.source->coroutine(), first_turn, FW_STEP_YIELD, nullptr};
        if (!place_.frame) return task_for(*promise, child_type, activation::step, first);
        return task_for(*promise, framed_child_type, activation::step,
                        framed{first, place_.frame.get()});
    }

    // In this order, so that a coroutine that never ran is destroyed before its frame.
    result_place<T> place_;
    landing landing_;
    bool lacks_memory_;
};

// Making a wait of what is awaited

template <class X> constexpr void refuse_named_task() noexcept {
    static_assert(!std::is_lvalue_reference_v<X> || !is_task<std::remove_cvref_t<X>>,
                  "an fw::task runs only once: pass it with std::move");
}

template <class X, class... Arguments>
FW_GIVES_TASK_ auto to_task_of(X &&thing, Arguments &&...arguments);

template <class X> auto make_wait(X &&thing) {
    using plain = std::remove_cvref_t<X>;
    if constexpr (is_task<plain>) {
        refuse_named_task<X>();
        return child<typename plain::result>(const_cast<plain &>(thing));
    } else if constexpr (std::is_same_v<plain, fw_task>) {
        return c_child<void>(thing);
    } else if constexpr (gives_wait<X>) {
        return std::forward<X>(thing).wait_();
    } else if constexpr (std::is_base_of_v<wait, plain>) {
        static_assert(std::is_constructible_v<plain, X>,
                      "this wait can be used only once: pass it with std::move");
        using source = std::conditional_t<std::is_constructible_v<plain, X>, X, plain>;
        return plain(const_cast<source &&>(thing));
    } else if constexpr (is_foreign<X>) {
        static_assert(!std::is_same_v<plain, std::suspend_always>,
                      "nothing would ever resume a std::suspend_always: co_await fw::next_frame()");
        return foreign_wait<X>(std::forward<X>(thing));
    } else if constexpr (is_condition<X>) {
        // One that has a name is not copied, so that the wait sees it change.
        return condition_wait<X, true>(std::forward<X>(thing));
    } else if constexpr (std::is_invocable_v<std::decay_t<X> &>) {
        return make_wait(to_task_of(std::forward<X>(thing)));
    } else {
        static_assert(is_awaitable<X>, "a coroutine can await or yield only a task, a handle, a "
                                       "wait, a condition, or another library's awaitable");
        return refused();
    }
}

/// For what is written in a `co_await`, alone or inside a combinator.
template <class X> auto to_wait(X &&thing) {
    refuse_fragile<X>();
    return make_wait(std::forward<X>(thing));
}

/// `co_yield` differs from `co_await` in two things.
template <class X> auto to_yielded_wait(X &&thing) {
    if constexpr (std::is_null_pointer_v<std::remove_cvref_t<X>>) {
        return frame_wait();
    } else if constexpr (requires { wait_for(thing); }) {
        return wait_for(std::forward<X>(thing));
    } else {
        return to_wait(std::forward<X>(thing));
    }
}

template <class Wait>
using awaiter_for = std::conditional_t<Wait::can_fail, checking_awaiter<Wait>, awaiter<Wait>>;

/// With -DFW_WAIT_LINES, each `co_await` of the program's notes its place.
template <class Wait> struct noting_awaiter : awaiter_for<Wait> {
    noting_awaiter(promise_base &caller, Wait &&subject, source_location where)
        : awaiter_for<Wait>(caller, std::move(subject)), where_(where) {}

    void await_suspend(std::coroutine_handle<> caller) {
        fw_note_wait(where_.file_name(), static_cast<int>(where_.line()));
        awaiter_for<Wait>::await_suspend(caller);
        if (this->caller_.running->next == FW_STEP_READY) fw_note_wait(nullptr, 0);
    }

    source_location where_;
};

/// What a coroutine of these headers awaits, since its line would tell the program nothing.
template <class Wait> struct unnoted { Wait &subject; };

// The promise

template <class T, class Frame> struct returning_promise : promise_base {
    template <class U = T> void return_value(U &&value) {
        if constexpr (std::is_void_v<Frame>) {
            store(std::forward<U>(value));
        } else {
            using holder = custom_frame_of<T, Frame>;
            [[maybe_unused]] Frame &own = static_cast<holder *>(frame.get())->object;
            constexpr bool sees = FW_HAS_MEMBER_(Frame, return_value, std::declval<U>());
            if constexpr (holder::has_get) {
                if constexpr (sees) own.return_value(std::forward<U>(value));
                begin_return(nullptr);
            } else {
                if constexpr (sees) own.return_value(std::as_const(value));
                store(std::forward<U>(value));
            }
        }
    }

private:
    template <class U> void store(U &&value) {
        static_assert(
            std::is_convertible_v<U, T>,
            "co_return gives a value that does not convert to the result of its fw::task");
        if constexpr (std::is_convertible_v<U, T>) {
            // Converted even if nobody wants it, so that whatever it owns is released.
            std::optional<T> unwanted;
            auto *to =
                destination ? static_cast<std::optional<T> *>(destination->value) : &unwanted;
            begin_return(std::addressof(to->emplace(std::forward<U>(value))));
        }
    }
};

template <class Frame> struct returning_promise<void, Frame> : promise_base {
    void return_void() noexcept { begin_return(nullptr); }
};

/// What `fw::fail` gives.
struct failure_to_raise {
    int code;
    std::string_view text;
    source_location where;
};

/// `co_await fw::fail(...)` never comes back, and compilers are told so.
struct failing_awaiter : std::suspend_always {
    void await_suspend(std::coroutine_handle<>) const noexcept {
        fw_error failure = error(wanted.code, wanted.text).get();
        failure.file = wanted.where.file_name();
        failure.line = static_cast<int>(wanted.where.line());
        caller->running->next = fw_step_fail_with(&failure);
    }
    [[noreturn]] void await_resume() const noexcept { std::terminate(); }

    promise_base *caller;
    failure_to_raise wanted;
};

template <class T, class Frame> struct promise : returning_promise<std::remove_cvref_t<T>, Frame> {
    FW_GIVES_TASK_ task<T, Frame>
    get_return_object(source_location where = source_location::current()) {
        this->name = name_for(where.function_name());
        if constexpr (!std::is_void_v<Frame>) {
            auto made = make<custom_frame_of<std::remove_cvref_t<T>, Frame>>();
            this->lacks_frame = !made;
            this->frame = ref_ptr<custom_frame>::adopt(made.release());
        }
        return task<T, Frame>(this);
    }

    static task<T, Frame> get_return_object_on_allocation_failure() noexcept {
        return task<T, Frame>(nullptr);
    }

    // The two forms differ in their parameters, so files with and without the flag can be linked.
#ifdef FW_WAIT_LINES
    template <class X>
    auto await_transform(X &&thing, source_location where = source_location::current()) {
        using made = decltype(to_wait(std::forward<X>(thing)));
        return noting_awaiter<made>(*this, to_wait(std::forward<X>(thing)), where);
    }
    template <class X>
    auto yield_value(X &&thing, source_location where = source_location::current()) {
        using made = decltype(to_yielded_wait(std::forward<X>(thing)));
        return noting_awaiter<made>(*this, to_yielded_wait(std::forward<X>(thing)), where);
    }
#else
    template <class X> auto await_transform(X &&thing) {
        using made = decltype(to_wait(std::forward<X>(thing)));
        return awaiter_for<made>(*this, to_wait(std::forward<X>(thing)));
    }
    template <class X> auto yield_value(X &&thing) {
        using made = decltype(to_yielded_wait(std::forward<X>(thing)));
        return awaiter_for<made>(*this, to_yielded_wait(std::forward<X>(thing)));
    }
#endif

    template <class Wait> auto await_transform(unnoted<Wait> own) {
        return awaiter_for<Wait>(*this, std::move(own.subject));
    }

    failing_awaiter await_transform(failure_to_raise failure) noexcept {
        return {{}, this, failure};
    }
};

/// The promise of a lambda, or of a function whose first parameter refers to one. Only the
/// coroutine's name tells which.
template <class T, class Frame, class Lambda> struct lambda_promise : promise<T, Frame> {
    FW_GIVES_TASK_ task<T, Frame>
    get_return_object(source_location where = source_location::current()) {
        task<T, Frame> made = promise<T, Frame>::get_return_object(where);
        if constexpr (capturing_lambda<Lambda>) {
            std::string_view own = this->name;
            this->borrows_lambda = own == "lambda" || own.ends_with("::lambda");
        }
        return made;
    }
};

// Making a task of anything else

FW_BEGIN_OWN_COROUTINE_
template <class Wait> task<direct_result<Wait>> run_wait(Wait subject) {
    fw_note_owners_wait();
    co_return co_await unnoted<Wait>{subject};
}
FW_END_OWN_COROUTINE_

/// `std::invoke` for a member function. That one could not be marked as FW_GIVES_TASK_.
template <class Member, class Object, class... Arguments>
FW_GIVES_TASK_ decltype(auto) invoke(Member member, Object &&object, Arguments &&...arguments) {
    if constexpr (requires { (std::declval<Object>().*member)(std::declval<Arguments>()...); }) {
        return (std::forward<Object>(object).*member)(std::forward<Arguments>(arguments)...);
    } else if constexpr (requires { *object; }) {
        return ((*object).*member)(std::forward<Arguments>(arguments)...);
    } else {
        return (object.get().*member)(std::forward<Arguments>(arguments)...);
    }
}

template <class Function, class... Arguments> struct kept_call : keepsake {
    template <class F, class... A>
    explicit kept_call(F &&given, A &&...values)
        : function(std::forward<F>(given)), arguments(std::forward<A>(values)...) {}

    FW_GIVES_TASK_ decltype(auto) operator()() {
        return call(std::index_sequence_for<Arguments...>());
    }

    /// The arguments are moved if the function allows that, and lent otherwise.
    template <std::size_t... index>
    FW_GIVES_TASK_ decltype(auto) call(std::index_sequence<index...>) {
        using tuple = std::tuple<Arguments...>;
        using given =
            std::conditional_t<std::is_invocable_v<Function &, Arguments...>, tuple &&, tuple &>;
        if constexpr (std::is_member_function_pointer_v<Function>) {
            return detail::invoke(function, std::get<index>(static_cast<given>(arguments))...);
        } else {
            return function(std::get<index>(static_cast<given>(arguments))...);
        }
    }

    Function function;
    std::tuple<Arguments...> arguments;
};

template <class Call, class... Given> FW_GIVES_TASK_ auto call_and_keep(Given &&...given) {
    constexpr bool is_coroutine = is_awaitable<std::invoke_result_t<Call &>>;
    static_assert(is_coroutine, "the function must return an fw::task, or something else that can "
                                "be awaited: a lambda needs `-> fw::task<>` and a co_return");
    if constexpr (is_coroutine) {
        using made = decltype(to_task_of(std::declval<Call &>()()));
        ref_ptr<Call> copies = make<Call>(std::forward<Given>(given)...);
        if (!copies) return made(nullptr);
        made called = to_task_of((*copies.get())());
        if (!called.promise_) return called;
        called.promise_->keep(ref_ptr<keepsake>::adopt(copies.release()));
        called.promise_->borrows_lambda = false;
        return called;
    } else {
        return task<>();
    }
}

/// Makes a task of a task, of a wait, or of a callable and its arguments.
template <class X, class... Arguments>
FW_GIVES_TASK_ auto to_task_of(X &&thing, Arguments &&...arguments) {
    using plain = std::decay_t<X>;
    if constexpr (sizeof...(Arguments) == 0 && is_task<plain>) {
        refuse_named_task<X>();
        return typename plain::plain_task_(std::move(const_cast<plain &>(thing)));
    } else if constexpr (sizeof...(Arguments) == 0 && is_awaitable<X>) {
        auto subject = make_wait(std::forward<X>(thing));
        static_assert(subject.can_be_branch,
                      "this wait acts on the coroutine that awaits it, or refers to an awaitable "
                      "that it cannot keep, so it can only be awaited directly");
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
    using plain = std::remove_cvref_t<X>;
    if constexpr (std::is_lvalue_reference_v<X> && is_condition<X> && is_lambda<plain>() &&
                  std::is_copy_constructible_v<plain>) {
        // A combinator that is started may outlive the name, and nothing else can change a lambda.
        return to_wait(to_task_of(condition_wait<plain, true>(thing)));
    } else if constexpr (made::calls_back || !made::can_be_branch) {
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

/// A task that keeps copies of a callable and its arguments for as long as its coroutine lives. It
/// is for a combinator or a container.
template <class Function, class... Arguments>
FW_GIVES_TASK_ auto call(Function &&function, Arguments &&...arguments) {
    return detail::made_from<Function, Arguments...>(detail::to_task_of(
        std::forward<Function>(function), std::forward<Arguments>(arguments)...));
}

/// Gives a task, a wait or a callable a name of your own for messages and inspection. The first 255
/// bytes are copied.
template <class X> FW_GIVES_TASK_ auto named(X &&thing, std::string_view name) {
    auto made = detail::to_task_of(std::forward<X>(thing));
    auto copy = made.promise_ ? detail::make<detail::kept_name>(name)
                              : detail::ref_ptr<detail::kept_name>();
    if (copy) {
        made.promise_->name = copy->text;
        made.promise_->name_is_kept = true;
        made.promise_->keep(detail::ref_ptr<detail::keepsake>::adopt(copy.release()));
    } else if (made.promise_) {
        made = decltype(made)(nullptr);
    }
    return detail::made_from<X>(std::move(made));
}

/// As `fw_eager`: started by the host or by a body with a stack, it runs to its first wait at once.
template <class X> FW_GIVES_TASK_ auto eager(X &&thing) {
    auto made = detail::to_task_of(std::forward<X>(thing));
    if (made.promise_) made.promise_->is_eager = true;
    return detail::made_from<X>(std::move(made));
}

/// The custom frame of a coroutine of the active runner. Null if it has none of that class, or if
/// the coroutine has ended and nobody is waiting for it.
template <class Frame> Frame *frame_of(fw_handle coroutine = fw_self()) noexcept {
    fw_frame *own = fw_frame_of(coroutine);
    if (!own || fw_frame_type_of(own)->name != detail::framed::type_name) return nullptr;
    return static_cast<Frame *>(detail::framed::of(own).frame->find(&detail::frame_tag<Frame>));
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
[[nodiscard]] inline detail::failure_to_raise
fail(int code, std::string_view text,
     detail::source_location where = detail::source_location::current()) noexcept {
    return {code, text, where};
}

} // namespace fw

template <class T, class Frame, class First, class... Rest>
requires(fw::detail::is_lambda<std::remove_const_t<First>>()) struct std::coroutine_traits<
    fw::task<T, Frame>, First &, Rest...> {
    using promise_type = fw::detail::lambda_promise<T, Frame, std::remove_const_t<First>>;
};

#endif

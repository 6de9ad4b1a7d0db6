/// Starting. From its start a coroutine belongs to the runner, and leaves its outcome where its
/// handles will find it.
#ifndef FRAMEWISE_CPP_START_HPP
#define FRAMEWISE_CPP_START_HPP

#include <framewise/cpp/handle.hpp>

#include <array>

namespace fw {
namespace detail {

/// The state of a started coroutine in the runner's frame.
template <class T> struct started : framed {
    // Each holds a reference from `begin` until the teardown or, in a custom frame, until
    // `destroy`.
    record *own;
    result_box<T> *box;

    static started &of(fw_frame *frame) noexcept {
        return *static_cast<started *>(fw_frame_arguments(frame));
    }

    static fw_step step(void *state) noexcept {
        fw_step next = activation::step(state);
        return next == FW_STEP_DONE ? static_cast<started *>(state)->finish() : next;
    }

    fw_step finish() const noexcept {
        // A step of the program's own may end the coroutine before it has a result.
        if (base.coroutine.promise) return FW_STEP_STOPPED;
        if constexpr (runner_result_size < T >> 0) {
            if (box->value)
                return fw_step_return(std::addressof(*box->value), runner_result_size<T>);
        }
        return FW_STEP_DONE;
    }

    void let_go() noexcept {
        auto last_box = ref_ptr<result_box<T>>::adopt(std::exchange(box, nullptr));
        auto last = ref_ptr<record>::adopt(std::exchange(own, nullptr));
    }

    static void tear_down(void *state) noexcept {
        started &self = *static_cast<started *>(state);
        activation::tear_down(state);
        if (!self.frame) self.let_go();
    }

    static fw_step fail(activation &) noexcept { return fail_for_memory("a C++ coroutine"); }

    /// From here on the runner owns the coroutine, which may be stopped before its first turn.
    static fw_start_policy begin(fw_frame *frame) noexcept {
        started &self = of(frame);
        if (!self.own || !fw_defer_teardown(tear_down, &self)) {
            self.own = nullptr;
            self.box = nullptr;
            self.base.full_turn = fail;
            return FW_START_SCHEDULED;
        }
        self.own->references++;
        if (self.box) self.box->references++;
        promise_base &promise = *self.own->outcome.source;
        promise.running = &self.base;
        promise.destination = &self.own->outcome;
        promise.destination->value = self.box ? &self.box->value : nullptr;
        self.base.coroutine = promise.coroutine();
        return FW_START_SCHEDULED;
    }

    static void keep_failure(fw_frame *frame, const fw_error *failure) noexcept {
        record *own = of(frame).own;
        if (!own) return;
        own->has_failed = true;
        own->failure = make<mishap>();
        if (own->failure) own->failure->failure = *failure;
    }

    static constexpr fw_frame_type make_type(fw_start_policy (*begins)(fw_frame *)) noexcept {
        fw_frame_type made = frame_type("C++");
        made.initial_suspend = begins;
        made.unhandled_error = keep_failure;
        return made;
    }
};

template <class T>
inline constexpr fw_frame_type started_type = started<T>::make_type(started<T>::begin);

/// The callbacks of a started coroutine that has a custom frame.
template <class T> struct started_in_frame : started<T> {
    using started<T>::of;

    static void end_hold(void *own, fw_status = FW_OK) noexcept {
        fw_watch_end(std::exchange(static_cast<record *>(own)->hold, nullptr));
    }

    /// The runner forgets a coroutine that nobody waits for, but a late awaiter must be held too.
    static fw_start_policy begin(fw_frame *frame) noexcept {
        started<T>::begin(frame);
        record *own = of(frame).own;
        if (own && of(frame).frame->can_withhold &&
            fw_watch_begin(fw_frame_handle(frame), end_hold, own, &own->hold) != FW_OK) {
            of(frame).base.full_turn = started<T>::fail;
        }
        return framed::begin(frame);
    }

    static void see(fw_frame *frame, const fw_error *failure) noexcept {
        // The hold would count as a receiver, and keep the failure from being reported.
        if (of(frame).own) end_hold(of(frame).own);
        started<T>::keep_failure(frame, failure);
        framed::see(frame, failure);
    }

    /// Only a receiver in C gives a destination.
    static fw_status get(fw_frame *frame, void *out, std::size_t size, fw_error *failure) noexcept {
        if (!out || !is_plain<T> || fw_frame_status(frame) != FW_OK) return fw_frame_status(frame);
        auto thrown = catching(
            [&] { std::memcpy(out, static_cast<const void *>(of(frame).box->fetch()), size); });
        if (thrown) *failure = to_error(thrown);
        return thrown ? FW_FAILED : FW_OK;
    }

    static void destroy(fw_frame *frame) noexcept {
        if (of(frame).own) of(frame).own->hold = nullptr;
        of(frame).let_go();
        framed::destroy(frame);
    }

    static constexpr fw_frame_type make_type() noexcept {
        fw_frame_type made = framed::make_type();
        made.initial_suspend = begin;
        made.unhandled_error = see;
        made.get = get;
        made.destroy = destroy;
        return made;
    }
};

template <class T>
inline constexpr fw_frame_type started_in_frame_type = started_in_frame<T>::make_type();

template <class T> fw_task with_result(fw_task made) noexcept {
    made.result_size_ = runner_result_size<T>;
    if (!std::is_void_v<T> && is_plain<T>) made.result_kind_ = FW_KIND_OF_(value_of<T>);
    return made;
}

/// Takes the task's coroutine, unless there is no memory. It has yet to get an id.
template <class U, class T = typename task<U>::result>
started_coroutine<T> prepare(task<U> &call) noexcept {
    started_coroutine<T> made;
    promise_base *promise = call.runnable_();
    if (!promise) return made;
    if (!std::is_void_v<T> || promise->frame) {
        made.box = make<result_box<T>>();
        if (!made.box) return made;
        made.box->frame = promise->frame;
    }
    made.how_it_ended = make<record>(promise);
    if (made.how_it_ended) call.promise_ = nullptr;
    return made;
}

template <class T> started<T> state_for(const started_coroutine<T> &target) noexcept {
    custom_frame *frame = target.box ? target.box->frame.get() : nullptr;
    return {{{{}, nullptr, FW_STEP_YIELD, nullptr}, frame},
            target.how_it_ended.get(),
            target.box.get()};
}

/// Has a start that cannot be made reported, from the root so that no stop can silence it.
template <class T> handle<T> refuse_start(bool lacks_memory) noexcept {
    fw_runner *runner = fw_runner_require("fw::start");
    if (runner) fw_runner_start(runner, failing_task(lacks_memory));
    return {};
}

FW_NOINLINE_ inline bool may_leave_its_runner(const fw_runner *maker, const char *name) noexcept {
    if (!fw_state_home() && !(maker && fw_runner_tickets(maker))) return true;
    fw_misuse(
        "fw::start",
        "\"%.64s\" was made while another runner was active, so a restore would not put it "
        "back with its own; activate its runner first, or pass the function and its arguments",
        name);
    return false;
}

/// A coroutine's locals lie in the pool of the runner that was active when it was called. That may
/// be another than the one that runs it, unless either is rewindable.
inline bool may_run_here(const fw_runner *maker, const char *name) noexcept {
    return maker == fw_runner_active() || may_leave_its_runner(maker, name);
}

/// `how` is a way to start an fw_task in the active runner.
template <class How> handle<> launch(How how, const fw_task &call) {
    ref_ptr<record> own = make<record>();
    if (!own) return refuse_start<void>(true);
    fw_handle id = how(call);
    return id.id ? handle<>({id, std::move(own), {}}) : handle<>();
}

template <class How, class U> auto launch(How how, task<U> call) {
    using T = typename task<U>::result;
    if (call.promise_ && call.promise_->borrows_lambda) {
        fw_misuse("fw::start",
                  "\"%.64s\" is a capturing lambda that has been called already, so nothing keeps "
                  "its captures; start the lambda itself, without the last ()",
                  call.promise_->name);
        return handle<T>();
    }
    if (call.promise_ &&
        !may_run_here(header_of(call.promise_->address).runner, call.promise_->name))
        return handle<T>();
    started_coroutine<T> made = prepare(call);
    if (!made.how_it_ended) return refuse_start<T>(static_cast<bool>(call));
    const landing &outcome = made.how_it_ended->outcome;
    const fw_frame_type &type = outcome.source->frame ? started_in_frame_type<T> : started_type<T>;
    made.id =
        how(with_result<T>(task_for(*outcome.source, type, started<T>::step, state_for(made))));
    if (outcome.source && !outcome.source->running) {
        // The runner has refused it, or has had no memory to take it over.
        bool is_unreported = made.id.id && fw_stop(made.id);
        return is_unreported ? refuse_start<T>(true) : handle<T>();
    }
    return handle<T>(std::move(made));
}

/// Starts a task, a wait, an fw_task, or a callable and its arguments.
template <class How, class X, class... Arguments>
auto start_with(How how, X &&thing, Arguments &&...arguments) {
    if constexpr (sizeof...(Arguments) == 0 && std::is_same_v<std::remove_cvref_t<X>, fw_task>) {
        return launch(how, thing);
    } else {
        return made_from<X, Arguments...>(
            launch(how, to_task_of(std::forward<X>(thing), std::forward<Arguments>(arguments)...)));
    }
}

/// The frame of an `fw::to_task`. It begins with a `Maker` for its arguments, and makes that call.
template <class T, class Maker> struct made_at_start {
    static constexpr char no_name_yet[] = "task";

    static task<T> throwing(kept_exception exception) {
        std::rethrow_exception(exception.get());
        co_await refused();
    }

    static fw_start_policy begin(fw_frame *frame) noexcept {
        void *arguments = fw_frame_arguments(frame);
        task<T> call;
        auto exception = catching([&] { call = (*static_cast<Maker *>(arguments))(); });
        if (exception) call = throwing(exception);
        if (call.promise_ && !exception) adopt_name(frame, *call.promise_);
        // This frame's type is fixed, so a coroutine with a custom frame becomes its child.
        if (call.promise_ && call.promise_->frame) call = run_wait(child<T>(call));
        started_coroutine<T> made = prepare(call);
        ::new (arguments) started<T>(state_for(made));
        return started<T>::begin(frame);
    }

    static void adopt_name(fw_frame *frame, const promise_base &promise) noexcept {
        fw_slot_info slot;
        bool is_unnamed = fw_inspect(fw_runner_active(), fw_frame_handle(frame), &slot) &&
                          slot.name == no_name_yet;
        // A name that the coroutine keeps would not last as long as the frame.
        if (is_unnamed && !promise.name_is_kept) fw_coroutine_set_name(frame, promise.name);
    }

    static constexpr fw_frame_type type = started<T>::make_type(begin);
};

} // namespace detail

/// Starts a coroutine that outlives the caller, in the caller's scope, and gives its
/// `fw::handle<T>`. It takes a task, a wait, an `fw_task`, or a callable and its arguments, as in
/// `fw::start(&Guard::live, this, 3)`. It keeps copies of those for as long as the coroutine lives.
/// A start that is refused gives a handle that is false.
///
/// Start a lambda itself. To start a capturing lambda that you have already called is misuse, since
/// nothing would keep its captures.
template <class... What> auto start(What &&...what) {
    return detail::start_with(fw_start, std::forward<What>(what)...);
}
FW_KEEPS_TASK_(start, )

/// As `fw::start`, for a child that is stopped when the caller ends.
template <class... What> auto spawn(What &&...what) {
    return detail::start_with(fw_spawn, std::forward<What>(what)...);
}
FW_KEEPS_TASK_(spawn, )

/// As `fw::spawn`, for a child whose handle will be awaited later. Its failure is kept until then.
template <class... What> auto fork(What &&...what) {
    auto forked = detail::start_with(fw_fork, std::forward<What>(what)...);
    if (forked) forked.target_.how_it_ended->is_fork = true;
    return forked;
}
FW_KEEPS_TASK_(fork, )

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
        auto maker = [function, arguments...]()
                         FW_GIVES_TASK_ { return detail::to_task_of(function, arguments...); };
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

} // namespace fw

#endif

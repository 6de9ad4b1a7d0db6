/// Saves. The C library keeps the records and the rules: see <framewise/detail/progress.h>. Here a
/// part is a task that enters its record, and then either returns the recorded result, or does its
/// work and records that. It awaits a timed wait itself, so the wait's timer is the one recorded.
#ifndef FRAMEWISE_CPP_PROGRESS_HPP
#define FRAMEWISE_CPP_PROGRESS_HPP

#include <framewise/cpp/combinators.hpp>
#include <framewise/cpp/saved.hpp>
#include <framewise/cpp/tween.hpp>
#include <framewise/detail/progress.h>

#include <string>

namespace fw {
namespace detail {

/// A copy in the pool, with a zero after it. It is false if there was no memory.
class part_name {
public:
    explicit part_name(std::string_view name) noexcept
        : text_(static_cast<char *>(shared::operator new(name.size() + 1))), size_(name.size()) {
        if (text_) text_[name.copy(text_, size_)] = '\0';
    }
    part_name(part_name &&other) noexcept
        : text_(std::exchange(other.text_, nullptr)), size_(other.size_) {}
    ~part_name() {
        if (text_) shared::operator delete(text_);
    }

    explicit operator bool() const noexcept { return text_ != nullptr; }
    fw_part_name get() const noexcept { return {text_, size_}; }

private:
    char *text_;
    std::size_t size_;
};

/// A part that is a task of C's, which the C library runs.
template <class T> class [[nodiscard]] c_part : public c_child<T> {
public:
    static constexpr bool has_branches = true; ///< Like those, its name lies in a runner's pool.

    c_part(std::string_view own_name, bool is_once, c_child<T> work) noexcept
        : c_child<T>(work), name_(own_name), work_(work.branch().task), is_once_(is_once) {}

    fw_step arm(fw_error *failure) noexcept { return prepared().arm(failure); }
    fw_branch branch() noexcept { return prepared().branch(); }

private:
    /// The part's task points into this, which no longer moves.
    c_child<T> &prepared() noexcept {
        fw_task part = name_ ? fw_part_task(name_.get(), name_.get().text, is_once_, &work_)
                             : fw_with_result(failing_task(true), fw_task_result_size(&work_));
        return static_cast<c_child<T> &>(*this) = c_child<T>(part);
    }

    part_name name_;
    fw_task work_;
    bool is_once_;
};

// What kind of work it is. That is a wait, or else the result of a plain function.

template <class Work> inline constexpr bool is_wait = std::is_base_of_v<wait, Work>;
template <class Work> inline constexpr bool is_c_child = false;
template <class T> inline constexpr bool is_c_child<c_child<T>> = true;
template <class Work> inline constexpr bool is_timeout = false;
template <class Wait> inline constexpr bool is_timeout<timeout_wait<Wait>> = true;
template <class Work> inline constexpr bool is_delay = std::is_base_of_v<seconds_wait, Work>;

/// What a tween moves, of which its part records the start value. It is void for other work.
template <class Work> struct tweened { using type = void; };
template <class Writer, class Curve> struct tweened<tween_wait<Writer, Curve>> {
    using type = decltype(Writer::to);
};

template <class Work> constexpr fw_part_state timing_of_work() noexcept {
    if (is_delay<Work> || is_timeout<Work> || std::is_same_v<Work, tick_wait>) {
        return FW_PART_SECONDS;
    }
    if (std::is_same_v<Work, frame_wait> || std::is_same_v<Work, decltype(frames(0))>) {
        return FW_PART_FRAMES;
    }
    return std::is_void_v<typename tweened<Work>::type> ? FW_PART_OPEN : FW_PART_TWEEN;
}

template <class Work, bool = is_wait<Work>> struct result_of_work { using type = Work; };
template <class Wait> struct result_of_work<Wait, true> {
    using type = std::remove_cv_t<direct_result<Wait>>;
};

// The part's coroutine

/// The part that the calling coroutine runs.
template <class Work> class running_part {
public:
    using result = typename result_of_work<Work>::type;
    using value = value_of<result>;
    using start = value_of<typename tweened<Work>::type>;
    static constexpr fw_part_state timing = timing_of_work<Work>();

    running_part() = default;
    running_part(const running_part &) = delete;
    ~running_part() {
        if (part_) fw_part_leave(part_);
    }

    /// Gives FW_STEP_FAILED if it cannot. If the part has finished before, this sets `recorded`.
    fw_step enter(const part_name &name, bool is_once, std::optional<value> &recorded) noexcept {
        fw_part_plan plan = {};
        plan.name = name.get();
        plan.is_once = is_once;
        plan.is_timeout = is_timeout<Work>;
        plan.state = timing;
        plan.size = saved<value>::size + saved<start>::size;
        if (!std::is_void_v<result>) plan.result_kind = FW_KIND_OF_(value);
        plan.on_return = finish_if_returned;
        plan.user = this;
        fw_error failure;
        part_ = fw_part_enter(&plan, &failure);
        if (!part_) return fw_step_fail_with(&failure);
        if (fw_part_state_of(part_) < FW_PART_FINISHED) return FW_STEP_READY;
        // A timeout that C has recorded as run out has no bytes.
        if (bytes() || saved<value>::size == 0) {
            if (auto read = saved<value>::read(bytes())) recorded.emplace(*read);
        }
        if (recorded) return FW_STEP_READY;
        fw_part_explain(part_, FW_OTHER_RESULT_, &failure);
        return fw_step_fail_with(&failure);
    }

    /// Sets up `work`, which must stay where it is for as long as its wait lasts.
    fw_step arm(value_of<Work> &work, fw_error *failure) {
        work_ = &work;
        if constexpr (timing == FW_PART_OPEN) return work.arm(failure);
        // A timeout of no time counts frames, so it must not go on from seconds.
        if constexpr (is_timeout<Work>) {
            if (!(work.seconds() > 0)) return work.arm(failure);
        }
        fw_step step = FW_STEP_REFUSED;
        std::exception_ptr thrown;
        auto call = [&] { return thrown = catching([&] { step = arm_timer(failure); }), step; };
        auto from_c = [](void *own) noexcept { return (*static_cast<decltype(call) *>(own))(); };
        step = fw_part_arm(part_, from_c, &call);
        if (thrown) std::rethrow_exception(thrown);
        return step;
    }

    void finish(const value &given) noexcept {
        if (fw_part_state_of(part_) >= FW_PART_FINISHED) return;
        saved<value>::write(bytes(), given);
        fw_part_finish(part_, FW_PART_FINISHED);
    }

private:
    unsigned char *bytes() const noexcept {
        return static_cast<unsigned char *>(fw_part_bytes(part_));
    }

    fw_step arm_timer(fw_error *failure) {
        if constexpr (is_delay<Work>) {
            // Only a wait that is set up as a task's counts as a delay in a race.
            fw_task delay = work_->branch().task;
            return delay.step_(delay.arguments_);
        } else {
            [[maybe_unused]] bool goes_on = fw_part_has_begun(part_);
            fw_step step = work_->arm(failure);
            if constexpr (timing == FW_PART_TWEEN) share_start(work_->writer(), goes_on);
            return step;
        }
    }

    template <class Writer> void share_start(Writer &writer, bool goes_on) {
        std::optional<start> from = goes_on ? saved<start>::read(bytes()) : writer.from;
        if (!from) return;
        saved<start>::write(bytes(), *from);
        if constexpr (requires { writer.start_at(*from); }) {
            writer.start_at(*from);
        } else {
            writer.from = *from;
        }
    }

    static void finish_if_returned(void *own, fw_handle) noexcept {
        [[maybe_unused]] running_part &self = *static_cast<running_part *>(own);
        if constexpr (is_wait<Work> && requires { self.work_->returned(); }) {
            if (!self.work_) return;
            if (auto given = self.work_->returned()) self.finish(*given);
        } else if constexpr (is_timeout<Work> && requires { self.work_->inner().returned(); }) {
            if (!self.work_) return;
            if (auto given = self.work_->inner().returned()) self.finish(given);
        }
    }

    fw_part *part_ = nullptr;
    value_of<Work> *work_ = nullptr;
};

template <class Wait> struct wait_in_part : Wait {
    wait_in_part(Wait &&work, running_part<Wait> &part) : Wait(std::move(work)), part_(&part) {}
    fw_step arm(fw_error *failure) { return part_->arm(*this, failure); }

    running_part<Wait> *part_;
};

/// Ends the coroutine that awaits it, once a call such as `fw_step_fail_with` has given the cause.
struct failed_wait : wait {
    static fw_step arm(fw_error *) noexcept { return FW_STEP_FAILED; }
};

FW_BEGIN_OWN_COROUTINE_
/// `source()` gives the work. It is not called if the part has finished.
template <class Work, class Source>
task<typename running_part<Work>::result> run_part(part_name name, bool is_once, Source source) {
    using result = typename running_part<Work>::result;
    running_part<Work> part;
    std::optional<value_of<result>> value;
    failed_wait failed;
    if (part.enter(name, is_once, value) == FW_STEP_FAILED) co_await unnoted<failed_wait>{failed};
    if (!value) {
        bool has_closed = false;
        if constexpr (is_wait<Work>) {
            wait_in_part<Work> work(source(), part);
            fw_note_owners_wait();
            if constexpr (std::is_void_v<result>) {
                co_await unnoted<wait_in_part<Work>>{work};
                value.emplace();
            } else {
                value.emplace(co_await unnoted<wait_in_part<Work>>{work});
            }
            if constexpr (Work::can_close) has_closed = !*value;
        } else if constexpr (std::is_void_v<result>) {
            source();
            value.emplace();
        } else {
            value.emplace(source());
        }
        if (!has_closed) part.finish(*value);
    }
    if constexpr (std::is_void_v<result>) {
        co_return;
    } else {
        co_return *value;
    }
}
FW_END_OWN_COROUTINE_

// Making a part

/// A part must set a tween's start value after a load, so its tween needs a writer.
template <class T> auto as_work(number_tween<T> plain) {
    return tween_wait(number_writer<T>{plain.target, plain.to}, plain.how);
}
template <class Wait> Wait as_work(Wait work) {
    return work;
}

template <class Wait> struct given_work {
    auto operator()() { return as_work(std::move(work)); }
    Wait work;
};

template <class Call> struct called_work {
    auto operator()() {
        using given = std::invoke_result_t<Call &>;
        if constexpr (is_task<std::remove_cvref_t<given>>) {
            auto called = (*call.get())();
            // A child that stops its awaiter runs on, and may still use its captures.
            if (called.promise_) called.promise_->keep(ref_ptr<keepsake>(call.get()));
            return make_wait(std::move(called));
        } else if constexpr (gives_awaitable) {
            return as_work(make_wait((*call.get())()));
        } else {
            return (*call.get())();
        }
    }

    static constexpr bool gives_awaitable = is_awaitable<std::invoke_result_t<Call &>>;
    ref_ptr<Call> call;
};

template <class Source>
FW_GIVES_TASK_ auto part_from(std::string_view name, bool is_once, Source source, bool has_memory) {
    using work = decltype(source());
    using part = running_part<work>;
    constexpr bool can_save_result = saved<typename part::value>::is_possible;
    constexpr bool can_save_start = saved<typename part::start>::is_possible;
    static_assert(can_save_result,
                  "a part's result is saved as bytes, so it must be trivially copyable and no "
                  "pointer, or a tuple, pair, optional or variant of such values");
    static_assert(can_save_start, "a tween in a part saves its start value as bytes, so that must "
                                  "be trivially copyable: use fw::tween_each");
    static_assert(!is_c_child<work>,
                  "give a part the task of C's itself, and not a function that makes it");
    if constexpr (can_save_result && can_save_start && !is_c_child<work>) {
        part_name kept(name);
        const char *text = kept.get().text;
        if (!kept || !has_memory) return task<typename part::result>(nullptr);
        auto made = run_part<work>(std::move(kept), is_once, std::move(source));
        if (made.promise_) {
            made.promise_->name = text;
            made.promise_->name_is_kept = true;
        }
        return made;
    } else {
        return task<>();
    }
}

template <class X> bool borrows_lambda([[maybe_unused]] const X &thing) noexcept {
    if constexpr (is_task<X>) return thing.promise_ && thing.promise_->borrows_lambda;
    return false;
}

template <class X, class... Arguments>
FW_GIVES_TASK_ auto to_part(std::string_view name, bool is_once, X &&thing,
                            Arguments &&...arguments) {
    using plain = std::decay_t<X>;
    if constexpr (sizeof...(Arguments) == 0 && is_awaitable<X>) {
        using work = decltype(make_wait(std::forward<X>(thing)));
        static_assert(work::can_be_branch,
                      "this wait acts on the coroutine that awaits it, or refers to an awaitable "
                      "that it cannot keep, so it can only be awaited directly");
        if constexpr (is_c_child<work>) {
            return c_part(name, is_once, make_wait(std::forward<X>(thing)));
        } else {
            bool borrows = borrows_lambda(thing);
            given_work<work> source{make_wait(std::forward<X>(thing))};
            auto made = part_from(name, is_once, std::move(source), true);
            if (made.promise_) made.promise_->borrows_lambda = borrows;
            return made;
        }
    } else if constexpr (std::is_invocable_v<plain &, std::decay_t<Arguments>...> ||
                         std::is_invocable_v<plain &, std::decay_t<Arguments> &...>) {
        using call = kept_call<plain, std::decay_t<Arguments>...>;
        auto kept = make<call>(std::forward<X>(thing), std::forward<Arguments>(arguments)...);
        return part_from(name, is_once, called_work<call>{kept}, static_cast<bool>(kept));
    } else {
        return to_task_of(std::forward<X>(thing), std::forward<Arguments>(arguments)...);
    }
}

// The progress

struct progress_state : shared {
    ~progress_state() { fw_progress_destroy(object); }
    fw_progress *object = nullptr;
};

inline fw_step attach_self(const ref_ptr<progress_state> &state) noexcept {
    if (!state) {
        return fw_step_fail_at(nullptr, 0, FW_ERROR_SAVE,
                               "the progress was not made or loaded, or has been moved from");
    }
    bool is_attached = fw_progress_attach(state->object, fw_self());
    return is_attached ? FW_STEP_READY : fail_for_memory("a script's progress");
}

FW_BEGIN_OWN_COROUTINE_
template <class T> task<T> run_with_progress(child<T> script, ref_ptr<progress_state> state) {
    failed_wait failed;
    if (attach_self(state) == FW_STEP_FAILED) co_await unnoted<failed_wait>{failed};
    fw_note_owners_wait();
    co_return co_await unnoted<child<T>>{script};
}
FW_END_OWN_COROUTINE_

} // namespace detail

/// How far some scripts have got. It may outlive its runner, and a script may outlive it.
class progress {
public:
    /// For a new game.
    progress() : state_(detail::make<detail::progress_state>()) {
        if (state_) state_->object = fw_progress_create();
        if (!get()) state_ = {};
        detail::require_memory(get(), "out of memory for a progress");
    }

    /// Loads a save. If that is refused, this throws the cause as an `fw::error`. Given a place for
    /// the cause, or in a build without exceptions, it leaves the progress false instead.
    explicit progress(std::string_view save, fw_error *refusal = nullptr)
        : state_(detail::make<detail::progress_state>()) {
        fw_error cause = error(FW_ERROR_NO_MEMORY, "out of memory for loading a save").get();
        if (state_) state_->object = fw_progress_load(save.data(), save.size(), &cause);
        if (get()) return;
        state_ = {};
        if (refusal) *refusal = cause;
        if (!refusal && detail::has_exceptions()) detail::raise(cause);
    }

    progress(progress &&) noexcept = default;
    progress &operator=(progress &&) noexcept = default;

    /// False if it has been moved from, or if a constructor has failed and not thrown.
    explicit operator bool() const noexcept { return static_cast<bool>(state_); }
    /// For the C calls.
    fw_progress *get() const noexcept { return state_ ? state_->object : nullptr; }

    /// The save for this moment. It is bytes and not text, so open its file with
    /// `std::ios::binary`.
    std::string save() const {
        std::string bytes(fw_progress_save(get(), nullptr, 0), '\0');
        if (get()) fw_progress_save(get(), bytes.data(), bytes.size());
        return bytes;
    }

    /// Drops a part, given after the names of those around it. With no names, it drops them all.
    template <class... Names> void forget(const Names &...path) const noexcept {
        [[maybe_unused]] auto convert = [](std::string_view name) {
            return fw_part_name{name.empty() ? "" : name.data(), name.size()};
        };
        std::array<fw_part_name, sizeof...(Names)> names = {convert(path)...};
        fw_progress_forget_names(get(), names.data(), names.size());
    }

    detail::ref_ptr<detail::progress_state> state_;
};

/// A task that runs `script`. `records` keeps its parts, and those of all that it starts.
template <class X> FW_GIVES_TASK_ auto with_progress(X &&script, const progress &records) {
    auto inner = detail::to_task_of(std::forward<X>(script));
    bool borrows = detail::borrows_lambda(inner);
    auto made = detail::run_with_progress(detail::make_wait(std::move(inner)), records.state_);
    if (made.promise_) {
        made.promise_->name = "progress";
        made.promise_->borrows_lambda = borrows;
    }
    return detail::made_from<X>(std::move(made));
}

/// A part of a saved script: a task, a wait, an fw_task, or a callable and its arguments. If it has
/// finished before, it gives the recorded result at once, and runs nothing. A callable is called
/// once, even one that gives a `bool`, and what it returns is awaited if it can be.
template <class... What> FW_GIVES_TASK_ auto once(std::string_view name, What &&...what) {
    return detail::made_from<What...>(detail::to_part(name, true, std::forward<What>(what)...));
}

/// As `fw::once`, but the part is forgotten as it finishes. It is for the body of an endless loop.
template <class... What> FW_GIVES_TASK_ auto resumable(std::string_view name, What &&...what) {
    return detail::made_from<What...>(detail::to_part(name, false, std::forward<What>(what)...));
}

} // namespace fw

#endif

/// How a C++ coroutine runs as a step. The runner's frame holds an *activation*, and each turn
/// resumes the coroutine and returns what its `co_await` has left there. Every `co_await` suspends,
/// so that a coroutine which has been stopped never gets past one.
///
///     awaiter's frame: [ landing ] <-> promise <-> [ activation ] :runner's frame
///
/// Until its first turn, a coroutine belongs to its task or to its *landing*, where its outcome is
/// to go. From then on it belongs to the activation: it destroys itself as it finishes, and if it
/// is stopped the runner has it destroyed as its last cleanup.
#ifndef FRAMEWISE_CPP_PROMISE_HPP
#define FRAMEWISE_CPP_PROMISE_HPP

#include <framewise/cpp/name.hpp>
#include <framewise/cpp/wait.hpp>

#include <coroutine>

namespace fw::detail {

struct activation {
    /// Null once it is destroyed. It comes first, where the runner looks for what to fetch ahead.
    std::coroutine_handle<> coroutine;
    /// If the next turn needs more than a resume, this takes it, with the help of `context`.
    fw_step (*full_turn)(activation &self) noexcept;
    /// What its `co_await` asks for. Between turns it is FW_STEP_YIELD, so a yield writes nothing.
    fw_step next;
    void *context;

    fw_step resume() noexcept {
        coroutine.resume();
        return FW_EXPECT_(next == FW_STEP_YIELD, 1) ? FW_STEP_YIELD
                                                    : std::exchange(next, FW_STEP_YIELD);
    }

    static fw_step step(void *state) noexcept {
        activation &self = *static_cast<activation *>(state);
        if (FW_EXPECT_(!self.full_turn, 1)) return self.resume();
        return std::exchange(self.full_turn, nullptr)(self);
    }

    static void tear_down(void *state) noexcept {
        const activation &self = *static_cast<activation *>(state);
        if (self.coroutine) self.coroutine.destroy();
    }
};

/// Something that a coroutine refers to, and so keeps until it is destroyed.
struct keepsake : shared {
    ref_ptr<keepsake> next;
};

/// The failure of a coroutine's latest wait. It is large, so only those that can get one have it.
struct mishap : shared {
    mishap() noexcept {} // With `= default`, the error would be cleared.
    std::exception_ptr rethrown;
    fw_error failure;
};

struct landing_base;

struct promise_base : pooled {
    promise_base() = default;
    promise_base(const promise_base &) = delete;
    ~promise_base();

    std::suspend_always initial_suspend() const noexcept { return {}; }
    std::suspend_never final_suspend() const noexcept { return {}; }
    void unhandled_exception() noexcept;

    void keep(ref_ptr<keepsake> thing) noexcept {
        ref_ptr<keepsake> *end = &kept;
        while (*end) end = &(*end)->next;
        *end = std::move(thing);
    }

    activation *running = nullptr;
    std::coroutine_handle<> coroutine;
    landing_base *landing = nullptr; ///< Null if nobody is left to want the outcome.
    const char *name = nullptr;
    ref_ptr<mishap> latest;
    ref_ptr<keepsake> kept;
    bool name_is_kept = false, is_eager = false;
};

struct landing_base {
    explicit landing_base(promise_base *promise) noexcept : source(promise) {}
    landing_base(landing_base &&other) noexcept : source(std::exchange(other.source, nullptr)) {}
    ~landing_base() { let_go(); }

    void let_go() noexcept {
        promise_base *promise = std::exchange(source, nullptr);
        if (!promise) return;
        promise->landing = nullptr;
        if (!promise->running) promise->coroutine.destroy();
    }

    std::exception_ptr thrown(fw_handle wanted) const noexcept {
        return origin.id == wanted.id ? exception : nullptr;
    }

    promise_base *source; ///< Null once the coroutine is destroyed.
    std::exception_ptr exception;
    fw_handle origin = {0};
};

template <class T> struct landing : landing_base {
    explicit landing(promise_base *promise) noexcept : landing_base(promise) {}
    /// A landing moves only while it is empty.
    landing(landing &&other) noexcept : landing_base(std::move(other)) {}
    std::optional<value_of<T>> value;
};

inline promise_base::~promise_base() {
    if (running) running->coroutine = nullptr;
    if (landing) landing->source = nullptr;
}

inline void promise_base::unhandled_exception() noexcept {
    std::exception_ptr exception = std::current_exception();
    // One that is only passing through keeps its origin, and its chain grows.
    bool is_passing = latest && latest->rethrown == exception;
    fw_error failure = is_passing ? latest->failure : to_error(exception);
    if (!failure.origin.id) failure.origin = fw_self();
    running->next = fw_step_fail_with(&failure);
    if (!landing) return;
    landing->exception = std::move(exception);
    landing->origin = failure.origin;
}

/// The first turn of a child. One that finishes in it is spared the cost of a cleanup.
inline fw_step first_turn(activation &self) noexcept {
    static_cast<promise_base *>(self.context)->running = &self;
    fw_step step = self.resume();
    if (!self.coroutine || fw_defer_teardown(activation::tear_down, &self)) return step;
    // This ends its wait, which may point at its locals.
    fw_step_ready(FW_OK);
    self.coroutine.destroy();
    return fw_is_running(fw_self()) ? fail_for_memory("a coroutine's cleanup") : FW_STEP_STOPPED;
}

// Awaiting

template <class Wait>
using direct_result = std::conditional_t<!Wait::can_close, typename Wait::result,
                                         std::conditional_t<std::is_void_v<typename Wait::result>,
                                                            bool, std::optional<wait_value<Wait>>>>;

/// What `co_await` makes of a wait that cannot fail.
template <class Wait> class awaiter {
public:
    explicit awaiter(Wait &&subject) : wait_(std::move(subject)) {}

    bool await_ready() const noexcept { return false; }

    template <class Promise> void await_suspend(std::coroutine_handle<Promise> caller) {
        fw_step step = unless_refused(wait_.arm(nullptr));
        if (step != FW_STEP_YIELD) caller.promise().running->next = step;
    }

    direct_result<Wait> await_resume() {
        if constexpr (!Wait::can_close) {
            return wait_.take();
        } else if constexpr (std::is_void_v<typename Wait::result>) {
            return fw_step_status() == FW_OK;
        } else {
            if (fw_step_status() != FW_OK) return std::nullopt;
            return direct_result<Wait>(std::in_place, wait_.take());
        }
    }

private:
    Wait wait_;
};

/// And of one that can. A failure that cannot be thrown ends the coroutine unresumed.
template <class Wait> class checking_awaiter {
public:
    explicit checking_awaiter(Wait &&subject) : wait_(std::move(subject)) {}

    bool await_ready() const noexcept { return false; }

    template <class Promise> void await_suspend(std::coroutine_handle<Promise> caller) noexcept {
        promise_base &promise = caller.promise();
        activation &running = *promise.running;
        if (!promise.latest) promise.latest = make<mishap>();
        mishap_ = promise.latest.get();
        if (!mishap_) {
            running.next = fail_for_memory("a wait");
            return;
        }
        if (mishap_->rethrown) mishap_->rethrown = nullptr;
        running.full_turn = check;
        running.context = this;
        running.next = unless_refused(wait_.arm(&mishap_->failure));
    }

    typename Wait::result await_resume() {
        if (has_failed_) rethrow(*mishap_, wait_.thrown(mishap_->failure.origin));
        return wait_.take();
    }

private:
    static fw_step check(activation &running) noexcept {
        checking_awaiter &self = *static_cast<checking_awaiter *>(running.context);
        fw_error &failure = self.mishap_->failure;
        fw_status status = self.wait_.settle(fw_step_status(), failure);
        if (status == FW_OK && self.wait_.claim()) return running.resume();
        if (!is_explained(status)) failure = gone_error();
        self.has_failed_ = true;
        return has_exceptions ? running.resume() : fw_step_fail_with(&failure);
    }

    [[noreturn]] static void rethrow(mishap &latest, const std::exception_ptr &original) {
        if (!original) raise(latest.failure);
        latest.rethrown = original;
        std::rethrow_exception(original);
    }

    Wait wait_;
    mishap *mishap_ = nullptr;
    bool has_failed_ = false;
};

} // namespace fw::detail

#endif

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

#include <framewise/cpp/frame.hpp>
#include <framewise/cpp/name.hpp>

namespace fw::detail {

struct promise_base;

struct activation {
    /// Null once it is destroyed. It comes first, where the runner looks for what to fetch ahead.
    coroutine_ref<promise_base> coroutine;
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

    static void tear_down(void *state) noexcept;
};

/// Something that a coroutine refers to, and so keeps until it is destroyed.
struct keepsake : shared {
    virtual ~keepsake() = default;
    ref_ptr<keepsake> next;
};

/// A failure, and the exception behind it. It is large, so it is made only where it is needed.
struct mishap : shared {
    mishap() noexcept {} // With `= default`, the error would be cleared.

    /// A `catch` leaves the exception's address among the locals, so a sync check is told of it.
    [[noreturn]] FW_NOINLINE_ void throw_to_awaiter() const {
#ifdef __cpp_exceptions
        fw_ticket_office *office = active_office();
        try {
            if (office && office->excuse) throw_now();
        } catch (const std::exception &caught) {
            office->excuse(office, &caught);
            throw;
        }
#endif
        throw_now();
    }

    [[noreturn]] void throw_now() const {
        if (!exception) raise(failure);
        std::rethrow_exception(exception.get());
    }

    kept_exception exception;
    fw_error failure;
};

struct landing;

struct promise_base : coroutine_memory<true> {
    promise_base() = default;
    promise_base(const promise_base &) = delete;
    ~promise_base();

    struct note_address : std::suspend_always {
        void await_suspend(std::coroutine_handle<> own) const noexcept { *to = own.address(); }
        void **to;
    };

    note_address initial_suspend() noexcept { return {{}, &address}; }
    std::suspend_never final_suspend() const noexcept { return {}; }
    void unhandled_exception() noexcept;

    coroutine_ref<promise_base> coroutine() noexcept { return {address, this}; }
    /// For `co_return`, which comes before the locals are destroyed. `bytes` is the result, for C.
    void begin_return(const void *bytes) noexcept;

    void keep(ref_ptr<keepsake> thing) noexcept {
        ref_ptr<keepsake> *end = &kept;
        while (*end) end = &(*end)->next;
        *end = std::move(thing);
    }

    /// Whether this is one of its locals, or lies in a lambda or an argument that it keeps.
    bool owns(const void *object) const noexcept {
        for (const keepsake *each = kept.get(); each; each = each->next.get()) {
            if (contains(each, object)) return true;
        }
        return contains(address, object);
    }

    activation *running = nullptr;
    void *address = nullptr;
    landing *destination = nullptr; ///< Null if nobody is left to want the outcome.
    const char *name = nullptr;
    ref_ptr<mishap> latest; ///< The failure of its latest wait.
    ref_ptr<keepsake> kept;
    ref_ptr<custom_frame> frame;
    fw_future *in_use_until =
        nullptr; ///< By another library, which no stop reaches: see foreign.hpp.
    bool name_is_kept = false, is_eager = false;
    bool has_own_teardown = false; ///< It is a child, and its last cleanup only destroys it.
    bool has_rethrown = false;   ///< Until then `latest` holds no exception, and need not be read.
    bool lacks_frame = false;    ///< There was no memory for its custom frame.
    bool borrows_lambda = false; ///< It reads the captures of a lambda that it does not keep.
};

struct landing {
    explicit landing(promise_base *promise = nullptr) noexcept : source(promise) {}
    /// A landing moves only while it is empty.
    landing(landing &&other) noexcept : source(std::exchange(other.source, nullptr)) {}
    ~landing() {
        if (!source) return;
        source->destination = nullptr;
        if (!source->running) source->coroutine().destroy();
    }

    std::exception_ptr thrown(fw_handle wanted) const noexcept {
        return origin.id == wanted.id ? exception.get() : nullptr;
    }

    promise_base *source;  ///< Null once the coroutine is destroyed.
    void *value = nullptr; ///< A `std::optional` for the result.
    kept_exception exception;
    fw_handle origin = {0};
    bool has_returned = false;
};

inline promise_base::~promise_base() {
    if (running) running->coroutine = {};
    if (destination) destination->source = nullptr;
}

inline void activation::tear_down(void *state) noexcept {
    const activation &self = *static_cast<activation *>(state);
    promise_base *promise = self.coroutine.promise;
    if (!promise) return;
    auto destroy = [](void *own) { static_cast<promise_base *>(own)->coroutine().destroy(); };
    if (promise->in_use_until && fw_future_defer(promise->in_use_until, destroy, promise)) {
        promise->running = nullptr;
        if (promise->destination) std::exchange(promise->destination, nullptr)->source = nullptr;
    } else {
        self.coroutine.destroy();
    }
}

inline void promise_base::begin_return(const void *bytes) noexcept {
    running->next = FW_STEP_DONE;
    bool was_running = fw_step_end_children(FW_OK, bytes);
    if (destination) destination->has_returned = was_running;
    if (has_own_teardown) fw_cancel_teardown();
}

inline void promise_base::unhandled_exception() noexcept {
    std::exception_ptr exception = std::current_exception();
    fw_error failure = to_error(exception);
    // One that is only passing through keeps its origin, and its chain grows. It is known by its
    // words, since Microsoft's runtime makes a new copy of an exception at each step.
    if (latest && latest->exception && failure.code == latest->failure.code &&
        std::strcmp(failure.message, latest->failure.message) == 0) {
        failure = latest->failure;
    }
    if (!failure.origin.id) failure.origin = fw_self();
    running->next = fw_step_fail_with(&failure);
    if (frame) frame->thrown = exception;
    if (destination) {
        destination->exception = std::move(exception);
        destination->origin = failure.origin;
    }
    // The locals are gone, but the parameters and the captures are not.
    fw_step_end_children(FW_FAILED, nullptr);
}

/// The first turn of a child. One that finishes in it is spared the cost of a cleanup.
inline fw_step first_turn(activation &self) noexcept {
    self.coroutine.promise->running = &self;
    fw_step step = self.resume();
    promise_base *promise = self.coroutine.promise;
    if (!promise) return step;
    promise->has_own_teardown = fw_defer_teardown(activation::tear_down, &self);
    if (promise->has_own_teardown) return step;
    // This ends its wait, which may point at its locals.
    fw_step_ready(FW_OK);
    activation::tear_down(&self);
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
    awaiter(promise_base &caller, Wait &&subject) : caller_(caller), wait_(std::move(subject)) {}

    bool await_ready() const noexcept { return false; }

    void await_suspend(std::coroutine_handle<>) {
        fw_step step = unless_refused(wait_.arm(nullptr));
        if (step != FW_STEP_YIELD) caller_.running->next = step;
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

protected:
    promise_base &caller_;

private:
    Wait wait_;
};

/// And of one that can. A failure that cannot be thrown ends the coroutine unresumed.
template <class Wait> class checking_awaiter {
public:
    checking_awaiter(promise_base &caller, Wait &&subject)
        : caller_(caller), wait_(std::move(subject)) {}

    bool await_ready() const noexcept { return false; }

    void await_suspend(std::coroutine_handle<>) noexcept {
        activation &running = *caller_.running;
        if (!caller_.latest) caller_.latest = make<mishap>();
        mishap *latest = caller_.latest.get();
        if (!latest) {
            running.next = fail_for_memory("a wait");
            return;
        }
        if (caller_.has_rethrown) latest->exception = {};
        running.full_turn = check;
        running.context = this;
        running.next = unless_refused(wait_.arm(&latest->failure));
    }

    typename Wait::result await_resume() {
        if (has_failed_) rethrow(*caller_.latest.get());
#ifdef __cpp_exceptions
        try {
            return wait_.take();
        } catch (...) {
            wait_.give_back();
            throw;
        }
#else
        return wait_.take();
#endif
    }

protected:
    promise_base &caller_;

private:
    static fw_step check(activation &running) noexcept {
        checking_awaiter &self = *static_cast<checking_awaiter *>(running.context);
        fw_error &failure = self.caller_.latest->failure;
        fw_status status = self.wait_.settle(fw_step_status(), failure);
        if (status == FW_OK && self.wait_.claim()) return running.resume();
        if (status == FW_OK) self.wait_.give_back();
        if (!is_explained(status)) failure = gone_error();
        self.has_failed_ = true;
        return has_exceptions() ? running.resume() : fw_step_fail_with(&failure);
    }

    [[noreturn]] void rethrow(mishap &latest) const {
        caller_.has_rethrown = true;
        latest.exception = wait_.thrown(latest.failure.origin);
        latest.throw_to_awaiter();
    }

    Wait wait_;
    bool has_failed_ = false;
};

} // namespace fw::detail

#endif

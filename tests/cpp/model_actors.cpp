// The stackless actors of the C++ model test. Each is a C++ coroutine that makes its waits with
// `co_await`, among the same C bodies and against the same reference as the steps. It has a local
// that it has allocated, and every one of those must be gone by the end.
#include <framewise/framewise.hpp>

#include <memory>

extern "C" {
#include "library.h"
}

namespace {

struct owned_signals {
    fw::channel<int> channels[CHANNELS] = {fw::channel<int>(0), fw::channel<int>(2)};
    fw::event event;
    fw::semaphore semaphore{1};
};

std::optional<owned_signals> signals;
int living_locals;

/// What the actors allocate is in the runner's pool, and so goes back with a rewindable one.
using in_pool = fw::detail::allocated<true>;

struct counted_local : in_pool {
    counted_local() { living_locals++; }
    counted_local(const counted_local &) = delete;
    ~counted_local() { living_locals--; }
};

/// A child that C++ awaits gives its result to its awaiter alone, so C cannot join it for an int.
/// Programs that have joins get their children from `fw::to_task`.
bool has_joins;

fw::task<int> play_script(int actor);

/// Has `leave_step` called after each of the layer's own steps.
template <int kind> fw_task with_leave_step(fw_task task) {
    static fw_step (*own_step)(void *);
    own_step = task.step_;
    task.step_ = [](void *state) {
        fw_step next = own_step(state);
        leave_step(actor_of(fw_self()));
        return next;
    };
    return task;
}

/// A branch whose type is chosen as the program runs. It leaves its result in its actor's record.
class any_branch : public fw::detail::wait {
public:
    using result = int;
    static constexpr bool can_fail = true;

    explicit any_branch(int actor);

    fw_branch branch() {
        if (!inner_) return branch_of(actor_);
        fw_branch made = inner_->branch();
        if (form_of(actor_).code == NOTHING) made.task = with_leave_step<0>(made.task);
        return {fw_with_user(made.task, &records[actor_]), nullptr, 0};
    }

    fw_step arm(fw_error *error) {
        fw_branch only = branch();
        return fw_step_try_await(only.task, only.out, only.size, error);
    }

    int take() {
        if (inner_) records[actor_].result = inner_->take();
        return records[actor_].result;
    }

private:
    struct erased : in_pool {
        virtual ~erased() = default;
        virtual fw_branch branch() = 0;
        virtual int take() = 0;
    };

    template <class Wait> struct holder : erased {
        explicit holder(Wait given) : wait(std::move(given)) {}
        fw_branch branch() override { return fw::detail::branch_for(wait); }
        int take() override {
            [[maybe_unused]] auto value = fw::detail::take_value(wait);
            if constexpr (std::is_same_v<decltype(value), int>) return value;
            if constexpr (std::is_same_v<decltype(value), std::variant<int, int>>) {
                return static_cast<int>(value.index());
            }
            return 0;
        }
        Wait wait;
    };

    template <class X> void hold(X thing) {
        auto made = fw::detail::to_branch(std::move(thing));
        inner_ = std::make_unique<holder<decltype(made)>>(std::move(made));
    }

    int actor_;
    std::unique_ptr<erased> inner_; ///< Null if it is left to C.
};

// A nested timeout stays with C, where it fails in place of giving an empty optional.
any_branch::any_branch(int actor) : actor_(actor) {
    request form = form_of(actor);
    const script *own = script_of(actor);
    switch (form.code) {
    case RECEIVE: hold(signals->channels[form.place].receive()); break;
    case SEND: hold(signals->channels[form.place].send(form.number)); break;
    case ACQUIRE: hold(signals->semaphore.acquire()); break;
    case EVENT: hold(signals->event.wait()); break;
    case TWEEN:
        hold(fw::tween(tweened[form.place], static_cast<float>(form.number), form.amount));
        break;
    case ALL: hold(fw::all(any_branch(form.actor), any_branch(form.other))); break;
    case RACE: hold(fw::race(any_branch(form.actor), any_branch(form.other))); break;
    case NOTHING:
        if (has_joins || !own->stackless || own->has_custom_frame || own->has_drop) break;
        hold(play_script(actor));
        break;
    default: break;
    }
}

fw_status open_or_closed(bool is_open) {
    return is_open ? FW_OK : FW_CLOSED;
}

template <class T> fw_status note_outcome(record &self, const fw::outcome<T> &got) {
    if (got.status() == FW_FAILED) self.error = got.error().get();
    if (!got) return got.status();
    if constexpr (std::is_same_v<T, int>) self.values[0] = *got;
    if constexpr (std::is_same_v<T, std::variant<int, int>>) self.winner = got->index();
    if constexpr (std::is_same_v<T, std::optional<int>>) return *got ? FW_OK : FW_TIMEOUT;
    return FW_OK;
}

// One coroutine makes all the waits, since a helper would be a child with a slot of its own.
fw::task<int> play_script(int actor) {
    auto local = std::make_unique<counted_local>();
    record &self = records[actor];
    std::optional<fw::ticker> beat;
    for (fw_status status = FW_OK;;) {
        request wait = carry_on(actor, std::exchange(status, FW_OK));
        auto first = [&] { return any_branch(wait.actor); };
        auto second = [&] { return any_branch(wait.other); };
        switch (wait.code) {
        case YIELD: co_await fw::next_frame(); break;
        case FRAMES: co_await fw::frames(wait.number); break;
        case SECONDS: co_await fw::seconds(wait.amount); break;
        case UNSCALED: co_await fw::seconds_unscaled(wait.amount); break;
        case UNTIL: co_await fw::until([actor] { return on_predicate(actor); }); break;
        case PHASE: co_await fw::phase(FW_PHASE_LATE); break;
        case FIXED: co_await fw::phase(FW_PHASE_FIXED); break;
        case TWEEN:
            co_await fw::tween(tweened[wait.place], static_cast<float>(wait.number), wait.amount);
            break;
        case WAIT_FOR: co_await fw::wait_for(records[wait.actor].handle); break;
        case PARK:
            self.waker = fw_waker_make();
            if (wait.early) fw_wake(self.waker);
            co_await fw::park(self.waker);
            break;
        case TICK:
            if (!beat) beat.emplace(wait.amount);
            self.values[0] = co_await beat->tick();
            break;
        case EVENT: status = open_or_closed(co_await signals->event.wait()); break;
        case ACQUIRE: status = open_or_closed(co_await signals->semaphore.acquire()); break;
        case SEND:
            status = open_or_closed(co_await signals->channels[wait.place].send(wait.number));
            break;
        case RECEIVE: {
            std::optional<int> item = co_await signals->channels[wait.place].receive();
            self.values[0] = item.value_or(0);
            status = open_or_closed(item.has_value());
            break;
        }
        case AWAIT: self.values[0] = co_await first(); break;
        case TRY_AWAIT: status = note_outcome(self, co_await fw::try_await(first())); break;
        case TIMEOUT:
            status = note_outcome(self, co_await fw::try_await(fw::timeout(wait.amount, first())));
            break;
        case ALL:
            status = note_outcome(self, co_await fw::try_await(fw::all(first(), second())));
            break;
        case RACE:
            status = note_outcome(self, co_await fw::try_await(fw::race(first(), second())));
            break;
        case FAIL: co_await fw::fail(wait.number, "as scripted"); break;
        case RETURN: co_return wait.number;
        // The future, the budget and the handles are shared with bodies, and so are C's.
        default: status = co_await fw::step([&] { return wait_in_step(actor, wait); });
        }
    }
}

void replace_joins(operation &drawn) {
    if (drawn.code == JOIN || drawn.code == JOIN_ANY) drawn.code = WAIT_FOR;
}

/// If a failed child's custom frame stops its awaiter, C reports the failure as the awaiter's. C++
/// might have caught it, so there it is still the child's, as after `fw_try_await`.
void avoid_blamed_awaits(program &source) {
    bool has_custom_frames = false;
    for (const script &each : source.scripts) has_custom_frames |= each.has_custom_frame;
    for (script &each : source.scripts) {
        for (operation &drawn : each.body) {
            if (has_custom_frames && each.stackless && drawn.code == AWAIT) drawn.code = TRY_AWAIT;
        }
    }
}

} // namespace

void adapt_program(program *source) {
    avoid_blamed_awaits(*source);
    has_joins = source->seed % 4 < 2;
    if (has_joins) return;
    for (script &each : source->scripts) {
        for (operation &drawn : each.body) replace_joins(drawn);
    }
    for (operation_code &kind : source->branch_kinds) kind = kind == JOIN ? RECEIVE : kind;
}

fw_task stackless_task(int actor) {
    return with_leave_step<1>(fw::to_task(play_script, actor));
}

shared_signals create_signals() {
    signals.emplace();
    KEEP_IN_STATE(living_locals);
    return {{signals->channels[0].get(), signals->channels[1].get()},
            signals->event.get(),
            signals->semaphore.get()};
}

void destroy_signals(shared_signals) {
    ::require(living_locals == 0, "every local is destroyed");
    signals.reset();
}

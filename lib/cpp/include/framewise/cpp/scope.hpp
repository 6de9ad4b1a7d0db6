/// The owners of coroutines: a runner, and scopes. Each call is the C call of the like name, made
/// with the object's own runner active. A scope may outlive that runner, and then does nothing.
#ifndef FRAMEWISE_CPP_SCOPE_HPP
#define FRAMEWISE_CPP_SCOPE_HPP

#include <framewise/cpp/start.hpp>

namespace fw {
namespace detail {

/// As a block of the runner's pool, it can always ask whether that runner is still there.
struct anchor : shared {
    ~anchor() {
        if (!owned.id || fw_runner_is_destroyed(runner)) return;
        using_runner active(runner);
        fw_scope_destroy(owned);
    }

    fw_runner *runner = fw_runner_active();
    /// An ordinary runner's scope whose `fw::scope` lies in state memory. A restore may take that
    /// away with no destructor, so the scope ends once neither the state nor a checkpoint has it.
    fw_scope owned = {0};
};

template <class Function> struct deferred : shared {
    explicit deferred(Function given) : function(std::move(given)) {}
    static void run(void *self) noexcept {
        ref_ptr<deferred>::adopt(static_cast<deferred *>(self))->function();
    }
    Function function;
};

/// Whether a coroutine that has been called already may lie inside an `X`.
template <class X> inline constexpr bool may_hold_task = is_task<X> || requires {
    X::has_branches;
};

/// As `start_with`, in that runner. `launch` can tell where a lone task was made. One inside a
/// combinator or among the arguments is taken to be from the runner that is active now.
template <class How, class X, class... Arguments>
auto start_in(fw_runner *own, How how, X &&thing, Arguments &&...arguments) {
    using plain = std::remove_cvref_t<X>;
    constexpr bool hides_task = (may_hold_task<plain> && !is_task<plain>) ||
                                (... || may_hold_task<std::remove_cvref_t<Arguments>>);
    using made = decltype(start_with(how, std::declval<X>(), std::declval<Arguments>()...));
    const fw_runner *maker = fw_runner_active();
    using_runner active(own);
    if (hides_task && !may_run_here(maker, "a combinator or an argument")) {
        return made(typename made::plain_handle_());
    }
    return start_with(how, std::forward<X>(thing), std::forward<Arguments>(arguments)...);
}

} // namespace detail

class scope;

/// A scope that somebody else owns. Calls that give a bool give false if it is gone.
class scope_ref {
public:
    /// Refers to no scope.
    scope_ref() = default;
    /// For a scope of the active runner.
    explicit scope_ref(fw_scope id) : id_(id) {
        if (!fw_runner_require("fw::scope")) return;
        anchor_ = detail::make<detail::anchor>();
        lacks_memory_ = !anchor_;
        detail::require_memory(!lacks_memory_, "out of memory for a scope");
    }

    /// For the C calls.
    fw_scope get() const noexcept { return id_; }
    /// Whether the scope still exists.
    explicit operator bool() const noexcept { return inspect(nullptr); }

    /// As `fw::start`, into this scope.
    template <class... What> auto start(What &&...what) const {
        fw_runner *own = live_runner();
        auto into_scope = [id = id_, own, fails = lacks_memory_](const fw_task &call) {
            if (fails) detail::refuse_start<void>(true);
            return own ? fw_scope_start(id, call) : fw_handle{0};
        };
        return detail::start_in(own ? own : fw_runner_active(), into_scope,
                                std::forward<What>(what)...);
    }
    FW_KEEPS_TASK_(start, const)

    /// Makes a scope inside this one.
    scope child() const;

    /// Each is the C call of the like name, such as `fw_scope_stop`.
    void stop() const noexcept {
        with_runner([](fw_scope id) { return fw_scope_stop(id), true; });
    }
    bool pause() const noexcept { return with_runner(fw_scope_pause); }
    bool resume() const noexcept { return with_runner(fw_scope_resume); }
    bool pause_for(double seconds) const noexcept {
        return with_runner([seconds](fw_scope id) { return fw_scope_pause_for(id, seconds); });
    }
    bool set_time_scale(double scale) const noexcept {
        return with_runner([scale](fw_scope id) { return fw_scope_set_time_scale(id, scale); });
    }
    bool fast_forward(double seconds = 600) const noexcept {
        return with_runner([seconds](fw_scope id) { return fw_scope_fast_forward(id, seconds); });
    }
    void set_name(const char *name) const noexcept {
        with_runner([name](fw_scope id) { return fw_scope_set_name(id, name), true; });
    }

    /// Its name, time, scale and pause; or nothing if it is gone.
    std::optional<fw_scope_info> info() const noexcept {
        fw_scope_info found;
        return inspect(&found) ? std::optional(found) : std::nullopt;
    }

    /// Has a copy of `function` called once, when the scope is destroyed and its members have
    /// ended. It must not throw.
    template <class Function> bool defer(Function function) const {
        return with_runner([&](fw_scope id) {
            auto kept = detail::make<detail::deferred<Function>>(std::move(function));
            return kept && fw_scope_defer(id, kept->run, kept.get()) && kept.release();
        });
    }

protected:
    fw_runner *live_runner() const noexcept {
        const detail::anchor *found = anchor_.get();
        return found && !fw_runner_is_destroyed(found->runner) ? found->runner : nullptr;
    }

    bool inspect(fw_scope_info *found) const noexcept {
        return live_runner() && fw_inspect_scope(live_runner(), id_, found);
    }

    /// The call may destroy this object, so nothing of it is used afterwards.
    template <class Call> bool with_runner(Call call) const {
        if (!live_runner()) return false;
        detail::using_runner active(live_runner());
        return call(id_);
    }

    detail::kept_ptr<detail::anchor> anchor_;
    fw_scope id_ = {0};
    bool lacks_memory_ = false;
};

/// The calling coroutine's scope, or else the root of the active runner.
inline scope_ref current_scope() {
    return scope_ref(fw_scope_current());
}

/// The lifetime and the clock of an entity or a level. Destroying it stops its members, so make it
/// its owner's last member: they are then stopped while the others still exist. Its coroutines
/// hold the owner's address, so it can be neither copied nor moved, and nor can the owner.
class scope : public scope_ref {
public:
    /// Makes one inside the root scope of the active runner.
    scope() : scope(scope_ref(FW_ROOT_SCOPE)) {}

    /// Each makes one inside `parent`.
    explicit scope(scope &parent) : scope(static_cast<const scope_ref &>(parent)) {}
    explicit scope(const scope_ref &parent) : scope_ref(parent) {
        id_ = {0};
        if (!parent) return;
        detail::using_runner active(live_runner());
        bool is_outsider = anchor_.has_ticket() && !fw_state_home();
        if (is_outsider) anchor_ = detail::make<detail::anchor>();
        if (anchor_) id_ = fw_scope_create(parent.get());
        if (anchor_ && is_outsider) anchor_->owned = id_;
        lacks_memory_ = id_.id == 0;
        detail::require_memory(!lacks_memory_, "out of memory for a scope");
    }

    /// For a parent that is const, write `parent.child()`.
    scope(const scope &) = delete;
    scope &operator=(const scope &) = delete;

    ~scope() {
        with_runner([](fw_scope id) { return fw_scope_destroy(id), true; });
    }
};

inline scope scope_ref::child() const {
    return scope(*this);
}

/// Makes a runner that can be saved and restored: `fw::runner game(fw::rewindable)`.
inline constexpr struct rewindable_t { explicit rewindable_t() = default; } rewindable;

/// Owns an `fw_runner`. A new one becomes the thread's active runner, unless it is made inside a
/// coroutine.
class runner {
public:
    /// Makes a runner. It can be moved, but not copied. Destroying it stops every coroutine.
    explicit runner(const fw_runner_options &options = {}) : runner_(fw_runner_create(&options)) {
        detail::require_memory(runner_, "out of memory for a runner");
    }
    explicit runner(rewindable_t, const fw_runner_options &options = {})
        : runner_(fw_runner_create_rewindable(&options)) {
        detail::require_memory(runner_, "out of memory for a runner");
    }
    runner(runner &&other) noexcept : runner_(std::exchange(other.runner_, nullptr)) {}
    runner &operator=(runner other) noexcept {
        std::swap(runner_, other.runner_);
        return *this;
    }
    ~runner() { fw_runner_destroy(runner_); }

    /// The runner is false if it has been moved from or, without exceptions, if there was no
    /// memory. `get` is for the C calls, and `activate` makes it the active runner.
    explicit operator bool() const noexcept { return runner_ != nullptr; }
    fw_runner *get() const noexcept { return runner_; }
    void activate() const noexcept { fw_runner_activate(runner_); }

    /// These are `fw_runner_update`, `fw_runner_flush`, `fw_run_phase`, `fw_run_phase_for`,
    /// `fw_run` and `fw_run_frame`.
    void update(double dt) const noexcept { fw_runner_update(runner_, dt); }
    void flush() const noexcept { fw_runner_flush(runner_); }
    void run_phase(int phase) const noexcept { fw_run_phase(runner_, phase); }
    bool run_phase(int phase, double dt) const noexcept {
        return fw_run_phase_for(runner_, phase, dt);
    }
    void run() const noexcept { fw_run(runner_); }
    bool run_frame() const noexcept { return fw_run_frame(runner_); }

    /// As `fw_loop_configure`: the length of a fixed step, and how `run` paces itself.
    bool configure(const fw_loop_options &options) const noexcept {
        return fw_loop_configure(runner_, &options);
    }
    /// How many coroutines have not ended.
    std::size_t count() const noexcept { return runner_ ? fw_runner_count(runner_) : 0; }

    /// The outermost scope.
    scope_ref root_scope() const {
        detail::using_runner active(runner_);
        return scope_ref(FW_ROOT_SCOPE);
    }

    /// As `fw::start`, but always into this runner's root scope.
    template <class... What> auto start(What &&...what) const {
        auto into_root = [own = runner_](const fw_task &call) {
            return fw_runner_start(own, call);
        };
        return detail::start_in(runner_, into_root, std::forward<What>(what)...);
    }
    FW_KEEPS_TASK_(start, const)

private:
    fw_runner *runner_;
};

/// A runner to derive from, which tells of the start and the end of each of its coroutines, C's
/// too. The members of a derived class are destroyed before the runner is. If coroutines use them,
/// stop those in its destructor, with `root_scope().stop()`.
class hooked_runner : public runner {
public:
    /// It takes what `fw::runner` takes, and can be neither copied nor moved.
    explicit hooked_runner(const fw_runner_options &options = {}) : runner(options) { attach(); }
    explicit hooked_runner(rewindable_t tag, const fw_runner_options &options = {})
        : runner(tag, options) {
        attach();
    }
    hooked_runner(const hooked_runner &) = delete;
    hooked_runner &operator=(const hooked_runner &) = delete;
    virtual ~hooked_runner() {
        if (hooks_ && !fw_runner_is_destroyed(anchor_->runner)) {
            fw_runner_remove_hooks(anchor_->runner, hooks_);
        }
    }

protected:
    // NOLINTBEGIN(performance-unnecessary-value-param): an override may keep the handles.
    /// Override this to hear of each start or await, from inside that call. `parent` is the
    /// coroutine that made it, and false for the host.
    virtual void on_started(handle<> /* coroutine */, handle<> /* parent */) {}
    /// Override this to hear of each end, however it comes, after the locals have been destroyed.
    virtual void on_finished(handle<> /* coroutine */) {}
    // NOLINTEND(performance-unnecessary-value-param)

private:
    void attach() {
        if (!get()) return;
        fw_hooks hooks = {};
        hooks.started = [](void *user, fw_handle id, fw_handle parent) {
            auto &self = *static_cast<hooked_runner *>(user);
            self.on_started(self.handle_of(id), self.handle_of(parent));
        };
        hooks.finished = [](void *user, fw_handle id, fw_status) {
            auto &self = *static_cast<hooked_runner *>(user);
            self.on_finished(self.handle_of(id));
        };
        {
            detail::using_runner active(get());
            anchor_ = detail::make<detail::record>();
        }
        hooks_ = anchor_ ? fw_runner_add_hooks(get(), &hooks, this) : 0;
        if (!hooks_) runner unusable(std::move(*this));
        detail::require_memory(hooks_, "out of memory for a runner");
    }

    handle<> handle_of(fw_handle id) const noexcept {
        return id.id ? handle<>({id, anchor_, {}}) : handle<>();
    }

    detail::ref_ptr<detail::record> anchor_; ///< All its handles share this.
    std::uint32_t hooks_ = 0;
};

} // namespace fw

#endif

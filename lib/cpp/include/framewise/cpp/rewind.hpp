/// Rewinding: checkpoints of a runner that was made with `fw::rewindable`, and the check that a
/// game keeps all of its state where they find it. The containers for that state are in state.hpp.
#ifndef FRAMEWISE_CPP_REWIND_HPP
#define FRAMEWISE_CPP_REWIND_HPP

#include <framewise/cpp/scope.hpp>
#include <framewise/cpp/state.hpp>

namespace fw {

/// As `fw_state_include`: the object's own bytes go back with the runner. It must last until the
/// last save or restore. Without exceptions, this gives false if there is no memory.
template <class T> bool include_state(const runner &owner, T &object) {
    static_assert(!std::is_const_v<T>, "a restore writes to what is included, so it is not const");
    // NOLINTNEXTLINE(bugprone-sizeof-expression): it may be a pointer that is to go back.
    bool is_included = fw_state_include(owner.get(), std::addressof(object), sizeof(T));
    detail::require_memory(is_included || !fw_runner_is_rewindable(owner.get()),
                           "out of memory in fw::include_state");
    return is_included;
}

/// Owns an `fw_checkpoint`, which is empty until the first save. It may outlive its runner.
class checkpoint {
public:
    /// Makes an empty one for that runner. It can be moved, but not copied.
    explicit checkpoint(const runner &owner)
        : runner_(owner.get()), checkpoint_(fw_checkpoint_create(runner_)) {
        detail::require_memory(checkpoint_ || !fw_runner_is_rewindable(runner_),
                               "out of memory for a checkpoint");
    }

    /// False if it has been moved from or, without exceptions, if there was no memory.
    explicit operator bool() const noexcept { return checkpoint_ != nullptr; }
    fw_checkpoint *get() const noexcept { return checkpoint_.get(); }

    /// Between updates: replaces what it holds with the runner's present state. Returns false if
    /// there is no memory, and then keeps what it held.
    [[nodiscard]] bool save() noexcept { return fw_checkpoint_save(get(), runner_); }
    /// Between updates: puts the runner back as it was at the save. It runs no destructor, cleanup
    /// or hook.
    void restore() const noexcept { fw_checkpoint_restore(get(), runner_); }
    /// The bytes that it holds.
    std::size_t size() const noexcept { return fw_checkpoint_size(get()); }

private:
    struct destroyer {
        void operator()(fw_checkpoint *own) const noexcept { fw_checkpoint_destroy(own); }
    };

    fw_runner *runner_;
    std::unique_ptr<fw_checkpoint, destroyer> checkpoint_;
};

/// As `fw_sync_check`: plays one frame twice, and then puts the runner back. It gives nothing if
/// the two plays agree. What `play` throws comes out of here, once the runner has been put back.
template <class Play>
[[nodiscard]] std::optional<error> sync_check(const runner &checked, Play &&play) {
    std::exception_ptr thrown;
    auto attempt = [&] {
        if (!thrown) thrown = detail::catching([&] { play(); });
    };
    auto call = [](void *own) { (*static_cast<decltype(attempt) *>(own))(); };
    fw_error difference;
    bool agree = fw_sync_check(checked.get(), call, &attempt, &difference);
    if (thrown) std::rethrow_exception(thrown);
    return agree ? std::nullopt : std::optional<error>(difference);
}

} // namespace fw

#endif

/// Containers, strings and objects in a rewindable runner's state memory. Each goes back with that
/// runner if what owns it does: a coroutine's local, another of these, or an included object.
#ifndef FRAMEWISE_CPP_STATE_HPP
#define FRAMEWISE_CPP_STATE_HPP

#include <framewise/cpp/error.hpp>

#include <memory>
#include <string>
#include <vector>

namespace fw {
namespace detail {

inline fw_runner *active_if_rewindable() noexcept {
    return fw_state_home() ? fw_runner_active() : nullptr;
}

/// As an allocator must, it throws or ends the program if there is no memory.
template <class T> T *allocate_items(fw_runner *runner, std::size_t count) {
    constexpr std::size_t size = sizeof(T); // NOLINT(bugprone-sizeof-expression)
    constexpr std::size_t alignment = alignof(T) > block_alignment ? alignof(T) : block_alignment;
    void *items = count <= SIZE_MAX / size ? allocate(runner, count * size, alignment) : nullptr;
    if (items) return static_cast<T *>(items);
#ifdef __cpp_exceptions
    throw std::bad_alloc();
#else
    std::terminate();
#endif
}

/// Each block remembers where it is from, so any allocator can free it.
template <class T> struct any_block_allocator {
    using value_type = T;
    using is_always_equal = std::true_type;
    FW_NOINLINE_ static void deallocate(T *items, std::size_t) noexcept {
        detail::deallocate(items);
    }
    template <class U> bool operator==(const any_block_allocator<U> &) const noexcept {
        return true;
    }
};

/// For the layer's own lists: state memory in a rewindable runner, and the heap in any other.
template <class T> struct own_allocator : any_block_allocator<T> {
    own_allocator() = default;
    template <class U> own_allocator(const own_allocator<U> &) noexcept {}
    FW_NOINLINE_ static T *allocate(std::size_t count) {
        return allocate_items<T>(active_if_rewindable(), count);
    }
};

/// The runner whose state memory serves an allocator that was made for `own`. After a misuse that
/// is null, which means the heap.
inline fw_runner *runner_for_state(fw_runner *own) noexcept {
    fw_runner *active = active_if_rewindable();
    if (!own || !fw_runner_tickets(own)) own = active;
    if (!own) {
        fw_misuse("fw::state_allocator", "no rewindable runner is active; make or activate one");
    } else if (active && active != own && fw_self().id) {
        fw_misuse("fw::state_allocator",
                  "the container was made while another rewindable runner was active; make it "
                  "after its own runner, or give it that runner's allocator");
    }
    return own;
}

} // namespace detail

/// An allocator of state memory. It belongs to the rewindable runner that is active when it is made
/// or, if there is none, when it first allocates. Its blocks may outlive that runner.
template <class T> class state_allocator : public detail::any_block_allocator<T> {
public:
    /// Makes one for the active runner, or for the one that is named.
    state_allocator() noexcept : runner_(detail::active_if_rewindable()) {}
    explicit state_allocator(fw_runner *runner) noexcept : runner_(runner) {}
    template <class U>
    state_allocator(const state_allocator<U> &other) noexcept : runner_(other.runner_) {}

    /// With no memory it throws `std::bad_alloc` or, without exceptions, terminates.
    FW_NOINLINE_ T *allocate(std::size_t count) {
        runner_ = detail::runner_for_state(runner_);
        return detail::allocate_items<T>(runner_, count);
    }

private:
    template <class U> friend class state_allocator;
    fw_runner *runner_;
};

/// `std::vector` and `std::string` in state memory. `fw::all`, `fw::race` and `fw::join_any` take
/// such a vector, and `fw::all` then gives one.
template <class T> using state_vector = std::vector<T, state_allocator<T>>;
using state_string = std::basic_string<char, std::char_traits<char>, state_allocator<char>>;

/// Destroys what `fw::make_state` has made. It serves for a derived class too, if the destructor is
/// virtual.
struct state_deleter {
    /// Destroys the object, and frees its memory.
    template <class T> FW_NOINLINE_ void operator()(T *object) const noexcept {
        const void *whole = object;
        if constexpr (std::is_polymorphic_v<T>) whole = dynamic_cast<const void *>(object);
        std::destroy_at(object);
        detail::deallocate(const_cast<void *>(whole));
    }
};

/// What `fw::make_state` gives.
template <class T> using state_ptr = std::unique_ptr<T, state_deleter>;

/// As `std::make_unique`, in the state memory of the active runner.
template <class T, class... Arguments> state_ptr<T> make_state(Arguments &&...arguments) {
    // This frees the block if the constructor throws.
    std::unique_ptr<void, void (*)(void *)> block(state_allocator<T>().allocate(1),
                                                  detail::deallocate);
    state_ptr<T> made(::new (block.get()) T(std::forward<Arguments>(arguments)...));
    static_cast<void>(block.release());
    return made;
}

} // namespace fw

#endif

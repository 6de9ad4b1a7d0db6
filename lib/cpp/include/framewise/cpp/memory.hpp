/// Where the C++ layer keeps things: in blocks of the active runner's pool. Each block remembers
/// its runner, and may outlive it. Running out of memory gives a null pointer, and never throws.
#ifndef FRAMEWISE_CPP_MEMORY_HPP
#define FRAMEWISE_CPP_MEMORY_HPP

#ifndef __cpp_impl_coroutine
#error "Framewise's C++ layer needs C++20 coroutines: compile with -std=c++20 or /std:c++20"
#endif

#include <framewise/framewise.h>

#include <cstddef>
#include <cstring>
#include <new>
#include <utility>

namespace fw::detail {

inline constexpr std::size_t pool_alignment = 16;

/// The runner's address follows the object. With no runner, the block comes from the heap.
struct pooled {
    // NOLINTNEXTLINE(misc-new-delete-overloads,cert-dcl54-cpp): the sized delete is its match.
    static void *operator new(std::size_t size) noexcept {
        fw_runner *runner = fw_runner_active();
        std::size_t whole = size + sizeof(void *);
        void *block =
            runner ? fw_runner_take_block(runner, whole) : ::operator new(whole, std::nothrow);
        if (block) std::memcpy(static_cast<char *>(block) + size, &runner, sizeof(void *));
        return block;
    }

    static void operator delete(void *block, std::size_t size) noexcept {
        fw_runner *runner;
        std::memcpy(&runner, static_cast<char *>(block) + size, sizeof(void *));
        if (runner) {
            fw_runner_give_block_back(runner, block, size + sizeof(void *));
        } else {
            ::operator delete(block);
        }
    }
};

/// Something in the pool that lasts for as long as a `ref_ptr` leads to it.
struct shared : pooled {
    shared() = default;
    shared(const shared &) = delete;
    virtual ~shared() = default;
    std::size_t references = 0;
};

template <class T> class ref_ptr {
public:
    ref_ptr() = default;
    explicit ref_ptr(T *object) noexcept : object_(object) {
        if (object) ++object->references;
    }
    ref_ptr(const ref_ptr &other) noexcept : ref_ptr(other.object_) {}
    ref_ptr(ref_ptr &&other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
    ref_ptr &operator=(ref_ptr other) noexcept {
        std::swap(object_, other.object_);
        return *this;
    }
    ~ref_ptr() {
        if (object_ && --object_->references == 0) destroy(object_);
    }

    /// These two pass a reference through a plain pointer.
    T *release() noexcept { return std::exchange(object_, nullptr); }
    static ref_ptr adopt(T *object) noexcept {
        ref_ptr adopted;
        adopted.object_ = object;
        return adopted;
    }

    T *get() const noexcept { return object_; }
    T *operator->() const noexcept { return object_; }
    explicit operator bool() const noexcept { return object_ != nullptr; }

private:
    // Where gcc 12 sees the `delete`, it takes every other reference for a use after free.
    FW_NOINLINE_ static void destroy(T *object) noexcept { delete object; }

    T *object_ = nullptr;
};

template <class T, class... Arguments> ref_ptr<T> make(Arguments &&...arguments) {
    static_assert(alignof(T) <= pool_alignment,
                  "Framewise aligns what it keeps to 16 bytes at most: hold this by a pointer");
    return ref_ptr<T>(new T(std::forward<Arguments>(arguments)...));
}

/// Makes a runner the active one for a while.
class using_runner {
public:
    // Activating costs an update its short cuts, so it is done only for a change.
    explicit using_runner(fw_runner *runner) noexcept
        : before_(fw_runner_active()), changed_(runner != before_) {
        if (changed_) fw_runner_activate(runner);
    }
    using_runner(const using_runner &) = delete;
    ~using_runner() {
        if (changed_) fw_runner_activate(before_);
    }

private:
    fw_runner *before_;
    bool changed_;
};

} // namespace fw::detail

#endif

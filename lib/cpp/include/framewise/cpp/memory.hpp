/// Where the C++ layer keeps things: in blocks of the active runner's pool. Each block remembers
/// its runner, and may outlive it. Running out of memory gives a null pointer, and never throws.
#ifndef FRAMEWISE_CPP_MEMORY_HPP
#define FRAMEWISE_CPP_MEMORY_HPP

#ifndef __cpp_impl_coroutine
#error "Framewise's C++ layer needs C++20 coroutines: compile with -std=c++20 or /std:c++20"
#endif

#include <framewise/detail/standard.h>
#include <framewise/framewise.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <utility>

namespace fw::detail {

/// Lies just before each object. With no runner, the block is from the heap.
struct alignas(16) block_header {
    fw_runner *runner;
    std::uint32_t size;   ///< Of the whole block.
    std::uint32_t offset; ///< From its start to the object.
};

inline constexpr std::size_t block_alignment = alignof(block_header);

/// `alignment` is `block_alignment` or more.
inline void *allocate(fw_runner *runner, std::size_t size, std::size_t alignment) noexcept {
    if (size > UINT32_MAX - alignment) return nullptr;
    std::size_t whole = size + alignment;
    void *block = runner ? fw_runner_take_block(runner, whole)
                         : ::operator new(whole, std::align_val_t(block_alignment), std::nothrow);
    if (!block) return nullptr;
    std::size_t offset = alignment - reinterpret_cast<std::uintptr_t>(block) % alignment;
    char *object = static_cast<char *>(block) + offset;
    ::new (object - sizeof(block_header))
        block_header{runner, static_cast<std::uint32_t>(whole), static_cast<std::uint32_t>(offset)};
    return object;
}

inline block_header header_of(const void *object) noexcept {
    block_header header;
    std::memcpy(&header, static_cast<const char *>(object) - sizeof header, sizeof header);
    return header;
}

inline void deallocate(void *object) noexcept {
    block_header header = header_of(object);
    void *block = static_cast<char *>(object) - header.offset;
    if (header.runner) {
        fw_runner_give_block_back(header.runner, block, header.size);
    } else {
        ::operator delete(block, std::align_val_t(block_alignment));
    }
}

/// Whether `address` lies inside an object that `allocate` gave.
inline bool contains(const void *object, const void *address) noexcept {
    block_header header = header_of(object);
    return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(object) <
           header.size - header.offset;
}

/// A base for what lives in the active runner's pool, or else on the heap.
template <bool is_pooled> struct allocated {
    // If gcc sees into these, it takes the header for a read outside the object.
    FW_NOINLINE_ static void *operator new(std::size_t size, std::align_val_t alignment) noexcept {
        return allocate(is_pooled ? fw_runner_active() : nullptr, size,
                        static_cast<std::size_t>(alignment));
    }
    static void *operator new(std::size_t size) noexcept {
        return operator new(size, std::align_val_t(block_alignment));
    }
    FW_NOINLINE_ static void operator delete(void *object) noexcept { deallocate(object); }
    static void operator delete(void *object, std::align_val_t) noexcept { deallocate(object); }
};

/// The same for a promise. Compilers do not say how a coroutine's locals must be aligned, so it
/// gets what serves any vector register.
template <bool is_pooled> struct coroutine_memory {
    static void *operator new(std::size_t size) noexcept {
        return allocated<is_pooled>::operator new(size, std::align_val_t(64));
    }
    static void operator delete(void *object) noexcept { allocated<true>::operator delete(object); }
};

/// Something in the pool that lasts for as long as a `ref_ptr` leads to it. Its destructor is not
/// virtual, so it may outlive the plugin that made it.
struct shared : allocated<true> {
    shared() = default;
    shared(const shared &) = delete;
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
    return ref_ptr<T>(new T(std::forward<Arguments>(arguments)...));
}

/// Makes a runner the active one for a while.
class using_runner {
public:
    // Activating costs an update its short ways, so it is done only for a change.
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

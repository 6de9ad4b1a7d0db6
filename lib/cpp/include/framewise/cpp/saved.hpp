/// A part's result as the bytes of a save. A plain value is its own bytes. Standard libraries lay
/// out a tuple, an optional or a variant each in its own way, so those, which the combinators give,
/// are written one member after another. Every value of a type takes the same number of bytes.
#ifndef FRAMEWISE_CPP_SAVED_HPP
#define FRAMEWISE_CPP_SAVED_HPP

#include <framewise/cpp/wait.hpp>

#include <tuple>

namespace fw::detail {

// clang-format off
/// It would mean nothing in another process. A pointer inside a struct cannot be seen.
template <class T>
concept refers_to_something =
    std::is_pointer_v<T> || std::is_member_pointer_v<T> || std::is_same_v<T, fw_handle> ||
    std::is_same_v<T, fw_scope> || requires(T view) { view.remove_prefix(0); } ||
    requires(T view) { view.subspan(0); };
// clang-format on

/// `read` gives nothing for bytes that no value of the type has.
template <class T> struct saved {
    static constexpr bool is_possible = std::is_trivially_copyable_v<T> && !refers_to_something<T>;
    static constexpr std::size_t size = std::is_empty_v<T> ? 0 : sizeof(T);

    static void write(unsigned char *to, const T &value) noexcept {
        if constexpr (size > 0) std::memcpy(to, std::addressof(value), size);
    }
    static std::optional<T> read(const unsigned char *from) noexcept {
        bytes_of<T> value;
        if constexpr (size > 0) std::memcpy(value.bytes, from, size);
        if (std::is_same_v<T, bool> && value.bytes[0] > 1) return std::nullopt;
        return value.get();
    }
};

template <class T> struct saved<const T> : saved<T> {};

template <class T> struct saved<T &> {
    static constexpr bool is_possible = false;
    static constexpr std::size_t size = 0;
};

template <class Whole, class... Members> struct saved_members {
    static constexpr bool is_possible = (... && saved<Members>::is_possible);
    static constexpr std::size_t size = (0 + ... + saved<Members>::size);

    static void write([[maybe_unused]] unsigned char *to, const Whole &value) noexcept {
        auto each = [&](const Members &...members) {
            (..., saved<Members>::write(std::exchange(to, to + saved<Members>::size), members));
        };
        std::apply(each, value);
    }
    static std::optional<Whole> read([[maybe_unused]] const unsigned char *from) noexcept {
        std::optional<Whole> whole;
        auto join = [&](const auto &...members) {
            if ((... && members.has_value())) whole.emplace(*members...);
        };
        // Braces keep the order.
        std::tuple<decltype(saved<Members>::read(from))...> members{
            saved<Members>::read(std::exchange(from, from + saved<Members>::size))...};
        std::apply(join, members);
        return whole;
    }
};

template <class... A> struct saved<std::tuple<A...>> : saved_members<std::tuple<A...>, A...> {};
template <class A, class B> struct saved<std::pair<A, B>> : saved_members<std::pair<A, B>, A, B> {};

/// One byte says whether there is a value.
template <class A> struct saved<std::optional<A>> {
    static constexpr bool is_possible = saved<A>::is_possible;
    static constexpr std::size_t size = 1 + saved<A>::size;

    static void write(unsigned char *to, const std::optional<A> &value) noexcept {
        to[0] = value.has_value();
        if (value) saved<A>::write(to + 1, *value);
    }
    static std::optional<std::optional<A>> read(const unsigned char *from) noexcept {
        std::optional<std::optional<A>> whole;
        if (from[0] == 0) whole.emplace();
        if (from[0] != 1) return whole;
        if (auto value = saved<A>::read(from + 1)) whole.emplace(std::in_place, *value);
        return whole;
    }
};

/// One byte is the index, and then comes room for the largest alternative.
template <class... A> struct saved<std::variant<A...>> {
    using variant = std::variant<A...>;
    static constexpr bool is_possible = sizeof...(A) <= 256 && (... && saved<A>::is_possible);
    static constexpr std::size_t size = 1 + [] {
        std::size_t largest = 0;
        (..., (largest = saved<A>::size > largest ? saved<A>::size : largest));
        return largest;
    }();

    template <std::size_t index = 0>
    static void write(unsigned char *to, const variant &value) noexcept {
        if constexpr (index < sizeof...(A)) {
            const auto *held = std::get_if<index>(&value);
            if (!held) return write<index + 1>(to, value);
            to[0] = index;
            saved<std::variant_alternative_t<index, variant>>::write(to + 1, *held);
        }
    }
    template <std::size_t index = 0>
    static std::optional<variant> read(const unsigned char *from) noexcept {
        if constexpr (index < sizeof...(A)) {
            if (from[0] != index) return read<index + 1>(from);
            auto held = saved<std::variant_alternative_t<index, variant>>::read(from + 1);
            if (held) return variant(std::in_place_index<index>, *held);
        }
        return std::nullopt;
    }
};

} // namespace fw::detail

#endif

/// A coroutine's name. The compiler gives a signature, such as "fw::task<> Guard::live(int) const".
/// That is cut down to "Guard::live" once, and kept in a table, so that a start only looks it up.
#ifndef FRAMEWISE_CPP_NAME_HPP
#define FRAMEWISE_CPP_NAME_HPP

#include <framewise/core/compiler.h>

#include <atomic>
#include <cstdint>
#include <string_view>
#include <version>

#ifdef __cpp_lib_source_location
#include <source_location>
#endif

namespace fw::detail {

#ifdef __cpp_lib_source_location
using source_location = std::source_location;
#else
/// For clang 14, which knows a function's name but not its class.
struct source_location {
    static constexpr source_location current(const char *function = __builtin_FUNCTION(),
                                             const char *file = __builtin_FILE(),
                                             unsigned line = __builtin_LINE()) noexcept {
        return {function, file, line};
    }
    constexpr const char *function_name() const noexcept { return function_; }
    constexpr const char *file_name() const noexcept { return file_; }
    constexpr unsigned line() const noexcept { return line_; }

    const char *function_, *file_;
    unsigned line_;
};
#endif

/// A name that is being built. One that grows too long loses its outermost scopes.
class short_name {
public:
    std::string_view view() const noexcept { return {text_, length_}; }
    const char *c_str() const noexcept { return text_; }

    void cut_to(std::size_t length) noexcept {
        length_ = static_cast<unsigned char>(length);
        text_[length] = '\0';
    }

    void append(std::string_view more) noexcept {
        for (char letter : more) {
            if (length_ == longest) drop_outermost_scope();
            if (length_ == longest) return cut_to(letter == ':' ? 0 : longest);
            text_[length_] = letter;
            cut_to(length_ + 1U);
        }
    }

private:
    void drop_outermost_scope() noexcept {
        std::size_t end = view().find("::");
        if (end == std::string_view::npos) return;
        std::size_t left = length_ - end - 2;
        std::char_traits<char>::move(text_, text_ + end + 2, left);
        cut_to(left);
    }

    static constexpr unsigned char longest = 54;
    char text_[longest + 1] = {};
    unsigned char length_ = 0;
};

/// The start of `text` up to the bracket that matches its first, or else only its first letter.
inline std::string_view first_piece(std::string_view text) noexcept {
    std::size_t kind = std::string_view("(<{[`").find(text[0]);
    std::size_t length = 1;
    for (int depth = kind != std::string_view::npos; depth != 0 && length < text.size(); length++) {
        depth += (text[length] == text[0]) - (text[length] == ")>}]'"[kind]);
    }
    return text.substr(0, length);
}

/// Leaves out the result, the parameters, template arguments and anonymous namespaces.
inline short_name shorten(std::string_view signature) noexcept {
    short_name name;
    bool has_parameters = false, in_qualifiers = false;
    while (!signature.empty()) {
        std::string_view piece = first_piece(signature), so_far = name.view();
        signature.remove_prefix(piece.size());
        if ((piece == " " || piece[0] == '(') && so_far == "operator") return shorten("<lambda>");
        if ((piece == " " || piece[0] == '(') && so_far.ends_with("::operator")) {
            name.cut_to(so_far.size() - sizeof "::operator" + 1);
            break;
        }
        if (piece.substr(1).starts_with("lambda") || piece == "(anonymous class)") {
            name.append("lambda");
            has_parameters = true;
        } else if (piece.size() > 1) {
            has_parameters |= piece[0] == '(' && !so_far.empty() && !so_far.ends_with(':');
        } else if (piece == " ") {
            in_qualifiers = has_parameters;
            if (!has_parameters) name.cut_to(0);
        } else if (piece == ":") {
            in_qualifiers = false;
            if (!so_far.empty() && !so_far.ends_with("::")) name.append(piece);
        } else if (!in_qualifiers) {
            name.append(piece);
        }
    }
    return name;
}

/// Runners on any thread share the table, which never allocates. Only the pages in use take memory.
struct name_entry {
    std::atomic<const void *> signature;
    short_name name;
};
inline constexpr std::size_t name_bits = 12, name_probes = 16;
inline constinit name_entry name_table[std::size_t{1} << name_bits] = {};

inline name_entry &name_entry_for(const char *signature, std::size_t probe) noexcept {
    auto key = static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(signature) + probe);
    return name_table[key * std::uint32_t{0x9E3779B1} >> (32 - name_bits)];
}

/// Should the table be full, the whole signature has to serve.
FW_NOINLINE_ inline const char *find_or_add_name(const char *signature) noexcept {
    for (std::size_t probe = 0; probe < name_probes; probe++) {
        name_entry &entry = name_entry_for(signature, probe);
        const void *found = entry.signature.load(std::memory_order_acquire);
        // While it is being written, an entry is marked with its own address.
        if (!found && entry.signature.compare_exchange_strong(found, &entry)) {
            entry.name = shorten(signature);
            entry.signature.store(found = signature, std::memory_order_release);
        }
        if (found == signature) return entry.name.c_str();
    }
    return signature;
}

inline const char *name_for(const char *signature) noexcept {
    const name_entry &first = name_entry_for(signature, 0);
    bool is_known = first.signature.load(std::memory_order_acquire) == signature;
    return is_known ? first.name.c_str() : find_or_add_name(signature);
}

} // namespace fw::detail

#endif

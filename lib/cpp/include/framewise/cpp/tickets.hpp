/// References that a restore cannot make dangle. In an ordinary runner each is the plain thing: a
/// counted pointer, or an `exception_ptr`. In a rewindable one it is a *ticket*, for a reference
/// that the runner keeps. If a restore takes that reference back, and not its holder, the holder
/// finds itself empty.
#ifndef FRAMEWISE_CPP_TICKETS_HPP
#define FRAMEWISE_CPP_TICKETS_HPP

#include <framewise/cpp/error.hpp>

#include <memory>

namespace fw::detail {

/// Null once the ticket's runner has been destroyed.
inline fw_ticket_office *office_of(const fw_ticket &ticket) noexcept {
    return fw_runner_tickets(static_cast<const fw_runner *>(ticket.runner));
}

/// Null unless the active runner is rewindable.
inline fw_ticket_office *active_office() noexcept {
    return fw_state_home() ? fw_runner_tickets(fw_runner_active()) : nullptr;
}

FW_NOINLINE_ inline void *find_ticket(const fw_ticket &ticket) noexcept {
    fw_ticket_office *office = office_of(ticket);
    return office ? office->find(office, &ticket) : nullptr;
}

/// `to` is empty.
FW_NOINLINE_ inline void move_ticket(fw_ticket &to, const fw_ticket &from) noexcept {
    if (fw_ticket_office *office = office_of(from)) office->move(office, &to, &from);
}

FW_NOINLINE_ inline void give_back_ticket(const fw_ticket &ticket) noexcept {
    if (fw_ticket_office *office = office_of(ticket)) office->give_back(office, &ticket);
}

inline fw_ticket_office *office_around(const void *address, bool or_of_caller) noexcept {
    auto *find = FW_LOAD_(&fw_state_finder);
    return find ? find(address, or_of_caller) : nullptr;
}

/// A `ref_ptr` for handles and scopes, which a program may keep anywhere. It is a ticket if a
/// restore can reach the object, or can reach this holder of an ordinary runner's object.
template <class T> class kept_ptr {
public:
    kept_ptr() = default;
    kept_ptr(ref_ptr<T> counted) noexcept : ticket_{counted.release(), 0} { suit_place(); }
    kept_ptr(const kept_ptr &other) noexcept : kept_ptr(ref_ptr<T>(other.get())) {}
    kept_ptr(kept_ptr &&other) noexcept { take_from(other); }
    kept_ptr &operator=(kept_ptr other) noexcept {
        kept_ptr old(std::move(*this));
        take_from(other);
        return *this;
    }
    ~kept_ptr() { is_only_a_pointer() ? release(ticket_.runner) : let_go(); }

    T *get() const noexcept {
        return static_cast<T *>(has_ticket() ? find_ticket(ticket_) : ticket_.runner);
    }
    T *operator->() const noexcept { return get(); }
    explicit operator bool() const noexcept { return get() != nullptr; }
    bool has_ticket() const noexcept { return FW_EXPECT_(ticket_.number != 0, 0); }

private:
    /// Whether no restore can matter to it, as in every program that does not rewind.
    bool is_only_a_pointer() const noexcept {
        return !has_ticket() && FW_EXPECT_(!ticket_.runner || !FW_LOAD_(&fw_state_finder), 1);
    }

    static void release(void *object) noexcept { ref_ptr<T>::adopt(static_cast<T *>(object)); }

    static void destroy_outsider(void *object) noexcept {
        ref_ptr<T> last(static_cast<T *>(object));
    }

    void suit_place() noexcept {
        if (!is_only_a_pointer()) ask_for_ticket();
    }

    /// With no memory for a ticket it stays a counted pointer, which is right in state memory.
    FW_NOINLINE_ void ask_for_ticket() noexcept {
        T *object = get();
        fw_runner *home = header_of(object).runner;
        if (fw_runner_is_rewindable(home)) {
            fw_ticket_office *office = fw_runner_tickets(home);
            if (office) office->issue(office, &ticket_, object, release, false);
            return;
        }
        // It is an outsider, and its own count serves for `holders`.
        fw_ticket_office *office = office_around(this, true);
        if (office && office->issue(office, &ticket_, object, destroy_outsider, true)) {
            object->references--;
        }
    }

    /// A counted pointer to an outsider is in state memory if that was included after it was
    /// written, and a checkpoint may then have a copy. So its reference passes to a ticket that
    /// nobody gives back. A restore takes that ticket away just when it brings the pointer back.
    FW_NOINLINE_ void let_go() noexcept {
        if (has_ticket()) return give_back_ticket(ticket_);
        bool is_outsider = !fw_runner_is_rewindable(header_of(ticket_.runner).runner);
        fw_ticket_office *office = is_outsider ? office_around(this, false) : nullptr;
        if (!office) return release(ticket_.runner);
        office->issue(office, &ticket_, ticket_.runner, release, false);
    }

    /// This one is empty.
    void take_from(kept_ptr &other) noexcept {
        if (other.is_only_a_pointer()) {
            ticket_.runner = other.ticket_.runner;
        } else {
            take_with_care(other);
        }
        other.ticket_ = {};
    }

    FW_NOINLINE_ void take_with_care(kept_ptr &other) noexcept {
        if (other.has_ticket()) return move_ticket(ticket_, other.ticket_);
        ticket_.runner = other.ticket_.runner;
        if (office_around(&other, false)) {
            get()->references++;
            other.let_go();
        }
        ask_for_ticket();
    }

    fw_ticket ticket_ = {}; ///< With no number, its `runner` is the object itself.
};

/// An `exception_ptr` that lies in a runner's memory. An exception is on the heap, and must last
/// for as long as any checkpoint has it.
class kept_exception {
public:
    kept_exception() noexcept {} // NOLINT(modernize-use-equals-default): it has a union.
    kept_exception(std::exception_ptr exception) noexcept { keep(std::move(exception)); }
    kept_exception(const kept_exception &other) noexcept { keep(other.get()); }
    kept_exception(kept_exception &&other) noexcept {
        if (other) take_from(other);
    }
    kept_exception &operator=(kept_exception other) noexcept {
        if (*this) clear();
        if (other) take_from(other);
        return *this;
    }
    ~kept_exception() {
        if (*this) clear();
    }

    explicit operator bool() const noexcept { return FW_EXPECT_(form_ != form::empty, 0); }

    FW_NOINLINE_ std::exception_ptr get() const noexcept {
        if (form_ == form::lost) return std::make_exception_ptr(std::bad_alloc());
        if (form_ != form::ticket) return form_ == form::plain ? plain_ : nullptr;
        const auto *found = static_cast<outsider *>(find_ticket(ticket_));
        return found ? found->exception : nullptr;
    }

private:
    enum class form : unsigned char { empty, plain, ticket, lost };

    struct outsider : fw_outsider {
        static void release(void *self) noexcept { delete static_cast<outsider *>(self); }
        std::exception_ptr exception;
    };

    FW_NOINLINE_ void keep(std::exception_ptr exception) noexcept {
        if (!exception) return;
        fw_ticket_office *office = active_office();
        if (!office) {
            ::new (&plain_) std::exception_ptr(std::move(exception));
            form_ = form::plain;
            return;
        }
        auto *made = new (std::nothrow) outsider{{0}, std::move(exception)};
        bool is_kept = made && office->issue(office, &ticket_, made, outsider::release, true);
        if (!is_kept) delete made;
        form_ = is_kept ? form::ticket : form::lost;
    }

    FW_NOINLINE_ void take_from(kept_exception &other) noexcept {
        if (other.form_ == form::plain) ::new (&plain_) std::exception_ptr(std::move(other.plain_));
        if (other.form_ == form::ticket) {
            ticket_ = {other.ticket_.runner, 1};
            move_ticket(ticket_, other.ticket_);
        }
        form_ = other.form_;
        other.clear();
    }

    FW_NOINLINE_ void clear() noexcept {
        if (form_ == form::plain) std::destroy_at(&plain_);
        if (form_ == form::ticket) give_back_ticket(ticket_);
        form_ = form::empty;
    }

    union {
        std::exception_ptr plain_;
        fw_ticket ticket_;
    };
    form form_ = form::empty;
};

} // namespace fw::detail

#endif

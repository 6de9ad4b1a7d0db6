/// Waits that are made of other waits: all, race, timeout, join-any and try-await. Each holds its
/// branches, hands them to the C combinator of the same name, and takes the winners' results out of
/// them. A branch is anything that can be awaited, or a callable that returns such a thing.
#ifndef FRAMEWISE_CPP_COMBINATORS_HPP
#define FRAMEWISE_CPP_COMBINATORS_HPP

#include <framewise/cpp/start.hpp>
#include <framewise/cpp/state.hpp>

namespace fw {
namespace detail {
template <class Wait> class try_wait;
}

/// What `fw::try_await` gives: how a wait ended, with its value or its error.
template <class T = void> class outcome {
public:
    /// FW_OK, FW_FAILED, FW_STOPPED, FW_STALE, or FW_CLOSED for a signal that was closed. The
    /// outcome is true for FW_OK.
    fw_status status() const noexcept { return status_; }
    explicit operator bool() const noexcept { return status_ == FW_OK; }

    /// The value. Only after FW_OK.
    detail::value_of<T> &operator*() & { return value_.value(); }
    detail::value_of<T> &&operator*() && { return std::move(value_.value()); }
    const detail::value_of<T> &operator*() const & { return value_.value(); }
    detail::value_of<T> *operator->() { return std::addressof(value_.value()); }
    const detail::value_of<T> *operator->() const { return std::addressof(value_.value()); }

    /// Only after FW_FAILED. The exception is null unless the failure began as one.
    const fw::error &error() const { return error_.value(); }
    std::exception_ptr exception() const noexcept { return exception_.get(); }

private:
    template <class Wait> friend class detail::try_wait;

    fw_status status_ = FW_PENDING;
    std::optional<detail::value_of<T>> value_;
    std::optional<fw::error> error_;
    detail::kept_exception exception_;
};

namespace detail {

struct combinator : wait {
    static constexpr bool can_fail = true;
    static constexpr bool has_branches = true;
};

/// A combinator that holds its branches in a tuple, a vector or an array.
template <class Waits> class of_branches : public combinator {
public:
    explicit of_branches(Waits &&waits) : waits_(std::move(waits)) {}

    std::exception_ptr thrown(fw_handle origin) const noexcept {
        std::exception_ptr found;
        for_each(waits_, [&](auto &each) { found = found ? found : each.thrown(origin); });
        return found;
    }
    void give_back() noexcept {
        for_each(waits_, [](auto &each) { each.give_back(); });
    }
    bool claim() noexcept {
        bool has_all = true;
        for_each(waits_, [&](auto &each) { has_all &= each.claim(); });
        return has_all;
    }

protected:
    template <class Visit> static void for_each(auto &waits, Visit visit) noexcept {
        if constexpr (requires { waits.size(); }) {
            for (auto &each : waits) visit(each);
        } else {
            std::apply([&](auto &...each) { (..., visit(each)); }, waits);
        }
    }

    /// For a tuple: what C is given.
    auto branches() noexcept {
        using array = std::array<fw_branch, std::tuple_size_v<Waits>>;
        return std::apply([](auto &...each) { return array{branch_for(each)...}; }, waits_);
    }

    /// For a list: calls `use` with an array that has `convert(wait)` for each.
    template <class Convert, class Use> fw_step with_array(Convert convert, Use use) noexcept {
        using item = decltype(convert(waits_[0]));
        // The waits may be destroyed during the call, by a hook that stops their coroutine.
        std::size_t count = waits_.size();
        auto *items = static_cast<item *>(shared::operator new(count * sizeof(item)));
        if (!items) return fail_for_memory("a combinator");
        for (std::size_t i = 0; i < count; i++) items[i] = convert(waits_[i]);
        fw_step step = use(items, count);
        shared::operator delete(items);
        return step;
    }

    Waits waits_;
};

// Of a fixed number of branches

template <class... Waits> class [[nodiscard]] all_wait : public of_branches<std::tuple<Waits...>> {
public:
    using result = std::tuple<wait_value<Waits>...>;
    static constexpr const char *name = "all";
    using of_branches<std::tuple<Waits...>>::of_branches;

    fw_step arm(fw_error *failure) noexcept {
        return (fw_step_all)(this->branches().data(), sizeof...(Waits), failure);
    }
    result take() {
        return std::apply([](auto &...each) { return result{take_value(each)...}; }, this->waits_);
    }
};

template <class... Waits> class [[nodiscard]] race_wait : public of_branches<std::tuple<Waits...>> {
public:
    using result = std::variant<wait_value<Waits>...>;
    static constexpr const char *name = "race";
    using of_branches<std::tuple<Waits...>>::of_branches;

    fw_step arm(fw_error *failure) noexcept {
        return (fw_step_race)(this->branches().data(), sizeof...(Waits), &winner_, failure);
    }

    template <std::size_t index = 0> bool claim() noexcept {
        if constexpr (index + 1 < sizeof...(Waits)) {
            if (winner_ != index) return claim<index + 1>();
        }
        return std::get<index>(this->waits_).claim();
    }

    template <std::size_t index = 0> result take() {
        if constexpr (index + 1 < sizeof...(Waits)) {
            if (winner_ != index) return take<index + 1>();
        }
        return result(std::in_place_index<index>, take_value(std::get<index>(this->waits_)));
    }

private:
    std::size_t winner_ = 0;
};

// Of a list of branches, which is a vector or an array

template <class Wait> using wait_list = std::vector<Wait, own_allocator<Wait>>;

/// Its results come in the kind of vector that it was given.
template <class Wait, bool is_state>
class [[nodiscard]] all_of_list : public of_branches<wait_list<Wait>> {
public:
    using result =
        std::conditional_t<is_state, state_vector<wait_value<Wait>>, std::vector<wait_value<Wait>>>;
    static constexpr const char *name = "all";
    using of_branches<wait_list<Wait>>::of_branches;

    fw_step arm(fw_error *failure) noexcept {
        return this->with_array(branch_for<Wait>, [=](const fw_branch *all, std::size_t count) {
            return (fw_step_all)(all, count, failure);
        });
    }
    result take() {
        result values;
        values.reserve(this->waits_.size());
        for (Wait &each : this->waits_) values.push_back(take_value(each));
        return values;
    }
};

/// A race or, if `joins`, a join-any.
template <class List, bool joins> class [[nodiscard]] first_of_list : public of_branches<List> {
    using item = typename List::value_type;

public:
    using result = std::pair<std::size_t, wait_value<item>>;
    static constexpr const char *name = joins ? "join any" : "race";
    using of_branches<List>::of_branches;

    fw_step arm(fw_error *failure) noexcept {
        if constexpr (joins) {
            auto id_of = [](const item &each) { return each.id(); };
            return this->with_array(id_of, [&](const fw_handle *all, std::size_t count) {
                return (fw_step_join_any)(all, count, &winner_, nullptr, 0, failure);
            });
        } else {
            return this->with_array(branch_for<item>, [&](const fw_branch *all, std::size_t count) {
                return (fw_step_race)(all, count, &winner_, failure);
            });
        }
    }
    fw_status settle(fw_status status, fw_error &failure) noexcept {
        if (!joins || this->waits_.empty()) return status;
        return this->waits_[winner_].settle(status, failure);
    }
    bool claim() noexcept { return this->waits_[winner_].claim(); }
    result take() { return result(winner_, take_value(this->waits_[winner_])); }

private:
    std::size_t winner_ = 0;
};

template <class Vector> auto to_branches(Vector &&given) {
    using plain = std::remove_cvref_t<Vector>;
    using item = typename plain::value_type;
    constexpr bool can_take = std::is_same_v<Vector, plain> || std::is_copy_constructible_v<item>;
    static_assert(can_take, "this vector's tasks run only once: pass it with std::move");
    plain things(const_cast<std::conditional_t<can_take, Vector, plain> &&>(given));
    wait_list<decltype(to_branch(std::declval<item>()))> waits;
    waits.reserve(things.size());
    for (item &each : things) waits.push_back(to_branch(std::move(each)));
    return waits;
}

template <class X> inline constexpr bool is_vector = false;
template <class X, class A> inline constexpr bool is_vector<std::vector<X, A>> = true;
template <class X> inline constexpr bool is_state_vector = false;
template <class X> inline constexpr bool is_state_vector<state_vector<X>> = true;
template <class... X>
inline constexpr bool is_one_vector = sizeof...(X) == 1 && (... && is_vector<std::decay_t<X>>);

// Of one branch

template <class Wait> class [[nodiscard]] timeout_wait : public combinator {
public:
    using result = std::optional<wait_value<Wait>>;
    static constexpr const char *name = "timeout";

    timeout_wait(double seconds, Wait &&inner) : seconds_(seconds), inner_(std::move(inner)) {}

    fw_step arm(fw_error *failure) noexcept {
        fw_branch only = branch_for(inner_);
        return (fw_step_timeout)(seconds_, only.task, only.out, only.size, failure);
    }
    fw_status settle(fw_status status, fw_error &) noexcept {
        is_late_ = status == FW_TIMEOUT;
        return is_late_ ? FW_OK : status;
    }
    bool claim() noexcept { return is_late_ || inner_.claim(); }
    void give_back() noexcept { inner_.give_back(); }
    std::exception_ptr thrown(fw_handle origin) const noexcept { return inner_.thrown(origin); }
    result take() { return is_late_ ? result() : result(std::in_place, take_value(inner_)); }
    double seconds() const noexcept { return seconds_; }
    const Wait &inner() const noexcept { return inner_; }

private:
    double seconds_;
    Wait inner_;
    bool is_late_ = false;
};

template <class Wait> class [[nodiscard]] try_wait : public combinator {
public:
    using result = outcome<typename Wait::result>;
    static constexpr const char *name = "try";

    explicit try_wait(Wait &&inner) : inner_(std::move(inner)) {}
    /// It moves only before it is awaited.
    try_wait(try_wait &&other) noexcept(std::is_nothrow_move_constructible_v<Wait>)
        : inner_(std::move(other.inner_)) {}

    fw_step arm(fw_error *failure) noexcept { return inner_.arm(failure); }
    fw_status settle(fw_status status, fw_error &failure) noexcept {
        ending_.status_ = inner_.settle(status, failure);
        if (ending_.status_ != FW_FAILED) return FW_OK;
        ending_.error_.emplace(failure);
        ending_.exception_ = inner_.thrown(failure.origin);
        return FW_OK;
    }
    bool claim() noexcept {
        if (!ending_ || inner_.claim()) return true;
        inner_.give_back();
        ending_.status_ = FW_STALE;
        return true;
    }
    void give_back() noexcept { inner_.give_back(); }
    result take() {
        // A custom frame's `get` or `recover` may throw, and so may the move of a result.
        auto thrown = catching([&] {
            if (ending_) ending_.value_.emplace(take_value(inner_));
        });
        if (thrown) {
            inner_.give_back();
            ending_.status_ = FW_FAILED;
            ending_.error_.emplace(to_error(thrown));
            ending_.exception_ = std::move(thrown);
        }
        return std::move(ending_);
    }

private:
    Wait inner_;
    result ending_;
};

} // namespace detail

/// Waits for every branch, and gives a `std::tuple` of their results. For one vector it gives a
/// vector. The first to fail ends the rest. A stop is a failure too, except where `fw::handle` says
/// not.
template <class... Branches> auto all(Branches &&...branches) {
    if constexpr (detail::is_one_vector<Branches...>) {
        auto waits = detail::to_branches(std::forward<Branches>(branches)...);
        constexpr bool is_state = (... && detail::is_state_vector<std::decay_t<Branches>>);
        return detail::all_of_list<typename decltype(waits)::value_type, is_state>(
            std::move(waits));
    } else {
        return detail::all_wait<decltype(detail::to_branch(std::declval<Branches>()))...>(
            std::make_tuple(detail::to_branch(std::forward<Branches>(branches))...));
    }
}

/// Waits for the first branch to end, and stops the rest. It gives a `std::variant` whose index is
/// the winner's. For one vector it gives a `std::pair` of the index and the result.
template <class... Branches> auto race(Branches &&...branches) {
    static_assert(sizeof...(Branches) > 0, "fw::race needs at least one branch");
    if constexpr (sizeof...(Branches) == 0) {
        return detail::refused();
    } else if constexpr (detail::is_one_vector<Branches...>) {
        auto waits = detail::to_branches(std::forward<Branches>(branches)...);
        return detail::first_of_list<decltype(waits), false>(std::move(waits));
    } else {
        return detail::race_wait<decltype(detail::to_branch(std::declval<Branches>()))...>(
            std::make_tuple(detail::to_branch(std::forward<Branches>(branches))...));
    }
}

/// Waits for whichever of these handles ends first, and stops none. It gives a `std::pair` of the
/// index and the result.
template <class First, class... More>
requires detail::gives_wait<First>
auto join_any(First &&first, More &&...more) {
    using item = decltype(first.wait_());
    constexpr bool are_alike = (... && std::is_same_v<decltype(more.wait_()), item>);
    static_assert(are_alike, "fw::join_any takes handles of one type: fw::race takes any");
    if constexpr (are_alike) {
        using list = std::array<item, 1 + sizeof...(More)>;
        return detail::first_of_list<list, true>(
            list{detail::to_wait(std::forward<First>(first)),
                 detail::to_wait(std::forward<More>(more))...});
    } else {
        return detail::refused();
    }
}

template <class T, class Allocator> auto join_any(std::vector<handle<T>, Allocator> handles) {
    auto waits = detail::to_branches(std::move(handles));
    return detail::first_of_list<decltype(waits), true>(std::move(waits));
}

namespace detail {
template <class X, class... Arguments> auto to_one_branch(X &&thing, Arguments &&...arguments) {
    if constexpr (sizeof...(Arguments) == 0) {
        return to_branch(std::forward<X>(thing));
    } else {
        return to_wait(fw::call(std::forward<X>(thing), std::forward<Arguments>(arguments)...));
    }
}
} // namespace detail

/// Waits for a branch, and gives its result in a `std::optional`. If `seconds` pass first, it stops
/// the branch and gives an empty one.
template <class... What> auto timeout(double seconds, What &&...what) {
    return detail::timeout_wait(seconds, detail::to_one_branch(std::forward<What>(what)...));
}

/// Waits for a branch however it ends, and gives an `fw::outcome` in place of throwing.
template <class... What> auto try_await(What &&...what) {
    using inner = decltype(detail::to_one_branch(std::forward<What>(what)...));
    return detail::try_wait<inner>(detail::to_one_branch(std::forward<What>(what)...));
}

} // namespace fw

#endif

/// The machinery behind FW_COROUTINE. Nothing here is for programs.
#ifndef FRAMEWISE_CORE_MACROS_H
#define FRAMEWISE_CORE_MACROS_H

#include <framewise/core/cpp.h>

#include <string.h>

// clang-format off
// FW_EACH_(item, separator, none, pairs..., ~) applies `item` to each (type, name) pair. The
// closing ~ is there because C11 does not allow a variadic macro's `...` to be empty.
#define FW_EACH_(item, separator, none, ...) \
    FW_PICK_(__VA_ARGS__, FW_EACH_8_, FW_EACH_7_, FW_EACH_6_, FW_EACH_5_, FW_EACH_4_, FW_EACH_3_, \
             FW_EACH_2_, FW_EACH_1_, FW_EACH_0_, ~)(item, separator, none, __VA_ARGS__)
#define FW_PICK_(a, b, c, d, e, f, g, h, end, chosen, ...) chosen
#define FW_EACH_0_(f, s, none, end) none()
#define FW_EACH_1_(f, s, none, pair, end) f(pair)
#define FW_EACH_2_(f, s, none, pair, ...) f(pair) s() FW_EACH_1_(f, s, none, __VA_ARGS__)
#define FW_EACH_3_(f, s, none, pair, ...) f(pair) s() FW_EACH_2_(f, s, none, __VA_ARGS__)
#define FW_EACH_4_(f, s, none, pair, ...) f(pair) s() FW_EACH_3_(f, s, none, __VA_ARGS__)
#define FW_EACH_5_(f, s, none, pair, ...) f(pair) s() FW_EACH_4_(f, s, none, __VA_ARGS__)
#define FW_EACH_6_(f, s, none, pair, ...) f(pair) s() FW_EACH_5_(f, s, none, __VA_ARGS__)
#define FW_EACH_7_(f, s, none, pair, ...) f(pair) s() FW_EACH_6_(f, s, none, __VA_ARGS__)
#define FW_EACH_8_(f, s, none, pair, ...) f(pair) s() FW_EACH_7_(f, s, none, __VA_ARGS__)

#define FW_COMMA_() ,
#define FW_NOTHING_()
#define FW_VOID_() void
#define FW_FILLER_FIELD_() char fw_filler_;
#define FW_FILLER_VALUE_() 0
#define FW_TYPE_(type, name) type
#define FW_NAME_(type, name) name
#define FW_PARAMETER_(pair) FW_TYPE_ pair FW_NAME_ pair
#define FW_FIELD_(pair) FW_PARAMETER_(pair);
#define FW_VALUE_(pair) FW_NAME_ pair
#define FW_UNPACKED_(pair) fw_copy_.values.FW_NAME_ pair

#define FW_PARAMETERS_(...) FW_EACH_(FW_PARAMETER_, FW_COMMA_, FW_VOID_, __VA_ARGS__)

// With no arguments it is 0: writing the filler would stall the next copy of the task.
#define FW_SIZE_OF_ARGUMENTS_(name, ...) \
    (FW_PICK_(__VA_ARGS__, 1, 1, 1, 1, 1, 1, 1, 1, 0, ~) * sizeof(name##_arguments_))

#define FW_RUN_VOID_(result, call) call
#define FW_RUN_VALUE_(result, call) \
    FW_ASSERT_(FW_COPYABLE_(result), "a coroutine's result must be trivially copyable"); \
    result fw_result_ = call; \
    fw_store_result_(&fw_result_, sizeof(result))

// The prototype comes first, so that a `static` in front of the macro applies to it.
#define FW_ACCEPT_(run, result_size, result_kind, result, name, ...) \
    FW_MUST_USE_ fw_task name(FW_PARAMETERS_(__VA_ARGS__)); \
    static result name##_body_(FW_PARAMETERS_(__VA_ARGS__)); \
    typedef struct { \
        FW_EACH_(FW_FIELD_, FW_NOTHING_, FW_FILLER_FIELD_, __VA_ARGS__) \
    } name##_arguments_; \
    FW_ASSERT_(sizeof(name##_arguments_) <= FW_MAX_ARGUMENTS, \
               "the arguments of " #name " exceed 64 bytes: pass a pointer instead"); \
    FW_ASSERT_(FW_COPYABLE_(name##_arguments_), \
               "the arguments of " #name " must be trivially copyable"); \
    static void name##_entry_(void *fw_bytes_) FW_NOEXCEPT_ { \
        union { \
            unsigned char bytes[sizeof(name##_arguments_)]; \
            name##_arguments_ values; \
        } fw_copy_ = {{0}}; \
        memcpy(fw_copy_.bytes, fw_bytes_, sizeof fw_copy_.bytes); \
        run(result, name##_body_(FW_EACH_(FW_UNPACKED_, FW_COMMA_, FW_NOTHING_, __VA_ARGS__))); \
    } \
    static FW_TEMPLATE_ fw_task name##_blank_ = { \
        {0}, name##_entry_, NULL, NULL, #name, NULL, NULL, 0, result_size, \
        (uint8_t)sizeof(name##_arguments_), result_kind, false, false, false}; \
    fw_task name(FW_PARAMETERS_(__VA_ARGS__)) { \
        name##_arguments_ fw_values_ = { \
            FW_EACH_(FW_VALUE_, FW_COMMA_, FW_FILLER_VALUE_, __VA_ARGS__)}; \
        fw_task fw_task_ = name##_blank_; \
        memcpy(fw_task_.arguments_, &fw_values_, FW_SIZE_OF_ARGUMENTS_(name, __VA_ARGS__)); \
        return fw_task_; \
    } \
    static result name##_body_(FW_PARAMETERS_(__VA_ARGS__))

// FW_SHAPE_(item) says how an argument was written: `(int, n)`, `(int n)` or `int n`.
#define FW_SHAPE_(item) FW_CALL_(FW_SECOND_, FW_SHAPE_INSIDE_ item, BARE_, ~)
#define FW_SHAPE_INSIDE_(...) \
    ~, FW_PICK_(__VA_ARGS__, ODD_, ODD_, ODD_, ODD_, ODD_, ODD_, ODD_, PAIR_, ODD_, ~)
#define FW_CALL_(macro, ...) macro(__VA_ARGS__)
#define FW_FIRST_(first, ...) first
#define FW_SECOND_(first, second, ...) second
#define FW_PASTE_(a, b) FW_PASTE_NOW_(a, b)
#define FW_PASTE_NOW_(a, b) a##b

#define FW_VERDICT_(item) FW_PASTE_(FW_VERDICT_ON_, FW_SHAPE_(item))
#define FW_VERDICT_ON_PAIR_
#define FW_VERDICT_ON_ODD_ FW_REFUSE_,
#define FW_VERDICT_ON_BARE_ FW_REFUSE_,

#define FW_MEANT_(item) FW_PASTE_(FW_MEANT_BY_, FW_SHAPE_(item))(item)
#define FW_MEANT_BY_PAIR_ FW_PARAMETER_
#define FW_MEANT_BY_ODD_(item) FW_CONTENTS_ item
#define FW_MEANT_BY_BARE_(item) item
#define FW_CONTENTS_(...) __VA_ARGS__

// Declares what was meant, so that neither the body nor a caller adds errors to this one.
#define FW_REFUSE_(run, result_size, result_kind, result, name, ...) \
    fw_task name(FW_EACH_(FW_MEANT_, FW_COMMA_, FW_VOID_, __VA_ARGS__)); \
    FW_ASSERT_(0, "write each argument of " #name " as (type, name): (int, n), not int n"); \
    FW_IGNORE_WARNING_("-Wunused-parameter") \
    FW_IGNORE_WARNING_("-Wunused-function") \
    static fw_task name##_blank_; \
    fw_task name(FW_EACH_(FW_MEANT_, FW_COMMA_, FW_VOID_, __VA_ARGS__)) { return name##_blank_; } \
    static result name##_body_(FW_EACH_(FW_MEANT_, FW_COMMA_, FW_VOID_, __VA_ARGS__))

#define FW_IF_PAIRS_(accept, ...) \
    FW_CALL_(FW_FIRST_, FW_EACH_(FW_VERDICT_, FW_NOTHING_, FW_NOTHING_, __VA_ARGS__) accept, ~)

#define FW_DEFINE_(run, result_size, result_kind, result, name, ...) \
    FW_IF_PAIRS_(FW_ACCEPT_, __VA_ARGS__)(run, result_size, result_kind, result, name, __VA_ARGS__)
// clang-format on

#endif

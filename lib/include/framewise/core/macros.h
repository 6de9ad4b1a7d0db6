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
#define FW_EACH_1_(f, s, none, pair, end) f pair
#define FW_EACH_2_(f, s, none, pair, ...) f pair s() FW_EACH_1_(f, s, none, __VA_ARGS__)
#define FW_EACH_3_(f, s, none, pair, ...) f pair s() FW_EACH_2_(f, s, none, __VA_ARGS__)
#define FW_EACH_4_(f, s, none, pair, ...) f pair s() FW_EACH_3_(f, s, none, __VA_ARGS__)
#define FW_EACH_5_(f, s, none, pair, ...) f pair s() FW_EACH_4_(f, s, none, __VA_ARGS__)
#define FW_EACH_6_(f, s, none, pair, ...) f pair s() FW_EACH_5_(f, s, none, __VA_ARGS__)
#define FW_EACH_7_(f, s, none, pair, ...) f pair s() FW_EACH_6_(f, s, none, __VA_ARGS__)
#define FW_EACH_8_(f, s, none, pair, ...) f pair s() FW_EACH_7_(f, s, none, __VA_ARGS__)

#define FW_COMMA_() ,
#define FW_NOTHING_()
#define FW_VOID_() void
#define FW_FILLER_FIELD_() char fw_filler_;
#define FW_FILLER_VALUE_() 0
#define FW_PARAMETER_(type, name) type name
#define FW_FIELD_(type, name) type name;
#define FW_VALUE_(type, name) name
#define FW_UNPACKED_(type, name) fw_copy_.values.name

#define FW_PARAMETERS_(...) FW_EACH_(FW_PARAMETER_, FW_COMMA_, FW_VOID_, __VA_ARGS__)

#define FW_RUN_VOID_(result, call) call
#define FW_RUN_VALUE_(result, call) \
    FW_ASSERT_(FW_COPYABLE_(result), "a coroutine's result must be trivially copyable"); \
    result fw_result_ = call; \
    fw_store_result_(&fw_result_, sizeof(result))

// The prototype comes first, so that a `static` in front of the macro applies to it.
#define FW_DEFINE_(run, result_size, result, name, ...) \
    fw_task name(FW_PARAMETERS_(__VA_ARGS__)); \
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
        (uint8_t)sizeof(name##_arguments_), false, false, false}; \
    fw_task name(FW_PARAMETERS_(__VA_ARGS__)) { \
        name##_arguments_ fw_values_ = { \
            FW_EACH_(FW_VALUE_, FW_COMMA_, FW_FILLER_VALUE_, __VA_ARGS__)}; \
        fw_task fw_task_ = name##_blank_; \
        memcpy(fw_task_.arguments_, &fw_values_, sizeof fw_values_); \
        return fw_task_; \
    } \
    static result name##_body_(FW_PARAMETERS_(__VA_ARGS__))
// clang-format on

#endif

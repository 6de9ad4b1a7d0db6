/// C coroutines and JavaScript generators in one runner. This header is for the sources of a module
/// that CMake's `framewise_add_wasm_module` builds. Only numbers pass between the two languages.
#ifndef FRAMEWISE_JS_H
#define FRAMEWISE_JS_H

#include <framewise/framewise.h>

FW_BEGIN_API_

/// As `FW_COROUTINE`, and JavaScript can start it by name: `runner.start("blink", 3)`. Every
/// parameter is of an arithmetic type, and JavaScript refuses a number that an integer cannot hold.
#define FW_JS_COROUTINE(...) FW_JS_VOID_(__VA_ARGS__, ~)

/// Likewise `FW_COROUTINE_OF`. JavaScript gets the result as a number.
#define FW_JS_COROUTINE_OF(result, ...) FW_JS_VALUE_(result, __VA_ARGS__, ~)

/// The most numbers that C can pass to a generator.
#define FW_JS_MAX_NUMBERS 7

/// A task that runs the generator function registered under `name`, which must last until the task
/// is started. Its result is a `double`: NaN if the generator returns nothing.
/// It has a frame type of its own, so giving it another with `fw_with_frame` is misuse.
FW_MUST_USE_ fw_task fw_js_task(const char *name, const double *numbers, size_t count);

/// `fw_js_task` with its numbers in line: `FW_AWAIT(double, FW_JS_TASK("ask", 2, 0.5))`.
#ifdef __cplusplus
#define FW_JS_TASK(...) fw_js_task_of_(__VA_ARGS__)
#else
#define FW_JS_TASK(...) FW_JS_TASK_(__VA_ARGS__, 0)
#endif

/// The code of the `fw_error` that stands for an exception. The message describes the exception,
/// and if the failure climbs back into JavaScript, the exception itself is thrown there.
enum { FW_ERROR_JS = -1100 };

// The rest is the machinery behind the macros.

typedef struct fw_js_parameter_ {
    const char *name; ///< NULL ends the list.
    unsigned bits;    ///< Zero for a floating type.
    bool is_signed;
} fw_js_parameter_;

typedef struct fw_js_export_ {
    const char *name;
    const fw_js_parameter_ *parameters;
    fw_task (*make)(const double *numbers);
    double (*read_result)(const void *bytes);
    struct fw_js_export_ *next;
} fw_js_export_;

void fw_js_add_export_(fw_js_export_ *entry);

FW_END_API_

// clang-format off
#ifdef __cplusplus
template <typename... Numbers> fw_task fw_js_task_of_(const char *name, Numbers... numbers) {
    const double values[] = {static_cast<double>(numbers)..., 0};
    return fw_js_task(name, values, sizeof...(numbers));
}
#endif

// The last number is a filler, since C11 allows no empty list.
#define FW_JS_TASK_(name, ...) \
    fw_js_task(name, (const double[]){__VA_ARGS__}, \
               sizeof((double[]){__VA_ARGS__}) / sizeof(double) - 1)

// What becomes of one half tells floating types, bool and the other integers apart.
#define FW_JS_BITS_(type) \
    ((double)(type)0.5 == 0.5 ? 0 : (double)(type)0.5 == 1 ? 1 : 8 * sizeof(type))
#define FW_JS_DESCRIBE_(pair) FW_JS_DESCRIPTION_ pair
#define FW_JS_DESCRIPTION_(type, name) {#name, FW_JS_BITS_(type), (double)(type)-1 < 0},
#define FW_JS_CONVERT_(pair) FW_PARAMETER_(pair) = (FW_TYPE_ pair)*fw_numbers_++;

// The prototype comes first, so that a `static` in front of the macro applies to it.
#define FW_JS_MAKER_(name, ...) \
    fw_task name(FW_PARAMETERS_(__VA_ARGS__)); \
    static fw_task name##_from_js_(const double *fw_numbers_) { \
        (void)fw_numbers_; \
        FW_EACH_(FW_JS_CONVERT_, FW_NOTHING_, FW_NOTHING_, __VA_ARGS__) \
        return name(FW_EACH_(FW_VALUE_, FW_COMMA_, FW_NOTHING_, __VA_ARGS__)); \
    }

#define FW_JS_ENTRY_(read_result, name, ...) \
    __attribute__((constructor)) static void name##_export_(void) { \
        static const fw_js_parameter_ parameters[] = { \
            FW_EACH_(FW_JS_DESCRIBE_, FW_NOTHING_, FW_NOTHING_, __VA_ARGS__){NULL, 0, false}}; \
        static fw_js_export_ entry = {#name, parameters, name##_from_js_, read_result, NULL}; \
        fw_js_add_export_(&entry); \
    }

#define FW_JS_VOID_(name, ...) \
    FW_IF_PAIRS_(FW_JS_ACCEPT_VOID_, __VA_ARGS__) \
        (FW_RUN_VOID_, 0, FW_UNKNOWN_, void, name, __VA_ARGS__)
#define FW_JS_ACCEPT_VOID_(run, result_size, result_kind, result, name, ...) \
    FW_JS_MAKER_(name, __VA_ARGS__) \
    FW_JS_ENTRY_(NULL, name, __VA_ARGS__) \
    FW_ACCEPT_(run, result_size, result_kind, result, name, __VA_ARGS__)

#define FW_JS_VALUE_(result, name, ...) \
    FW_IF_PAIRS_(FW_JS_ACCEPT_VALUE_, __VA_ARGS__) \
        (FW_RUN_VALUE_, sizeof(result), FW_KIND_OF_(result), result, name, __VA_ARGS__)
#define FW_JS_ACCEPT_VALUE_(run, result_size, result_kind, result, name, ...) \
    FW_JS_MAKER_(name, __VA_ARGS__) \
    static double name##_to_js_(const void *bytes) { \
        return (double)*(const result *)bytes; \
    } \
    FW_JS_ENTRY_(name##_to_js_, name, __VA_ARGS__) \
    FW_ACCEPT_(run, result_size, result_kind, result, name, __VA_ARGS__)
// clang-format on

#endif

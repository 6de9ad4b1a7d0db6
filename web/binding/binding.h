/// What the parts of the binding share. An instance has one runner, which is always the active one,
/// and one thread, so values pass to and from JavaScript through static buffers.
///
/// The interface with JavaScript is written only in these sources, as the declarations that begin a
/// line with EXPORT or IMPORT. FramewiseWasm.cmake gives their names to the linker, and
/// `npm run build` turns them into the types of web/src/engine/binding.ts. They may take and return
/// numbers, pointers, handles and scopes, but no other struct.
#ifndef FRAMEWISE_BINDING_BINDING_H
#define FRAMEWISE_BINDING_BINDING_H

#include "host.h"

#include <framewise/js.h>

/// Begins the definition of a function that JavaScript calls.
#define EXPORT

/// A hash of the binding's sources, by which the package refuses a module that was built from
/// others. FramewiseWasm.cmake writes the definition.
EXPORT int fwjs_version(void);

enum { TEXT_SIZE = 256 };

/// The string that JavaScript has left for this call, or that C leaves for JavaScript.
char *fwjs_text(void);

/// Hands a struct to JavaScript as doubles, so that it needs to know no layout.
#define FIELDS(...) fwjs_publish((const double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}))
#define POINTER_FIELD(pointer) ((double)(uintptr_t)(pointer))
#define ID_FIELDS(value) (uint32_t)(value).id, (uint32_t)((value).id >> 32)
const double *fwjs_publish(const double *fields, size_t size);

/// The state of a generator's step.
typedef struct generator {
    int32_t key; ///< First, where JavaScript looks for it.
    /// What its wait carries: the ticket of a channel's item, or a ticker's periods.
    int number;
    /// The state of its park, while it is in one.
    void *park;
} generator;

/// The generator that is in its step.
generator *fwjs_caller(void);

/// The generator of a frame, or NULL for a frame of another kind or none.
generator *fwjs_generator_of(fw_frame *frame);

/// The key of a generator or a join, or else NO_KEY.
int32_t fwjs_key_of(fw_frame *frame);

/// The frame type of a generator. Others are copies with some callbacks replaced.
extern const fw_frame_type fwjs_generator_type;

/// The task that the next start, await or branch is to take.
extern fw_task fwjs_prepared;

/// That task. With a key, it is first prepared for a generator that has no modifiers, which spares
/// JavaScript a call.
const fw_task *fwjs_task(int32_t key, const char *name);

/// Names that task. The name lasts as long as the instance, or is `fwjs_text`.
void fwjs_name_prepared(const char *name);

#endif

// The shapes of a C program, kept in the order in which they are drawn.
#include "screen.h"

#include <framewise/core.h>
#include <framewise/detail/core.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { LABEL_SIZE = 17, LABEL_COLOR = 0xdfe4f2, TEXT_BYTES = 128 };

typedef struct entry {
    stage_shape shape; ///< First, so that a pointer to the shape is a pointer to its entry.
    struct entry *next;
    shape_kind kind;
    fw_runner *runner; ///< NULL if no coroutine made it.
    fw_handle owner;
    bool removed;
    char text[]; ///< TEXT_BYTES for a label; nothing otherwise.
} entry;

static entry *first;
static entry **end = &first;

static void remove_shapes_of(void *extension) {
    const fw_runner *runner = ((fw_extension *)extension)->runner;
    for (entry *each = first; each; each = each->next)
        if (each->runner == runner) each->removed = true;
}

static stage_shape *add(shape_kind kind, stage_shape shape) {
    entry *added = calloc(1, sizeof *added + (kind == LABEL ? TEXT_BYTES : 0));
    if (!added) screen_fail("There is no memory for another shape");
    *added = (entry){.shape = shape, .kind = kind, .owner = fw_self()};
    added->shape.alpha = 1;
    if (added->owner.id) {
        added->runner = fw_runner_active();
        static const fw_extension_type type = {sizeof(fw_extension),
                                               .at[FW_AT_DESTRUCTION] = remove_shapes_of};
        fw_extension_obtain(added->runner, &type);
    }
    *end = added;
    end = &added->next;
    return &added->shape;
}

stage_shape *stage_circle(float x, float y, float radius, uint32_t color) {
    return add(CIRCLE, (stage_shape){.x = x, .y = y, .size = radius, .color = color});
}

stage_shape *stage_ring(float x, float y, float radius, uint32_t color) {
    return add(RING, (stage_shape){.x = x, .y = y, .size = radius, .color = color});
}

stage_shape *stage_box(float x, float y, float width, float height, uint32_t color) {
    stage_shape box = {.x = x, .y = y, .width = width, .height = height, .color = color};
    return add(BOX, box);
}

static void write_text(stage_shape *shape, const char *format, va_list arguments) {
    entry *label = (entry *)shape;
    if (!label || label->kind != LABEL) screen_fail("stage_set_text was not given a label");
    vsnprintf(label->text, TEXT_BYTES, format, arguments);
}

stage_shape *stage_label(float x, float y, const char *format, ...) {
    stage_shape shape = {.x = x, .y = y, .size = LABEL_SIZE, .color = LABEL_COLOR};
    stage_shape *label = add(LABEL, shape);
    va_list arguments;
    va_start(arguments, format);
    write_text(label, format, arguments);
    va_end(arguments);
    return label;
}

void stage_set_text(stage_shape *label, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_text(label, format, arguments);
    va_end(arguments);
}

void stage_remove(stage_shape *shape) {
    if (shape) ((entry *)shape)->removed = true;
}

/// One channel of hsl(degrees 90% 66%), by the formula in CSS Color 4.
static uint32_t channel(float degrees, float offset) {
    float k = fmodf(offset + degrees / 30, 12);
    if (k < 0) k += 12;
    float level = 0.66F - 0.306F * fmaxf(-1, fminf(fminf(k - 3, 9 - k), 1));
    return (uint32_t)lroundf(level * 255);
}

uint32_t stage_hue(float degrees) {
    return channel(degrees, 0) << 16 | channel(degrees, 8) << 8 | channel(degrees, 4);
}

float stage_random(float low, float high) {
    // NOLINTNEXTLINE(cert-msc30-c,cert-msc50-cpp): for scenery, which srand should control
    return low + (high - low) * (float)(rand() / (RAND_MAX + 1.0));
}

static bool is_gone(const entry *each) {
    return each->removed || (each->runner && !fw_runner_is_running(each->runner, each->owner));
}

void stage_paint_all(shape_painter *paint) {
    end = &first;
    while (*end) {
        entry *each = *end;
        if (is_gone(each)) {
            *end = each->next;
            free(each);
            continue;
        }
        paint(each->kind, &each->shape, each->kind == LABEL ? each->text : NULL);
        end = &each->next;
    }
}

// The shapes of a C program, kept in the order in which they are drawn.
#include "screen.h"

#include <framewise/core.h>
#include <framewise/detail/core.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LABEL_SIZE = 17, LABEL_COLOR = 0xdfe4f2, TEXT_BYTES = 128 };

typedef struct entry {
    stage_shape shape; ///< First, so that a pointer to the shape is a pointer to its entry.
    struct entry *next;
    shape_kind kind;
    fw_runner *runner; ///< NULL if no coroutine made it.
    fw_handle owner;
    bool outlived_runner;
    bool removed;
    char text[]; ///< TEXT_BYTES for a label; nothing otherwise.
} entry;

typedef struct layer {
    entry *first, **end;
} layer;

static layer common = {NULL, &common.first};

static size_t size_of(shape_kind kind) {
    return sizeof(entry) + (kind == LABEL ? TEXT_BYTES : 0);
}

static bool is_gone(const entry *each) {
    return each->removed || each->outlived_runner ||
           (each->runner && !fw_runner_is_running(each->runner, each->owner));
}

static void free_the_gone(layer *shapes) {
    shapes->end = &shapes->first;
    for (entry *each; (each = *shapes->end);) {
        if (!is_gone(each)) {
            shapes->end = &each->next;
            continue;
        }
        *shapes->end = each->next;
        if (shapes == &common) {
            free(each);
        } else {
            fw_state_free(each->runner, each);
        }
    }
}

/// The shapes of a rewindable runner's coroutines. All of it lies in that runner's state memory.
typedef struct rewound_layer {
    fw_extension extension;
    layer shapes;
} rewound_layer;

/// Painting must not change a game's state, so its shapes are freed as it plays.
static void sweep_rewound(void *extension) {
    free_the_gone(&((rewound_layer *)extension)->shapes);
}

/// Copies the shapes to the bottom of the common layer, for the program's last picture.
static void outlive_rewound(void *extension) {
    entry **link = &common.first;
    for (const entry *each = ((rewound_layer *)extension)->shapes.first; each; each = each->next) {
        entry *copy = malloc(size_of(each->kind));
        if (!copy) return;
        memcpy(copy, each, size_of(each->kind));
        copy->outlived_runner = true;
        copy->next = *link;
        if (common.end == link) common.end = &copy->next;
        *link = copy;
        link = &copy->next;
    }
}

static const fw_extension_type rewound_type = {
    sizeof(rewound_layer), .at[FW_AT_CREATION] = sweep_rewound,
    .at[FW_BEFORE_HOOKS] = sweep_rewound, .at[FW_AT_DESTRUCTION] = outlive_rewound};

/// A runner whose coroutines have made shapes.
typedef struct painter {
    fw_extension extension;
    struct painter *older;
} painter;

static painter *newest_painter;

static void add_painter(void *extension) {
    ((painter *)extension)->older = newest_painter;
    newest_painter = extension;
}

/// Not every update is drawn, and the last picture must not have the shapes of them all.
static void sweep_common(void *extension) {
    (void)extension;
    free_the_gone(&common);
}

static void remove_painter(void *extension) {
    const painter *gone = extension;
    painter **link = &newest_painter;
    while (*link != gone) link = &(*link)->older;
    *link = gone->older;
    for (entry *each = common.first; each; each = each->next)
        if (each->runner == gone->extension.runner) each->outlived_runner = true;
}

static const fw_extension_type painter_type = {
    sizeof(painter), .at[FW_AT_CREATION] = add_painter, .at[FW_BEFORE_HOOKS] = sweep_common,
    .at[FW_AT_DESTRUCTION] = remove_painter, .is_hosts = true};

/// NULL if there is no memory.
static layer *layer_for(fw_runner *runner) {
    if (runner && !fw_extension_obtain(runner, &painter_type)) return NULL;
    if (!fw_runner_is_rewindable(runner)) return &common;
    rewound_layer *own = fw_extension_obtain(runner, &rewound_type);
    return own ? &own->shapes : NULL;
}

static stage_shape *add(shape_kind kind, stage_shape shape) {
    fw_runner *runner = fw_self().id ? fw_runner_active() : NULL;
    layer *shapes = layer_for(runner);
    size_t size = size_of(kind);
    entry *added = shapes == &common ? calloc(1, size)
                   : shapes          ? fw_state_alloc(runner, size)
                                     : NULL;
    if (!added) screen_fail("There is no memory for another shape");
    *added = (entry){.shape = shape, .kind = kind, .runner = runner, .owner = fw_self()};
    added->shape.alpha = 1;
    *shapes->end = added;
    shapes->end = &added->next;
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

static void paint_layer(const layer *shapes, shape_painter *paint, bool is_last) {
    for (const entry *each = shapes->first; each; each = each->next) {
        if (is_last ? !each->removed : !is_gone(each))
            paint(each->kind, &each->shape, each->kind == LABEL ? each->text : NULL);
    }
}

void stage_paint_all(shape_painter *paint, bool is_last) {
    for (const painter *each = newest_painter; each; each = each->older) {
        const rewound_layer *own = fw_extension_find(each->extension.runner, &rewound_type);
        if (own) paint_layer(&own->shapes, paint, is_last);
    }
    if (!is_last) free_the_gone(&common);
    paint_layer(&common, paint, is_last);
}

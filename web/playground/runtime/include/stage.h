/// Drawing and input for the playground. This header is not part of Framewise itself.
///
/// A shape is drawn in every frame, as its fields then stand, until the coroutine that made it
/// ends; after that its pointer is dead. One made outside any coroutine stays to the end. One that
/// a rewindable runner's coroutine makes goes back with that runner, and lies under the others.
/// The picture that a program leaves as it exits has all the shapes of its last frame.
#ifndef STAGE_H
#define STAGE_H

#include <stdbool.h>
#include <stdint.h>

/// The size of the stage, in the units that shapes use. The origin is at the top left.
#define STAGE_WIDTH 640
#define STAGE_HEIGHT 360

/// Something on the stage. Write to its fields, or tween them.
typedef struct stage_shape {
    float x, y;          ///< The top left corner of a box; the centre of anything else.
    float width, height; ///< Of a box.
    float size;          ///< The radius of a circle or a ring; the height of a label's letters.
    float alpha;         ///< From 0, unseen, to 1.
    uint32_t color;      ///< 0xRRGGBB.
} stage_shape;

/// A filled circle, which lasts until the calling coroutine ends.
stage_shape *stage_circle(float x, float y, float radius, uint32_t color);

/// The outline of a circle, which lasts until the calling coroutine ends.
stage_shape *stage_ring(float x, float y, float radius, uint32_t color);

/// A filled rectangle, which lasts until the calling coroutine ends.
stage_shape *stage_box(float x, float y, float width, float height, uint32_t color);

/// A line of text, as printf would write it, which lasts until the calling coroutine ends.
stage_shape *stage_label(float x, float y, const char *format, ...)
    __attribute__((__format__(__printf__, 3, 4)));

/// Changes the text of a label.
void stage_set_text(stage_shape *label, const char *format, ...)
    __attribute__((__format__(__printf__, 2, 3)));

/// Takes a shape off the stage early. Its pointer is then dead.
void stage_remove(stage_shape *shape);

/// A bright colour from the wheel: 0 is red, 120 green and 240 blue.
uint32_t stage_hue(float degrees);

/// A number from `low` up to `high`, drawn with `rand`.
float stage_random(float low, float high);

/// Where the mouse or a finger last was on the stage. The arrow keys move it too.
float stage_pointer_x(void);
float stage_pointer_y(void);

/// Whether a mouse button or a finger is down on the stage, or Space or Enter is held.
bool stage_pointer_down(void);

/// Whether a key is held while the stage has the focus. It takes the names that
/// KeyboardEvent.code uses, such as "ArrowLeft", "Space" and "KeyA". From then on, that key no
/// longer works the pointer.
bool stage_key_down(const char *code);

#endif

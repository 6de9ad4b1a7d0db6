/// Between stage.c, which keeps the shapes, and what shows them: the page here, and a terminal in a
/// downloaded program.
#ifndef STAGE_SCREEN_H
#define STAGE_SCREEN_H

#include <stage.h>

/// In the order of SHAPE_KINDS in the playground's painter.ts.
typedef enum shape_kind { CIRCLE, RING, BOX, LABEL } shape_kind;

/// `text` is NULL unless the shape is a label.
typedef void shape_painter(shape_kind kind, const stage_shape *shape, const char *text);

/// Paints the shapes that remain, oldest first, and frees the rest. A program's last picture also
/// has those of the coroutines that have ended since its last update began.
void stage_paint_all(shape_painter *paint, bool is_last);

/// Ends the program, saying why. The screen defines this.
_Noreturn void screen_fail(const char *what);

#endif

// Shows the stage with no window, as a grid of characters on stderr. A terminal gets a picture in
// colour, redrawn in place above what the program prints. A file or a pipe gets a plain one for
// each second of the program's time.
#include "screen.h"

#include <framewise/framewise.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <io.h>
#define isatty _isatty
#else
#include <unistd.h>
#endif

enum { COLUMNS = 64, ROWS = 18, STDERR_NUMBER = 2, CELL_BYTES = 32 };

static const float CELL_WIDTH = (float)STAGE_WIDTH / COLUMNS;
static const float CELL_HEIGHT = (float)STAGE_HEIGHT / ROWS;
static const float FAINTEST = 0.15F;

typedef struct cell {
    char character[5]; ///< In UTF-8; empty for a blank.
    uint32_t color;
} cell;

static cell grid[ROWS][COLUMNS];
/// Nothing has been drawn before the first update.
static double seconds_to_next_picture = 1e-9;

static void put(int row, int column, const char *character, size_t size, uint32_t color) {
    if (row < 0 || row >= ROWS || column < 0 || column >= COLUMNS) return;
    grid[row][column] = (cell){.color = color};
    memcpy(grid[row][column].character, character, size);
}

/// The row or column of a coordinate. One that is far off the stage, or NaN, is brought nearer.
static int cell_of(float coordinate, float cell_size) {
    return (int)floorf(fminf(fmaxf(coordinate / cell_size, -COLUMNS), 2 * COLUMNS));
}

static size_t character_size(const char *text) {
    size_t size = 1;
    while (size < 4 && (text[size] & 0xc0) == 0x80) size++;
    return size;
}

static void paint_label(const stage_shape *shape, const char *text) {
    int length = 0;
    for (const char *each = text; *each; each += character_size(each)) length++;
    int column = cell_of(shape->x, CELL_WIDTH) - length / 2;
    for (const char *each = text; *each; each += character_size(each), column++) {
        if ((unsigned char)*each < ' ') continue;
        put(cell_of(shape->y, CELL_HEIGHT), column, each, character_size(each), shape->color);
    }
}

static void paint_box(const stage_shape *box) {
    const char *mark = box->height < CELL_HEIGHT / 4 ? "-" : box->width < CELL_WIDTH ? "|" : "#";
    int bottom = cell_of(box->y + box->height, CELL_HEIGHT);
    int right = cell_of(box->x + box->width, CELL_WIDTH);
    for (int row = cell_of(box->y, CELL_HEIGHT); row <= bottom; row++) {
        for (int column = cell_of(box->x, CELL_WIDTH); column <= right; column++)
            put(row, column, mark, 1, box->color);
    }
}

static void paint_round(const stage_shape *shape, bool is_filled) {
    const char *mark = is_filled ? "O" : ".";
    // One that is smaller than a cell may cover no cell's centre.
    if (shape->size < CELL_HEIGHT)
        put(cell_of(shape->y, CELL_HEIGHT), cell_of(shape->x, CELL_WIDTH), mark, 1, shape->color);
    int bottom = cell_of(shape->y + shape->size, CELL_HEIGHT);
    int right = cell_of(shape->x + shape->size, CELL_WIDTH);
    for (int row = cell_of(shape->y - shape->size, CELL_HEIGHT); row <= bottom; row++) {
        for (int column = cell_of(shape->x - shape->size, CELL_WIDTH); column <= right; column++) {
            float depth = shape->size - hypotf(((float)column + 0.5F) * CELL_WIDTH - shape->x,
                                               ((float)row + 0.5F) * CELL_HEIGHT - shape->y);
            if (depth >= 0 && (is_filled || depth < CELL_WIDTH))
                put(row, column, mark, 1, shape->color);
        }
    }
}

static void paint(shape_kind kind, const stage_shape *shape, const char *text) {
    if (shape->alpha < FAINTEST) return;
    if (kind == LABEL) {
        paint_label(shape, text);
    } else if (kind == BOX) {
        paint_box(shape);
    } else {
        paint_round(shape, kind == CIRCLE);
    }
}

/// stderr has no buffer, so a row is put together first.
static void print_row(const cell *cells, bool is_terminal) {
    static char text[COLUMNS * CELL_BYTES];
    char *end = text;
    for (const cell *each = cells; each < cells + COLUMNS; each++) {
        unsigned rgb = each->color;
        if (is_terminal && each->character[0]) {
            end += snprintf(end, CELL_BYTES, "\33[38;2;%u;%u;%um", rgb >> 16 & 255, rgb >> 8 & 255,
                            rgb & 255);
        }
        end += snprintf(end, CELL_BYTES, "%s", each->character[0] ? each->character : " ");
    }
    fprintf(stderr, is_terminal ? "\33[48;2;14;17;32m%s\33[0m\33[K\n" : "|%s|\n", text);
}

static void show(bool is_last) {
    bool is_terminal = isatty(STDERR_NUMBER);
    seconds_to_next_picture = is_terminal ? 0.05 : 1;
    memset(grid, 0, sizeof grid);
    stage_paint_all(paint, is_last);
    fflush(stdout);
    // A terminal's cursor is saved, taken to the top and put back.
    fputs(is_terminal ? "\0337\33[H" : "\n", stderr);
    for (int row = 0; row < ROWS; row++) print_row(grid[row], is_terminal);
    if (is_terminal) fputs("\0338", stderr);
}

/// Called as an update begins, since the one that has just ended may have been the last.
static void show_if_due(void *user, double dt) {
    (void)user;
    if (seconds_to_next_picture <= 0) show(false);
    seconds_to_next_picture -= dt;
}

static void show_last(void) {
    show(true);
}

static void begin_showing(void) {
    if (isatty(STDERR_NUMBER)) fprintf(stderr, "\33[2J\33[%dH", ROWS + 2);
    if (atexit(show_last) != 0) screen_fail("There is no memory for the stage");
}

fw_runner *stage_show_with(fw_runner *runner) {
    static bool has_begun;
    if (!runner) return NULL;
    if (!has_begun) begin_showing();
    has_begun = true;
    fw_hooks hooks = {.before_update = show_if_due};
    if (!fw_runner_add_hooks(runner, &hooks, NULL)) screen_fail("There is no memory for the stage");
    return runner;
}

void screen_fail(const char *what) {
    fprintf(stderr, "%s\n", what);
    exit(EXIT_FAILURE);
}

float stage_pointer_x(void) {
    return STAGE_WIDTH / 2.0F;
}

float stage_pointer_y(void) {
    return STAGE_HEIGHT / 2.0F;
}

bool stage_pointer_down(void) {
    return false;
}

bool stage_key_down(const char *code) {
    (void)code;
    return false;
}

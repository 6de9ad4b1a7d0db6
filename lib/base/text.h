/// Printing a program's text, so that nothing in it can break a line or command a terminal.
#ifndef FW_TEXT_H
#define FW_TEXT_H

#include <stdio.h>

/// How many bytes the control character at the start of `text` has, or 0 if there is none. The end
/// of the text counts as one.
static inline size_t control_length(const char *text) {
    unsigned char first = (unsigned char)text[0];
    if (first == 0xC2 && ((unsigned char)text[1] & 0xE0) == 0x80) return 2;
    return first < 0x20 || first == 0x7F;
}

/// Writes to stderr: `text` with each control character as \x1b, between two texts of our own.
static inline void print_escaped(const char *before, const char *text, const char *after) {
    for (;; before = "") {
        size_t plain = 0;
        while (!control_length(text + plain)) plain++;
        (void)fprintf(stderr, "%s%.*s%s", before, (int)plain, text, text[plain] ? "" : after);
        if (!text[plain]) return;
        text += plain + control_length(text + plain);
        (void)fprintf(stderr, "\\x%02x", (unsigned char)text[-1]);
    }
}

#endif

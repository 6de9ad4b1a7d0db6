/// A program's text: cutting it between characters, and printing it with control codes escaped.
#ifndef FW_TEXT_H
#define FW_TEXT_H

#include <stdio.h>
#include <string.h>

/// The length of the longest start of `text`, `limit` bytes at most, that splits no character.
static inline size_t whole_characters(const char *text, size_t limit) {
    size_t length = strlen(text);
    if (length <= limit) return length;
    while (limit > 0 && ((unsigned char)text[limit] & 0xC0) == 0x80) limit--;
    return limit;
}

/// A path without its folders.
static inline const char *base_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && name[-1] != '\\') name--;
    return name;
}

/// The name of a scope or of a signal: up to 31 bytes, and an ellipsis if there were more.
typedef struct fw_label {
    char text[35];
} fw_label;

/// NULL gives an empty label.
static inline fw_label label_of(const char *name) {
    fw_label label = {{0}};
    if (!name) return label;
    size_t length = whole_characters(name, 31);
    memcpy(label.text, name, length);
    if (name[length]) memcpy(label.text + length, "\xE2\x80\xA6", 4);
    return label;
}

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

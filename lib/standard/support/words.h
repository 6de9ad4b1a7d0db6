/// Text for inspection: the short names that scopes and signals carry, and the words for a wait
/// that is part of the way through its time.
#ifndef FRAMEWISE_WORDS_H
#define FRAMEWISE_WORDS_H

#include <stddef.h>

/// Copies as much of a string as fits in `size` bytes, cutting between characters.
void fw__copy_text(char *to, size_t size, const char *from);

typedef struct fw_label {
    char text[32];
} fw_label;

/// As much of `name` as fits. NULL gives an empty label.
fw_label fw__label_of(const char *name);

/// Writes "<prefix>0.4 s of 2 s".
void fw__describe_seconds(char *text, size_t size, const char *prefix, double passed, double total);

#endif

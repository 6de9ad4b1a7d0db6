/// Text for inspection: the short names that scopes and signals carry, and the words for a wait
/// that is part of the way through its time.
///
/// Each `describe` function keeps its words in named constants, where the gdb script reads them.
#ifndef FRAMEWISE_WORDS_H
#define FRAMEWISE_WORDS_H

#include <stddef.h>

/// Copies as much of a string as fits in `size` bytes, cutting between characters.
void fw__copy_text(char *to, size_t size, const char *from);

typedef struct fw_label {
    char text[35]; ///< Up to 31 bytes of a name, and an ellipsis if there were more.
} fw_label;

/// NULL gives an empty label.
fw_label fw__label_of(const char *name);

/// Writes "<prefix>0.4 s of 2 s".
void fw__describe_seconds(char *text, size_t size, const char *prefix, double passed, double total);

#endif

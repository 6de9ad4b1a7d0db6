#include "words.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

void fw__copy_text(char *to, size_t size, const char *from) {
    size_t length = 0;
    while (length < size - 1 && from[length]) length++;
    // In UTF-8, such a byte continues a character.
    while (length > 0 && ((unsigned char)from[length] & 0xC0) == 0x80) length--;
    memcpy(to, from, length);
    to[length] = '\0';
}

fw_label fw__label_of(const char *name) {
    fw_label label = {{0}};
    if (!name) return label;
    const char ellipsis[] = "\xE2\x80\xA6";
    fw__copy_text(label.text, sizeof label.text - (sizeof ellipsis - 1), name);
    size_t length = strlen(label.text);
    if (name[length]) memcpy(label.text + length, ellipsis, sizeof ellipsis);
    return label;
}

void fw__describe_seconds(char *text, size_t size, const char *prefix, double passed,
                          double total) {
    static const char endless[] = "%s%g s of for ever", words[] = "%s%g s of %g s";
    if (total < 0) total = 0;
    passed = passed > 0 ? rint(passed * 1000) / 1000 : 0;
    if (isinf(total)) {
        (void)snprintf(text, size, endless, prefix, passed);
    } else {
        (void)snprintf(text, size, words, prefix, passed < total ? passed : total, total);
    }
}

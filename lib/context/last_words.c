/// What a native process prints as it dies of a fault in a stack. It may be in a signal handler, or
/// at the very end of a full stack, so this uses neither stdio nor the heap.
#include "source.h"

#include "../base/text.h"

#ifdef NATIVE_STACKS

#ifdef BACK_END_WINDOWS
#include <windows.h>

void fw__print_raw(const char *text) {
    DWORD written;
    WriteFile(GetStdHandle(STD_ERROR_HANDLE), text, (DWORD)strlen(text), &written, NULL);
}
#else
#include <unistd.h>

void fw__print_raw(const char *text) {
    ssize_t written = write(STDERR_FILENO, text, strlen(text));
    (void)written;
}
#endif

static void print_name(const char *name) {
    for (; *name; name++) {
        size_t control = control_length(name);
        fw__print_raw(control ? "?" : (char[]){*name, '\0'});
        if (control) name += control - 1;
    }
}

void fw__print_overflow(const char *name, size_t stack_size) {
    char digits[24] = {0};
    char *first = digits + sizeof digits - 1;
    for (; stack_size > 0; stack_size /= 10) *--first = (char)('0' + stack_size % 10);
    fw__print_raw("framewise: stack overflow in coroutine \"");
    print_name(name);
    fw__print_raw("\", whose stack is ");
    fw__print_raw(first);
    fw__print_raw(" bytes; raise it with fw_with_stack or the stack_size option\n");
}

#endif

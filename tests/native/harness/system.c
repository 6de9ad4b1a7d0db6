// Stands between the library and the system's memory, where the linker can wrap calls.
#include "internal.h"

#include <stdlib.h>

#ifdef WRAP_SYSTEM_MEMORY

#include <errno.h>
#include <stdatomic.h>
#include <sys/mman.h>

static atomic_size_t mapped;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names.
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_mmap(void *at, size_t size, int protection, int flags, int file, off_t offset);
int __real_munmap(void *at, size_t size);

void *__wrap_malloc(size_t size) {
    return should_refuse() ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
    return should_refuse() ? NULL : __real_calloc(count, size);
}

void *__wrap_mmap(void *at, size_t size, int protection, int flags, int file, off_t offset) {
    errno = ENOMEM;
    if (should_refuse()) return MAP_FAILED;
    void *result = __real_mmap(at, size, protection, flags, file, offset);
    if (result != MAP_FAILED) mapped += size;
    return result;
}

int __wrap_munmap(void *at, size_t size) {
    mapped -= size;
    return __real_munmap(at, size);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

void *real_malloc(size_t size) {
    return __real_malloc(size);
}

size_t mapped_bytes(void) {
    return mapped;
}

#else

void *real_malloc(size_t size) {
    return malloc(size);
}

size_t mapped_bytes(void) {
    return 0;
}

#endif

/// Services: the state that this layer keeps for a runner, each made when it is first needed.
#ifndef FRAMEWISE_SERVICE_H
#define FRAMEWISE_SERVICE_H

#include <framewise/core.h>

/// The address of a type is also the key of its extension. Every callback is optional.
typedef struct fw_service_type {
    size_t size;
    void (*init)(void *service);
    void (*before_update)(void *service, double dt);
    void (*release)(void *service);
} fw_service_type;

/// The first member of every service.
typedef struct fw_service {
    const fw_service_type *type;
    fw_runner *runner;
} fw_service;

/// The runner's service of that type, made now if need be. NULL if there is no memory.
void *fw__service_obtain(fw_runner *runner, const fw_service_type *type);

/// Zeroed memory, or NULL.
void *fw__zeroed(fw_allocator allocator, size_t size);

/// Gives back what `fw__zeroed` gave. NULL is ignored.
void fw__give_back(fw_allocator allocator, void *block, size_t size);

#endif

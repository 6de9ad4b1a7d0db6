#include "service.h"

#include "../../base/hints.h"

#include <string.h>

void *fw__zeroed(fw_allocator allocator, size_t size) {
    void *block = allocator.allocate(allocator.user, size);
    return block ? memset(block, 0, size) : NULL;
}

void fw__give_back(fw_allocator allocator, void *block, size_t size) {
    if (block) allocator.deallocate(allocator.user, block, size);
}

static void destroy(void *data) {
    fw_service *service = data;
    if (service->type->release) service->type->release(service);
    fw__give_back(fw_runner_allocator(service->runner), service, service->type->size);
}

static bool attach(fw_service *service) {
    fw_hooks hooks = {.before_update = service->type->before_update};
    uint32_t hooks_id = 0;
    if (hooks.before_update) {
        hooks_id = fw_runner_add_hooks(service->runner, &hooks, service);
        if (!hooks_id) return false;
    }
    if (fw_runner_add_extension(service->runner, service->type, service, destroy)) return true;
    fw_runner_remove_hooks(service->runner, hooks_id);
    return false;
}

static OUT_OF_LINE void *make_service(fw_runner *runner, const fw_service_type *type) {
    fw_service *service = fw__zeroed(fw_runner_allocator(runner), type->size);
    if (!service) return NULL;
    *service = (fw_service){type, runner};
    if (!attach(service)) {
        fw__give_back(fw_runner_allocator(runner), service, type->size);
        return NULL;
    }
    if (type->init) type->init(service);
    return service;
}

void *fw__service_obtain(fw_runner *runner, const fw_service_type *type) {
    fw_service *service = fw_runner_extension(runner, type);
    return service ? service : make_service(runner, type);
}

#include "runner.h"

typedef struct extension {
    struct extension *older;
    const void *key;
    void *data;
    void (*destroy)(void *data);
} extension;

static const extension *find(const fw_runner *runner, const void *key) {
    const extension *found = runner->newest_extension;
    while (found && found->key != key) found = found->older;
    return found;
}

bool fw_runner_add_extension(fw_runner *runner, const void *key, void *data,
                             void (*destroy)(void *data)) {
    extension *added = find(runner, key) ? NULL : pool_take(&runner->pool, sizeof *added);
    if (!added) return false;
    *added = (extension){runner->newest_extension, key, data, destroy};
    runner->newest_extension = added;
    return true;
}

void *fw_runner_extension(const fw_runner *runner, const void *key) {
    const extension *found = find(runner, key);
    return found ? found->data : NULL;
}

void fw__destroy_extensions(fw_runner *runner) {
    while (runner->newest_extension) {
        extension newest = *runner->newest_extension;
        pool_give_back(&runner->pool, runner->newest_extension, sizeof newest);
        runner->newest_extension = newest.older;
        if (newest.destroy) newest.destroy(newest.data);
    }
}

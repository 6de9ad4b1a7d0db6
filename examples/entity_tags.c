/// Tagging coroutines with an entity through the hooks. Whatever a tagged coroutine starts, in any
/// of the four ways, inherits its tag.
#include <framewise/framewise.h>

#include <stdio.h>

enum { MOST_COROUTINES = 64 };

typedef struct entity {
    const char *name;
} entity;

/// A side table, by slot. A slot has one tenant at a time, so its index is all the key that it
/// needs.
typedef struct tag_table {
    const entity *tags[MOST_COROUTINES];
    fw_handle tenants[MOST_COROUTINES];
} tag_table;

static void on_started(void *user, fw_handle handle, fw_handle parent) {
    tag_table *table = user;
    const entity *tag = fw_user(handle);
    // The parent is still in the table: its `finished` never comes before this call.
    if (!tag && parent.id) tag = table->tags[fw_handle_index(parent)];
    table->tags[fw_handle_index(handle)] = tag;
    table->tenants[fw_handle_index(handle)] = handle;
}

static void on_finished(void *user, fw_handle handle, fw_status status) {
    (void)status;
    tag_table *table = user;
    table->tags[fw_handle_index(handle)] = NULL;
}

static int stop_all_of(const tag_table *table, const entity *owner) {
    int stopped = 0;
    for (int index = 0; index < MOST_COROUTINES; index++) {
        if (table->tags[index] == owner) stopped += fw_stop(table->tenants[index]);
    }
    return stopped;
}

static FW_COROUTINE(spark, (const tag_table *, table)) {
    printf("a spark of the %s\n", table->tags[fw_handle_index(fw_self())]->name);
    fw_wait_seconds(10);
}

static FW_COROUTINE(attack, (const tag_table *, table)) {
    fw_start(spark(table));
    fw_start(spark(table));
}

static FW_COROUTINE(brain, (const tag_table *, table)) {
    fw_await(attack(table));
}

int main(void) {
    static tag_table table;
    entity goblin = {"goblin"};
    entity dragon = {"dragon"};
    // An awaited child keeps its slot until its awaiter resumes, so there are more slots than this.
    fw_runner *runner =
        fw_runner_create(&(fw_runner_options){.max_coroutines = MOST_COROUTINES / 2});
    fw_runner_add_hooks(runner, &(fw_hooks){.started = on_started, .finished = on_finished},
                        &table);

    fw_start(fw_with_user(brain(&table), &goblin));
    fw_start(fw_with_user(brain(&table), &dragon));
    for (int frame = 0; frame < 2; frame++) fw_runner_update(runner, 1.0 / 60);

    printf("stopped %d of the goblin's\n", stop_all_of(&table, &goblin));
    printf("%zu still run\n", fw_runner_count(runner));
    fw_runner_destroy(runner);
}

#include "records.h"

#include "../support/arm.h"

// The hash table

/// It begins from the parent's address, so a save cannot be written to make names collide.
static uint32_t hash_of_name(const fw_part *parent, fw_part_name name) {
    uint64_t hash = (uintptr_t)parent;
    for (size_t i = 0; i <= name.size; i++) {
        hash = (hash ^ (i < name.size ? (unsigned char)name.text[i] : 0)) *
               UINT64_C(0x9E3779B97F4A7C15);
        hash ^= hash >> 32;
    }
    return (uint32_t)hash;
}

static fw_part **records_with_hash(const fw_progress *progress, uint32_t hash) {
    return (fw_part **)progress->buckets.items +
           (size_t)((uint64_t)hash * progress->buckets.count >> 32);
}

static void add_to_bucket(fw_part *record) {
    fw_part **bucket = records_with_hash(record->progress, record->hash);
    record->next_in_bucket = *bucket;
    *bucket = record;
}

/// Keeps at least one bucket for each record. Returns false if there is no memory.
static bool reserve_bucket(fw_progress *progress) {
    fw_array old = progress->buckets, grown = {0};
    if (progress->count < old.count) return true;
    if (!array_cover(&grown, sizeof(void *), progress->count, progress->allocator)) return false;
    progress->buckets = grown;
    for (size_t i = 0; i < old.count; i++) {
        for (fw_part *each = ((fw_part **)old.items)[i], *next; each; each = next) {
            next = each->next_in_bucket;
            add_to_bucket(each);
        }
    }
    array_free(&old, sizeof(void *), progress->allocator);
    return true;
}

fw_part *fw__record_find(const fw_part *parent, fw_part_name name) {
    if (list_is_empty(&parent->children)) return NULL;
    fw_part *each = *records_with_hash(parent->progress, hash_of_name(parent, name));
    while (each && (each->parent != parent || each->name_size != name.size ||
                    memcmp(each->name, name.text, name.size) != 0)) {
        each = each->next_in_bucket;
    }
    return each;
}

// Making and freeing records

static fw_part *make_record(fw_progress *progress, fw_part_name name) {
    fw_part *record = allocate_zeroed(progress->allocator, sizeof *record + name.size + 1);
    if (!record) return NULL;
    record->progress = progress;
    list_init(&record->children);
    record->name_size = name.size;
    memcpy(record->name, name.text, name.size);
    progress->count++;
    progress->weight += FW_RECORD_WEIGHT + name.size;
    return record;
}

bool fw__record_replace_bytes(fw_part *record, size_t size) {
    fw_progress *progress = record->progress;
    unsigned char *bytes = size > 0 ? allocate_zeroed(progress->allocator, size) : NULL;
    if (size > 0 && !bytes) return false;
    deallocate(progress->allocator, record->bytes, record->size);
    progress->weight = progress->weight - record->size + size;
    record->bytes = bytes;
    record->size = size;
    return true;
}

static void free_record(fw_part *record) {
    fw_progress *progress = record->progress;
    fw_allocator allocator = progress->allocator;
    fw__record_replace_bytes(record, 0);
    progress->weight -= FW_RECORD_WEIGHT + record->name_size;
    deallocate(allocator, record, sizeof *record + record->name_size + 1);
    if (--progress->count > 0) return;
    array_free(&progress->buckets, sizeof(void *), allocator);
    deallocate(allocator, progress, sizeof *progress);
}

fw_part *fw__record_add(fw_part *parent, fw_part_name name, size_t size) {
    fw_part *record = reserve_bucket(parent->progress) ? make_record(parent->progress, name) : NULL;
    if (!record) return NULL;
    if (!fw__record_replace_bytes(record, size)) {
        free_record(record);
        return NULL;
    }
    record->parent = parent;
    record->depth = (uint8_t)(parent->depth + 1);
    record->hash = hash_of_name(parent, name);
    list_append(&parent->children, &record->sibling);
    add_to_bucket(record);
    return record;
}

void fw__record_drop_children(fw_part *record) {
    for (list_node *node = record->children.next, *next; node != &record->children; node = next) {
        next = node->next;
        fw__record_drop(CONTAINER_OF(node, fw_part, sibling));
    }
}

void fw__record_drop(fw_part *record) {
    fw__record_drop_children(record);
    if (record->parent) {
        fw_part **link = records_with_hash(record->progress, record->hash);
        while (*link != record) link = &(*link)->next_in_bucket;
        *link = record->next_in_bucket;
        list_remove(&record->sibling);
        record->parent = NULL;
    }
    if (record->references == 0) free_record(record);
}

void fw__record_release(fw_part *record) {
    if (--record->references > 0) return;
    if (!record->parent) {
        fw__record_drop(record);
    } else if (fw__record_is_finished(record)) {
        fw__record_drop_children(record);
    }
}

const fw_part *fw__record_next(const fw_part *record) {
    // A coroutine that has outlived a finished part may have put records inside it since.
    const list_node *next =
        fw__record_is_finished(record) ? &record->children : record->children.next;
    for (; next == &record->children; record = record->parent) {
        if (!record->parent) return NULL;
        next = record->sibling.next;
    }
    return CONTAINER_OF(next, fw_part, sibling);
}

// The public calls

fw_progress *fw_progress_create(void) {
    fw_allocator allocator = fw_runner_allocator(fw_runner_active());
    fw_progress *progress = allocate_zeroed(allocator, sizeof *progress);
    if (!progress) return NULL;
    progress->allocator = allocator;
    progress->home = fw_state_home();
    progress->root = make_record(progress, (fw_part_name){"", 0});
    if (!progress->root) {
        deallocate(allocator, progress, sizeof *progress);
        return NULL;
    }
    progress->root->references = 1;
    return progress;
}

void fw_progress_destroy(fw_progress *progress) {
    if (progress) fw__record_release(progress->root);
}

void fw_progress_forget_names(fw_progress *progress, const fw_part_name *path, size_t count) {
    if (!require(progress != NULL, "fw_progress_forget", "the progress is NULL")) return;
    fw_part *record = progress->root;
    for (size_t i = 0; i < count && record; i++) record = fw__record_find(record, path[i]);
    if (record) fw__record_drop(record);
}

void fw_progress_forget(fw_progress *progress, const char *const *path, size_t count) {
    fw_part_name names[FW_PROGRESS_MAX_DEPTH];
    if (count > FW_PROGRESS_MAX_DEPTH) return;
    for (size_t i = 0; i < count; i++) {
        if (!require(path && path[i], __func__, "a name is NULL")) return;
        names[i] = (fw_part_name){path[i], strlen(path[i])};
    }
    fw_progress_forget_names(progress, names, count);
}

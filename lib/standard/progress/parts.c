/// The rules of a part: when it may be entered, what it goes on with, and what its end records.
/// All the memory that a part needs is taken as it is entered, so finished work is never lost.
#include "../../base/text.h"
#include "../support/arm.h"
#include "lineage.h"

#include <framewise/standard/time.h>

// Errors

/// A message has room for this many names, of this many bytes each.
enum { NAMES_IN_PATH = 3, BYTES_IN_NAME = 32 };

static void add_to_message(fw_error *error, const char *text) {
    size_t length = strlen(error->message);
    (void)snprintf(error->message + length, sizeof error->message - length, "%s", text);
}

static void add_name_to_message(fw_error *error, fw_part_name name) {
    char text[BYTES_IN_NAME + 2] = "";
    memcpy(text, name.text, name.size > BYTES_IN_NAME ? BYTES_IN_NAME + 1 : name.size);
    size_t shown = whole_characters(text, BYTES_IN_NAME);
    text[shown] = '\0';
    add_to_message(error, "\"");
    add_to_message(error, text);
    add_to_message(error, shown < name.size ? "...\"" : "\"");
}

/// Writes `part "quest" > "siege" <fault>`. `parent` may be NULL.
static void explain_part(const fw_part *parent, fw_part_name name, const char *fault,
                         fw_error *error) {
    fw_part_name path[NAMES_IN_PATH] = {name};
    size_t count = 1;
    for (; parent && parent->depth > 0 && count < NAMES_IN_PATH; parent = parent->parent) {
        path[count++] = (fw_part_name){parent->name, parent->name_size};
    }
    *error = (fw_error){FW_ERROR_PART, .message = "part "};
    if (parent && parent->depth > 0) add_to_message(error, "... > ");
    while (count-- > 0) {
        add_name_to_message(error, path[count]);
        add_to_message(error, count > 0 ? " > " : " ");
    }
    add_to_message(error, fault);
}

void fw_part_explain(const fw_part *part, const char *fault, fw_error *error) {
    explain_part(part->parent, (fw_part_name){part->name, part->name_size}, fault, error);
}

// Entering

static const char no_memory_for_part[] = "cannot begin: out of memory";

static bool can_give_result(const fw_part *record, const fw_part_plan *plan) {
    if (plan->size == 0 || plan->state == FW_PART_TWEEN) return true;
    if (record->state == FW_PART_TIMED_OUT) return plan->is_timeout;
    return record->size == plan->size &&
           (record->result_kind == plan->result_kind || record->result_kind == FW_UNKNOWN_ ||
            plan->result_kind == FW_UNKNOWN_);
}

/// Why the part cannot run, or NULL. `record` is NULL if it has never been reached.
static const char *fault_of_part(const fw_lineage *around, const fw_part *record,
                                 const fw_part_plan *plan) {
    if (!around && fw__lineage_is_incomplete()) return no_memory_for_part;
    if (!around) return "is outside any progress: attach one to the script that starts it";
    if (plan->fault) return plan->fault;
    if (record && record->is_running) return "is running already: give each its own name";
    if (record && fw__record_is_finished(record)) {
        if (record->reached_in == around->run) {
            return "has finished, and is reached again: number the name, or make it resumable";
        }
        return can_give_result(record, plan) ? NULL : FW_OTHER_RESULT_;
    }
    if (around->record->depth == FW_PROGRESS_MAX_DEPTH) return "is nested more than 64 deep";
    bool fits = (record && record->size >= plan->size) ||
                fw__record_fits(around->record->progress, record ? 0 : plan->name.size, plan->size);
    return fits ? NULL : "does not fit: a progress holds 16 MiB at most";
}

static bool is_in_last_frame(const fw_part *record) {
    return record->is_only_a_wait && record->state == FW_PART_FRAMES && fw_part_has_begun(record) &&
           record->countdown.left <= 1;
}

/// Makes an unfinished record suit the plan, which a patch may have changed. Returns false if there
/// is no memory.
static bool follow_plan(fw_part *record, const fw_part_plan *plan) {
    record->is_only_a_wait = plan->state == FW_PART_TWEEN ||
                             (plan->state != FW_PART_OPEN && !plan->is_timeout && plan->size == 0);
    if (is_in_last_frame(record)) return fw__record_replace_bytes(record, 0);
    bool keeps_time = record->state == plan->state &&
                      (plan->state != FW_PART_TWEEN || record->size == plan->size);
    if (record->size != plan->size && !fw__record_replace_bytes(record, plan->size)) return false;
    if (!keeps_time) record->countdown = (fw_countdown){0};
    record->state = (uint8_t)plan->state;
    record->result_kind = (uint8_t)plan->result_kind;
    return true;
}

fw_part *fw_part_enter(const fw_part_plan *plan, fw_error *error) {
    fw_lineage *own = fw__own_lineage();
    fw_part *record = own ? fw__record_find(own->record, plan->name) : NULL;
    const char *fault = fault_of_part(own, record, plan);
    if (!fault && !record) record = fw__record_add(own->record, plan->name, plan->size);
    if (!fault && (!record || !(fw__record_is_finished(record) || follow_plan(record, plan)))) {
        fault = no_memory_for_part;
    }
    if (fault) {
        explain_part(own ? own->record : NULL, plan->name, fault, error);
        if (fault == no_memory_for_part) error->code = FW_ERROR_NO_MEMORY;
        return NULL;
    }
    record->references++;
    record->reached_in = own->run;
    record->is_running = own->runs_part = true;
    record->is_once = plan->is_once;
    record->on_return = plan->on_return;
    record->user = plan->user;
    fw__begin_run(own, record);
    // A patch has made it resumable since it finished.
    if (fw__record_is_finished(record) && !plan->is_once) fw__record_drop(record);
    return record;
}

void fw_part_leave(fw_part *part) {
    fw__record_release(part);
}

// Running

fw_part_state fw_part_state_of(const fw_part *part) {
    return (fw_part_state)part->state;
}

void *fw_part_bytes(fw_part *part) {
    return part->bytes;
}

bool fw_part_has_begun(const fw_part *part) {
    return part->countdown.has_begun != 0;
}

/// A wait of no length, or of one frame, takes no timer, and only waits for the next update. The
/// part gives it one. So a load keeps its place among the others, and a tween does not write again.
static fw_step begin_last_frame(fw_part *part) {
    part->countdown = (fw_countdown){.age = part->progress->next_age};
    fw_step step = fw_countdown_step_frame();
    fw__record_replace_bytes(part, 0);
    part->state = FW_PART_FRAMES;
    return step;
}

fw_step fw_part_arm(fw_part *part, fw_step (*arm)(void *user), void *user) {
    fw_countdown *countdown = &part->countdown;
    double *next_age = &part->progress->next_age;
    if (!fw_part_has_begun(part)) countdown->age = *next_age;
    if (!fw_countdown_offer(countdown)) return out_of_memory("a part");
    fw_step step = is_in_last_frame(part) ? fw_countdown_step_frame() : arm(user);
    bool waits = step == FW_STEP_YIELD || step == FW_STEP_WAITING;
    if (waits && !countdown->timer_ && part->is_only_a_wait && fw_is_running(fw_self())) {
        step = begin_last_frame(part);
    }
    fw_countdown_offer(NULL);
    if (*next_age <= countdown->age) *next_age = countdown->age + 1;
    return step;
}

void fw_part_finish(fw_part *part, fw_part_state how) {
    if (fw__record_is_finished(part)) return;
    if (part->state == FW_PART_TWEEN || how == FW_PART_TIMED_OUT) fw__record_replace_bytes(part, 0);
    part->state = (uint8_t)how;
    (part->is_once ? fw__record_drop_children : fw__record_drop)(part);
}

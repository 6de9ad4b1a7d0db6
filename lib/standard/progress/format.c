/// A progress as bytes. Every number is little-endian, and an f64 is an IEEE 754 double.
///
///     save    = "FWSV", u32 version, u32 size of the whole save, record..., u32 CRC-32 of the rest
///     record  = u8 depth, u8 state, bytes name, and then by its state:
///         0 open        nothing
///         1 seconds     f64 left, f64 age
///         2 frames      the same
///         3 tween       the same, f64 from, f64 length, u8 has lost its target, bytes start
///         4 finished    u8 kind of result, bytes result
///         5 timed out   nothing
///     bytes   = u32 size, and that many bytes
///
/// A record's parent is the latest record before it that is one less deep. The outermost have depth
/// 1. So neither writing nor reading recurses. Any change to this layout needs a new version, and a
/// new fixture beside tests/native/standard/progress_v1.h.
#include "../support/arm.h"
#include "records.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#define SAVE_MAGIC "FWSV"

enum { SAVE_VERSION = 1, SAVE_HEADER_SIZE = 12, SAVE_CHECKSUM_SIZE = 4 };

/// The CRC-32 of zip and PNG.
static uint32_t checksum_of(const unsigned char *bytes, size_t size) {
    uint32_t table[16], sum = UINT32_MAX;
    for (uint32_t i = 0; i < 16; i++) {
        table[i] = i;
        for (int bit = 0; bit < 4; bit++) table[i] = table[i] >> 1 ^ (table[i] & 1) * 0xEDB88320U;
    }
    for (size_t i = 0; i < size; i++) {
        sum ^= bytes[i];
        sum = sum >> 4 ^ table[sum & 15];
        sum = sum >> 4 ^ table[sum & 15];
    }
    return ~sum;
}

static bool holds_time(int state) {
    return state >= FW_PART_SECONDS && state <= FW_PART_TWEEN;
}

// Writing

typedef struct save_writer {
    unsigned char *bytes; ///< NULL if it only measures.
    size_t size;
} save_writer;

static void save_number(save_writer *to, uint64_t number, int size) {
    for (int i = 0; to->bytes && i < size; i++) {
        to->bytes[to->size + (size_t)i] = (unsigned char)(number >> 8 * i);
    }
    to->size += (size_t)size;
}

static void save_double(save_writer *to, double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    save_number(to, bits, 8);
}

static void save_raw(save_writer *to, const void *bytes, size_t size) {
    if (to->bytes && size > 0) memcpy(to->bytes + to->size, bytes, size);
    to->size += size;
}

static void save_bytes(save_writer *to, const void *bytes, size_t size) {
    save_number(to, size, 4);
    save_raw(to, bytes, size);
}

static void save_record(save_writer *to, const fw_part *record) {
    const fw_countdown *countdown = &record->countdown;
    // A wait that took no timer, such as one of no frames, has no time to go on with.
    uint8_t state =
        holds_time(record->state) && countdown->has_begun == 0 ? FW_PART_OPEN : record->state;
    save_number(to, record->depth, 1);
    save_number(to, state, 1);
    save_bytes(to, record->name, record->name_size);
    if (holds_time(state)) {
        save_double(to, fw_countdown_left(countdown));
        save_double(to, countdown->age);
    }
    if (state == FW_PART_TWEEN) {
        save_double(to, countdown->from);
        save_double(to, countdown->length);
        save_number(to, countdown->has_lost_target, 1);
        save_bytes(to, record->bytes, record->size);
    } else if (state == FW_PART_FINISHED) {
        save_number(to, record->result_kind, 1);
        save_bytes(to, record->bytes, record->size);
    }
}

static void save_records(save_writer *to, const fw_progress *progress) {
    for (const fw_part *each = progress->root; (each = fw__record_next(each));) {
        save_record(to, each);
    }
}

size_t fw_progress_save(const fw_progress *progress, void *buffer, size_t capacity) {
    if (!require(progress != NULL, __func__, "the progress is NULL")) return 0;
    save_writer whole = {NULL, SAVE_HEADER_SIZE + SAVE_CHECKSUM_SIZE}, to = {buffer, 0};
    save_records(&whole, progress);
    if (!buffer || capacity < whole.size) return whole.size;
    save_raw(&to, SAVE_MAGIC, 4);
    save_number(&to, SAVE_VERSION, 4);
    save_number(&to, whole.size, 4);
    save_records(&to, progress);
    save_number(&to, checksum_of(to.bytes, to.size), SAVE_CHECKSUM_SIZE);
    return to.size;
}

// Reading

typedef struct save_reader {
    const unsigned char *bytes;
    size_t at, end;
    bool ran_out; ///< Something was to be read past the end, and was given as empty or as 0.
    fw_error *error;
} save_reader;

FW_PRINTF_(2) static bool refuse_save(const save_reader *from, const char *format, ...) {
    *from->error = (fw_error){.code = FW_ERROR_SAVE};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(from->error->message, sizeof from->error->message, format, arguments);
    va_end(arguments);
    return false;
}

static bool lack_memory_to_load(const save_reader *from) {
    *from->error = (fw_error){FW_ERROR_NO_MEMORY, .message = "out of memory for loading a save"};
    return false;
}

static fw_part_name load_raw(save_reader *from, size_t size) {
    from->ran_out |= size > from->end - from->at;
    if (from->ran_out) return (fw_part_name){"", 0};
    from->at += size;
    return (fw_part_name){(const char *)from->bytes + from->at - size, size};
}

static uint64_t load_number(save_reader *from, size_t size) {
    fw_part_name raw = load_raw(from, size);
    uint64_t number = 0;
    for (size_t i = raw.size; i-- > 0;) number = number << 8 | (unsigned char)raw.text[i];
    return number;
}

static double load_double(save_reader *from) {
    uint64_t bits = load_number(from, 8);
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static fw_part_name load_bytes(save_reader *from) {
    return load_raw(from, (size_t)load_number(from, 4));
}

/// Checks all that is around the records, and leaves the reader on them alone.
static bool load_envelope(save_reader *from) {
    size_t size = from->end;
    if (size == 0) return refuse_save(from, "the save is empty");
    if (memcmp(from->bytes, SAVE_MAGIC, size < 4 ? size : 4) != 0) {
        return refuse_save(from, "this is not a save: it does not begin with \"" SAVE_MAGIC "\"");
    }
    load_raw(from, 4);
    unsigned long version = (unsigned long)load_number(from, 4);
    if (version > SAVE_VERSION) {
        return refuse_save(from, "the save is newer than this program: its version is %lu, not %d",
                           version, SAVE_VERSION);
    }
    size_t stated = (size_t)load_number(from, 4);
    if (from->ran_out) return refuse_save(from, "the save is cut short: it has %zu bytes", size);
    if (version == 0 || stated < SAVE_HEADER_SIZE + SAVE_CHECKSUM_SIZE) {
        return refuse_save(from, "the save is damaged: its header is wrong");
    }
    if (stated > FW_PROGRESS_MAX_SIZE) {
        return refuse_save(from, "the save is too large: it states %zu bytes, and the limit is %zu",
                           stated, FW_PROGRESS_MAX_SIZE);
    }
    if (size != stated) {
        return refuse_save(from, "the save is %s: it has %zu bytes, and should have %zu",
                           size < stated ? "cut short" : "damaged", size, stated);
    }
    from->end -= SAVE_CHECKSUM_SIZE;
    save_reader tail = {from->bytes, from->end, size, false, NULL};
    return load_number(&tail, SAVE_CHECKSUM_SIZE) == checksum_of(from->bytes, from->end) ||
           refuse_save(from, "the save is damaged: its checksum is wrong");
}

/// A record as the save has it.
typedef struct saved_record {
    uint8_t depth, state, result_kind, has_lost_target;
    fw_part_name name, bytes;
    fw_countdown countdown;
} saved_record;

static saved_record load_fields(save_reader *from) {
    saved_record saved = {.bytes = {"", 0}};
    saved.depth = (uint8_t)load_number(from, 1);
    saved.state = (uint8_t)load_number(from, 1);
    saved.name = load_bytes(from);
    if (holds_time(saved.state)) {
        saved.countdown.has_begun = 1;
        saved.countdown.left = load_double(from);
        saved.countdown.age = load_double(from);
    }
    if (saved.state == FW_PART_TWEEN) {
        saved.countdown.from = load_double(from);
        saved.countdown.length = load_double(from);
        saved.has_lost_target = (uint8_t)load_number(from, 1);
        saved.countdown.has_lost_target = saved.has_lost_target;
        saved.bytes = load_bytes(from);
    } else if (saved.state == FW_PART_FINISHED) {
        saved.result_kind = (uint8_t)load_number(from, 1);
        saved.bytes = load_bytes(from);
    }
    return saved;
}

static bool has_sound_time(const saved_record *saved) {
    // Ages go on counting up by ones, and must stay exact as doubles.
    const double largest_age = 0x1p52;
    const fw_countdown *time = &saved->countdown;
    return !signbit(time->left) && isfinite(time->left) && time->age >= 0 &&
           time->age <= largest_age && time->age == floor(time->age) &&
           (saved->state != FW_PART_TWEEN || time->length > 0);
}

/// What is wrong with a record, or NULL. `parent` is the nearest one above it.
static const char *fault_of_record(const saved_record *saved, const fw_part *parent) {
    if (saved->depth > FW_PROGRESS_MAX_DEPTH) return "is nested too deep";
    if (saved->depth != parent->depth + 1) return "has no parent";
    if (fw__record_is_finished(parent)) return "is inside a finished part";
    if (saved->state > FW_PART_TIMED_OUT || saved->result_kind > FW_COMPOUND_ ||
        saved->has_lost_target > 1) {
        return "is of no known kind";
    }
    if (!has_sound_time(saved)) return "has an impossible time";
    if (fw__record_find(parent, saved->name)) return "repeats a name";
    bool fits = fw__record_fits(parent->progress, saved->name.size, saved->bytes.size);
    return fits ? NULL : "is more than a progress can hold";
}

/// Adds the next record, and makes it the `*latest`.
static bool load_record(save_reader *from, fw_part **latest) {
    size_t start = from->at;
    saved_record saved = load_fields(from);
    fw_part *parent = *latest;
    while (parent->parent && parent->depth >= saved.depth) parent = parent->parent;
    const char *fault = from->ran_out ? "runs past the end" : fault_of_record(&saved, parent);
    if (fault) {
        return refuse_save(from, "the save is damaged: the part at byte %zu %s", start, fault);
    }
    fw_part *record = *latest = fw__record_add(parent, saved.name, saved.bytes.size);
    if (!record) return lack_memory_to_load(from);
    record->state = saved.state;
    record->result_kind = saved.result_kind;
    record->countdown = saved.countdown;
    if (record->size > 0) memcpy(record->bytes, saved.bytes.text, record->size);
    if (holds_time(saved.state) && record->progress->next_age <= saved.countdown.age) {
        record->progress->next_age = saved.countdown.age + 1;
    }
    return true;
}

fw_progress *fw_progress_load(const void *save, size_t size, fw_error *error) {
    fw_error unwanted;
    save_reader from = {save, 0, save ? size : 0, false, error ? error : &unwanted};
    if (!load_envelope(&from)) return NULL;
    fw_progress *progress = fw_progress_create();
    if (!progress) {
        lack_memory_to_load(&from);
        return NULL;
    }
    for (fw_part *latest = progress->root; from.at < from.end;) {
        if (load_record(&from, &latest)) continue;
        fw_progress_destroy(progress);
        return NULL;
    }
    return progress;
}

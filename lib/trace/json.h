/// Writes trace events as JSON through a fixed buffer. The locale has no say in the numbers.
/// Texts are cut, so an event always fits in the buffer, and one that passes the limit on the whole
/// can be taken back. Only an array may be longer, and its writer asks for room first.
#ifndef FRAMEWISE_TRACE_JSON_H
#define FRAMEWISE_TRACE_JSON_H

#include <framewise/detail/core.h>

typedef struct fw_json {
    bool (*write)(void *user, const char *text, size_t size);
    void *user;
    uint64_t written; ///< Bytes that have left the buffer.
    uint64_t limit;   ///< No event ends past this many bytes.
    bool full;        ///< An event did not fit. None is written after that.
    bool failed;      ///< A write was refused. Nothing is written after that.
    bool first;       ///< The next member is the first of its object or array.
    size_t used;
    size_t event_start; ///< Where in the buffer the open event begins.
    char buffer[16 * 1024];
} fw_json;

static inline uint64_t fw__json_length(const fw_json *json) {
    return json->written + json->used;
}

/// Whether an event with an array of `bytes` fits under the limit. If not, the text is full.
bool fw__json_make_room(fw_json *json, uint64_t bytes);

/// How many bytes a member of an array takes.
unsigned fw__json_count_size(uint64_t value);

void fw__json_flush(fw_json *json);
void fw__json_raw(fw_json *json, const char *text);

/// Opens an event, `seconds` into the recording. Its arguments follow. Unless `track` is 0, the
/// event is on that track, which Perfetto shows under the process.
void fw__json_event(fw_json *json, const char *phase, const char *category, const char *name,
                    double seconds, uint64_t track);
/// Opens an event that has a length.
void fw__json_span(fw_json *json, const char *category, const char *name, double began,
                   double ended);
void fw__json_end_event(fw_json *json);

/// Opens an array, whose members take a NULL key. The caller closes it with a raw "]".
void fw__json_array(fw_json *json, const char *key);

void fw__json_count(fw_json *json, const char *key, uint64_t value);
/// To three places. What is negative or not a number is written as zero.
void fw__json_decimal(fw_json *json, const char *key, double value);
/// In microseconds, the unit of the format.
void fw__json_time(fw_json *json, const char *key, double seconds);
/// Bytes that are not UTF-8 become U+FFFD. Past 128 bytes the text ends in an ellipsis.
void fw__json_string(fw_json *json, const char *key, const char *text);
/// Likewise, past 768 bytes. An event may have one of these.
void fw__json_long_string(fw_json *json, const char *key, const char *text);

/// These two write nothing for zero and for false.
void fw__json_id(fw_json *json, const char *key, uint64_t id);
void fw__json_flag(fw_json *json, const char *key, bool value);

#endif

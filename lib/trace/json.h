/// Writes trace events as JSON through a fixed buffer. The locale has no say in the numbers.
#ifndef FRAMEWISE_TRACE_JSON_H
#define FRAMEWISE_TRACE_JSON_H

#include <framewise/core.h>

typedef struct fw_json {
    bool (*write)(void *user, const char *text, size_t size);
    void *user;
    uint64_t written; ///< Bytes that have left the buffer.
    bool failed;      ///< A write was refused. Nothing is written after that.
    bool first;       ///< The next member is the first of its object or array.
    size_t used;
    char buffer[16 * 1024];
} fw_json;

void fw__json_flush(fw_json *json);
void fw__json_raw(fw_json *json, const char *text);

/// Opens an event, `seconds` into the recording. Its own members may follow, then its arguments.
void fw__json_event(fw_json *json, const char *phase, const char *category, const char *name,
                    double seconds);
void fw__json_arguments(fw_json *json);
void fw__json_end_event(fw_json *json);

/// Opens an array, whose members take a NULL key. The caller closes it with a raw "]".
void fw__json_array(fw_json *json, const char *key);

void fw__json_count(fw_json *json, const char *key, uint64_t value);
/// To three places. What is negative or not a number is written as zero.
void fw__json_decimal(fw_json *json, const char *key, double value);
/// In microseconds, the unit of the format.
void fw__json_time(fw_json *json, const char *key, double seconds);
/// Bytes that are not UTF-8 become U+FFFD.
void fw__json_string(fw_json *json, const char *key, const char *text);

/// These two write nothing for zero and for false.
void fw__json_id(fw_json *json, const char *key, uint64_t id);
void fw__json_flag(fw_json *json, const char *key, bool value);

#endif

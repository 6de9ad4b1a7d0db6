#include "json.h"

enum {
    STRING_BYTES = 128,
    LONG_STRING_BYTES = 768,
    /// An event's keys and numbers take less than this.
    EVENT_FRAME_BYTES = 400,
    /// Three texts and a long one, with every byte escaped as six.
    MAX_EVENT_BYTES = EVENT_FRAME_BYTES + 6 * (3 * STRING_BYTES + LONG_STRING_BYTES),
};

bool fw__json_make_room(fw_json *json, uint64_t bytes) {
    if (fw__json_length(json) + EVENT_FRAME_BYTES + bytes > json->limit) json->full = true;
    return !json->full;
}

unsigned fw__json_count_size(uint64_t value) {
    unsigned size = 2; // With its comma.
    for (; value >= 10; value /= 10) size++;
    return size;
}

void fw__json_flush(fw_json *json) {
    if (json->used && !json->failed) {
        json->failed = !json->write(json->user, json->buffer, json->used);
    }
    json->written += json->used;
    json->used = 0;
}

static void put(fw_json *json, char byte) {
    if (json->used == sizeof json->buffer) fw__json_flush(json);
    json->buffer[json->used++] = byte;
}

void fw__json_raw(fw_json *json, const char *text) {
    while (*text) put(json, *text++);
}

static inline void put_digits(fw_json *json, uint64_t value, unsigned base, int at_least) {
    char digits[20];
    int count = 0;
    for (; value || count < at_least; value /= base) {
        digits[count++] = "0123456789abcdef"[value % base];
    }
    while (count) put(json, digits[--count]);
}

static void begin_member(fw_json *json, const char *key) {
    if (!json->first) put(json, ',');
    json->first = false;
    if (!key) return;
    put(json, '"');
    fw__json_raw(json, key);
    fw__json_raw(json, "\":");
}

static void begin_head(fw_json *json, const char *phase, const char *category, const char *name,
                       double seconds) {
    if (sizeof json->buffer - json->used < MAX_EVENT_BYTES) fw__json_flush(json);
    json->event_start = json->used;
    fw__json_raw(json, ",\n{\"pid\":1,\"tid\":1");
    json->first = false;
    fw__json_string(json, "ph", phase);
    fw__json_string(json, "cat", category);
    fw__json_string(json, "name", name);
    fw__json_time(json, "ts", seconds);
}

static void begin_object(fw_json *json, const char *key) {
    begin_member(json, key);
    put(json, '{');
    json->first = true;
}

void fw__json_event(fw_json *json, const char *phase, const char *category, const char *name,
                    double seconds, uint64_t track) {
    begin_head(json, phase, category, name, seconds);
    if (track) {
        begin_object(json, "id2");
        fw__json_id(json, "local", track);
        put(json, '}');
    }
    begin_object(json, "args");
}

void fw__json_span(fw_json *json, const char *category, const char *name, double began,
                   double ended) {
    begin_head(json, "X", category, name, began);
    fw__json_time(json, "dur", ended - began);
    begin_object(json, "args");
}

void fw__json_end_event(fw_json *json) {
    fw__json_raw(json, "}}");
    if (fw__json_length(json) > json->limit) json->full = true;
    if (json->full) json->used = json->event_start;
}

void fw__json_array(fw_json *json, const char *key) {
    begin_member(json, key);
    put(json, '[');
    json->first = true;
}

void fw__json_count(fw_json *json, const char *key, uint64_t value) {
    begin_member(json, key);
    put_digits(json, value, 10, 1);
}

void fw__json_decimal(fw_json *json, const char *key, double value) {
    const double largest = 1e15;
    if (value > largest) value = largest;
    uint64_t thousandths = value > 0 ? ((uint64_t)(value * 2000) + 1) / 2 : 0;
    fw__json_count(json, key, thousandths / 1000);
    if (thousandths % 1000 == 0) return;
    put(json, '.');
    put_digits(json, thousandths % 1000, 10, 3);
}

void fw__json_time(fw_json *json, const char *key, double seconds) {
    fw__json_decimal(json, key, seconds * 1e6);
}

/// The length of the well-formed UTF-8 sequence at `text`, or 0 if there is none.
static int sequence_length(const unsigned char *text) {
    unsigned lead = text[0];
    if (lead < 0x80) return 1;
    if (lead < 0xC2 || lead > 0xF4) return 0;
    // These bounds rule out overlong forms, surrogates, and what lies past U+10FFFF.
    unsigned lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    unsigned highest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    if (text[1] < lowest || text[1] > highest) return 0;
    int length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    for (int i = 2; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80) return 0;
    }
    return length;
}

static void put_string(fw_json *json, const char *key, const char *text, int most) {
    begin_member(json, key);
    put(json, '"');
    while (*text) {
        unsigned char byte = (unsigned char)*text;
        int length = sequence_length((const unsigned char *)text);
        most -= length ? length : 1;
        if (most < 0) {
            fw__json_raw(json, "\\u2026");
            break;
        }
        if (length == 0 || byte < ' ') {
            fw__json_raw(json, "\\u");
            put_digits(json, length ? byte : 0xFFFD, 16, 4);
            text++;
            continue;
        }
        if (byte == '"' || byte == '\\') put(json, '\\');
        while (length--) put(json, *text++);
    }
    put(json, '"');
}

void fw__json_string(fw_json *json, const char *key, const char *text) {
    put_string(json, key, text, STRING_BYTES);
}

void fw__json_long_string(fw_json *json, const char *key, const char *text) {
    put_string(json, key, text, LONG_STRING_BYTES);
}

void fw__json_id(fw_json *json, const char *key, uint64_t id) {
    if (!id) return;
    begin_member(json, key);
    fw__json_raw(json, "\"0x");
    put_digits(json, id, 16, 1);
    put(json, '"');
}

void fw__json_flag(fw_json *json, const char *key, bool value) {
    if (!value) return;
    begin_member(json, key);
    fw__json_raw(json, "true");
}

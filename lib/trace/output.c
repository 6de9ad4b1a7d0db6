/// The text around the records: its header, the mark of the size limit and its footer. Each record
/// is handed over as it ends, so a program that dies leaves all of the text but that footer.
#include "shared.h"

static const char header[] =
    "{\"otherData\":{\"format\":\"framewise\",\"version\":2},\"traceEvents\":[\n"
    "{\"pid\":1,\"tid\":1,\"ph\":\"M\",\"name\":\"process_name\",\"args\":{\"name\":\"Framewise\"}"
    "}";

/// Kept back from `max_bytes`, for the mark of that limit and for the footer.
enum { CLOSING_BYTES = 256 };

void fw__trace_write_header(fw_trace *trace) {
    uint64_t most = trace->options.max_bytes;
    trace->json.limit = most > CLOSING_BYTES ? most - CLOSING_BYTES : 0;
    fw__json_raw(&trace->json, header);
}

/// Lets the mark or the footer be written past the limit on events.
static void begin_closing_event(fw_trace *trace, const char *category, const char *name) {
    trace->json.limit = UINT64_MAX;
    trace->json.full = false;
    fw__json_event(&trace->json, "i", category, name, trace->now);
    fw__json_arguments(&trace->json);
}

static void end_closing_event(fw_trace *trace) {
    fw__json_end_event(&trace->json);
    trace->json.full = true;
}

void fw__trace_settle(fw_trace *trace) {
    // Without the mark, a full recording whose program dies later would seem to end at the crash.
    if (trace->json.full && !trace->limit_marked) {
        trace->limit_marked = true;
        begin_closing_event(trace, "limit", "max_bytes reached");
        end_closing_event(trace);
    }
    if (trace->flushing) fw__json_flush(&trace->json);
    if (trace->runner && !fw__trace_recording(trace)) {
        fw_runner_remove_hooks(trace->runner, trace->warning_hooks);
    }
}

void fw__trace_write_footer(fw_trace *trace) {
    fw_json *json = &trace->json;
    if (trace->dropped_frames) {
        begin_closing_event(trace, "dropped", "later frames dropped");
        fw__json_count(json, "after", trace->dropped_frames);
        end_closing_event(trace);
    }
    fw__json_raw(json, "\n]}\n");
    fw__json_flush(json);
}

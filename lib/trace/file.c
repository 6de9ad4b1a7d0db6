/// A trace that goes to a file. It stands apart so that a build with no files can leave stdio out.
#include "shared.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

typedef struct trace_file {
    FILE *stream;
    fw_allocator allocator;
    int failure; ///< The errno of the first write that failed.
    char path[160];
} trace_file;

static void describe_failure(fw_error *error, const char *path, int code) {
    if (!error) return;
    *error = (fw_error){.code = code == ENOMEM ? FW_ERROR_NO_MEMORY : code};
    (void)snprintf(error->message, sizeof error->message, "cannot write the trace to %.159s: %s",
                   path, strerror(code));
}

static void note_file_failure(trace_file *file) {
    if (!file->failure) file->failure = errno ? errno : EIO;
}

static bool write_text(void *user, const char *text, size_t size) {
    trace_file *file = user;
    if (fwrite(text, 1, size, file->stream) != size || fflush(file->stream))
        note_file_failure(file);
    return !file->failure;
}

static void close_file(void *user, fw_error *error) {
    trace_file *file = user;
    if (file->stream && fclose(file->stream)) note_file_failure(file);
    if (file->failure) describe_failure(error, file->path, file->failure);
    deallocate(file->allocator, file, sizeof *file);
}

fw_trace *fw_trace_open(fw_runner *runner, const char *path, const fw_trace_options *options,
                        fw_error *error) {
    if (!runner || !path) {
        fw_misuse("fw_trace_open", "the %s is NULL", runner ? "path" : "runner");
        describe_failure(error, path ? path : "NULL", EINVAL);
        return NULL;
    }
    fw_allocator allocator = fw_runner_host_allocator(runner);
    trace_file *file = allocate(allocator, sizeof *file);
    if (!file) {
        describe_failure(error, path, ENOMEM);
        return NULL;
    }
    *file = (trace_file){.allocator = allocator};
    (void)snprintf(file->path, sizeof file->path, "%s", path);
    file->stream = fopen(path, "wb");
    if (!file->stream) note_file_failure(file);

    fw_trace *trace = file->stream ? fw_trace_stream(runner, write_text, file, options) : NULL;
    if (trace) {
        trace->close_output = close_file;
    } else {
        if (!file->failure) file->failure = ENOMEM;
        close_file(file, error);
    }
    return trace;
}

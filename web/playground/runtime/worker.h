/// What the runtime asks of the worker that it runs in. worker.js forwards each of these calls.
#ifndef PLAYGROUND_WORKER_H
#define PLAYGROUND_WORKER_H

#include <framewise/core.h>

/// The program writes its line here before it does anything that could go wrong.
extern volatile int playground_line;

/// The program has made a runner, for the inspector to attach to.
void worker_inspect(fw_runner *runner);

/// Ends the program, saying "<what> in <coroutine or main>: <detail>", at the line that it has
/// reached. `detail` may be NULL.
_Noreturn void worker_fail(const char *what, const char *detail);

/// A coroutine has failed, and nobody received that. `line` is zero if it is not known.
void worker_unhandled(const char *chain, int code, const char *message, int line);

/// The start that the program is making cannot be served.
void worker_start_failed(const char *message);

/// The runner has warned of something. `line` is zero if it is not known.
void worker_warn(const char *message, int line);

/// Called now and then while the program computes, so that an endless loop can be named.
/// Returns after how many steps to call it again.
int worker_check_busy(void);

/// While the worker watches loops: one is being entered, or is going round again.
void worker_enter_loop(int id);
void worker_turn_loop(int id, int line);

/// One more coroutine waits. `line` is zero if it is not known.
void worker_visit_wait(int line, uint32_t resumes, const char *name, const char *wait);

/// What the input functions of stage.h give.
float worker_pointer_x(void);
float worker_pointer_y(void);
bool worker_pointer_down(void);
bool worker_key_down(const char *code);

/// Draws one shape. `kind` counts as `shape_kind` does.
void worker_draw(int kind, float x, float y, float width, float height, float size, float alpha,
                 uint32_t color, const char *text);

#endif

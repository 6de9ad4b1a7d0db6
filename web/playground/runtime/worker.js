// An Emscripten library: the functions of worker.h. Their bodies are in src/run/c-worker.ts.
addToLibrary({
  worker_inspect: (runner) => Module.worker.inspect(runner),
  worker_fail: (what, detail) => Module.worker.fail(what, detail),
  worker_unhandled: (...fields) => Module.worker.unhandled(...fields),
  worker_start_failed: (message) => Module.worker.startFailed(message),
  worker_enter_loop: (id) => Module.worker.enterLoop(id),
  worker_turn_loop: (id, line) => Module.worker.turnLoop(id, line),
  worker_warn: (message, line) => Module.worker.warn(message, line),
  // While a stack is being unwound or rewound, a call back into the runtime would join in.
  worker_check_busy: () =>
    Asyncify.state === Asyncify.State.Normal ? Module.worker.checkBusy() : 1,
  worker_visit_wait: (...fields) => Module.worker.visitWait(...fields),
  worker_draw: (...fields) => Module.worker.draw(...fields),
  worker_pointer_x: () => Module.worker.pointer.x,
  worker_pointer_y: () => Module.worker.pointer.y,
  worker_pointer_down: () => Module.worker.pointer.down,
  worker_key_down: (code) => Module.worker.keyDown(code),
});

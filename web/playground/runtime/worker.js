// An Emscripten library: the functions of worker.h and the input functions of stage.h.
// Their bodies are in src/run/c-worker.ts.
addToLibrary({
  worker_inspect: (runner) => Module.worker.inspect(runner),
  worker_fail: (what, detail) => Module.worker.fail(what, detail),
  worker_unhandled: (...fields) => Module.worker.unhandled(...fields),
  worker_warn: (message, line) => Module.worker.warn(message, line),
  worker_check_busy: () => Module.worker.checkBusy(),
  worker_visit_wait: (...fields) => Module.worker.visitWait(...fields),
  worker_draw: (...fields) => Module.worker.draw(...fields),
  stage_pointer_x: () => Module.worker.pointer.x,
  stage_pointer_y: () => Module.worker.pointer.y,
  stage_pointer_down: () => Module.worker.pointer.down,
  stage_key_down: (code) => Module.worker.keyDown(code),
});

// An Emscripten library that takes the functions of host.h from the settings that createRunner
// gives to a module's factory.
for (const name of [
  "resume",
  "test",
  "cleanup",
  "destroy",
  "call",
  "initial_suspend",
  "failure",
  "get",
  "final_suspend",
  "started",
  "finished",
  "unhandled",
  "warning",
  "misuse",
  "report",
  "now",
]) {
  addToLibrary({ [`fwjs_on_${name}`]: `=Module["framewiseHost"]["fwjs_on_${name}"]` });
}

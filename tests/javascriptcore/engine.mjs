// Where JavaScriptCore differs from V8. Its frames have names such as "module code", and it may lack
// Symbol.dispose, so that `using` is compiled to look for another symbol.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createRunner } from "framewise";
import { forever, scenario } from "../wasm/api/support.mjs";

const debugged = await createRunner({ debug: true });
const [atTopLevel, stackThere] = [debugged.start(forever), new Error().stack];

function requireStartAt(handle, stack) {
  const [, file, line] = /@(.*):(\d+):\d+/.exec(stack);
  assert.deepEqual(debugged.snapshot().slots[handle.index].startedAt, { file, line: +line });
}

test("a start at the top level of a module has its line", () => {
  assert.match(stackThere, /^module code@/);
  requireStartAt(atTopLevel, stackThere);
});

test("a start in a function whose name has a space has its line", () => {
  const menu = { "new game": () => [debugged.start(forever), new Error().stack] };
  requireStartAt(...menu["new game"]());
});

scenario("`using` ends a runner, a scope and a permit", async ({ runner, run }) => {
  const handles = [];
  {
    using other = await createRunner();
    using scope = runner.createScope();
    handles.push(other.start(forever), scope.start(forever));
    assert.ok(!("undefined" in other) && !("undefined" in scope));
  }
  assert.ok(handles.every((handle) => !handle.isRunning));

  const door = runner.createSemaphore(1);
  const isFreeAfterwards = await run(function* () {
    {
      using _permit = yield door.hold();
      assert.equal(door.tryAcquire(), false);
    }
    return door.tryAcquire();
  });
  assert.equal(isFreeAfterwards, true);
});

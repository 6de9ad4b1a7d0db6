// What the default `onError` and `onWarning` print cannot command a terminal.
import assert from "node:assert/strict";
import { test } from "node:test";
import { format } from "node:util";
import { createRunner, named, spawn } from "framewise";
import { failAfter, forever } from "./support.mjs";

const CLEAR = "\x1b[2J";

/** Runs a task, and gives the arguments of each call of the console. */
async function printedBy(t, task, options) {
  const calls = [];
  for (const method of ["error", "warn"])
    t.mock.method(console, method, (...args) => calls.push(args));
  const runner = await createRunner(options);
  runner.start(task);
  runner.update(0);
  runner.dispose();
  return calls;
}

const throwing = (error) => [failAfter(0, error)];

const CASES = {
  "a name": () => [named(failAfter(0, new Error("boom")), CLEAR)],
  "a message": () => throwing(new Error(CLEAR)),
  "a thrown string": () => throwing(CLEAR),
  "a cause": () => throwing(new Error("boom", { cause: new Error(CLEAR) })),
  "an aggregate's error": () => throwing(new AggregateError([new Error(CLEAR)])),
  "what onError throws": () => [
    failAfter(0, new Error("boom")),
    {
      onError() {
        throw new Error(CLEAR);
      },
    },
  ],
  "a warning": () => [spawn(named(forever(), CLEAR))],
};

for (const [where, create] of Object.entries(CASES)) {
  test(`a control character in ${where} is printed escaped`, async (t) => {
    const text = (await printedBy(t, ...create())).map((args) => format(...args)).join("\n");
    assert.ok(text.includes("\\x1b[2J"), JSON.stringify(text));
    assert.doesNotMatch(text.replaceAll("\n", ""), /\p{Cc}/u);
  });
}

test("an ordinary error is printed as itself, whatever its coroutine is called", async (t) => {
  const error = new Error("two\n\tlines");
  const [args] = await printedBy(t, named(failAfter(0, error), "100%s"));
  assert.equal(args[1], error);
  assert.match(format(...args), /100%s.*Error: two\n\tlines/);
});

test("onError and onWarning are given the text as it is", async (t) => {
  const texts = [];
  await printedBy(t, failAfter(0, CLEAR), { onError: (error) => texts.push(error) });
  await printedBy(t, spawn(named(forever(), CLEAR)), { onWarning: (text) => texts.push(text) });
  assert.deepEqual(
    texts.map((text) => text.includes(CLEAR)),
    [true, true],
  );
});

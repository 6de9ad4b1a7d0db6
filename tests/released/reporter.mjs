// A node:test reporter that writes one JSON array of outcomes, each named after its suites too. It
// writes nothing unless the file runs to its end.
import { inspect } from "node:util";

const STRAY_ERROR = /uncaughtException|unhandledRejection/;

export default async function* report(events) {
  const outcomes = [];
  const names = [];
  let ended = false;
  for await (const { type, data } of events) {
    if (type === "test:start") names.splice(data.nesting, names.length, data.name);
    if (type === "test:plan" && data.nesting === 0) ended = true;
    // This is the only sign of an exception outside any test, after which no more are declared.
    if (type === "test:diagnostic" && data.nesting === 0 && STRAY_ERROR.test(data.message)) {
      console.error(data.message);
      return;
    }
    if (type !== "test:pass" && type !== "test:fail") continue;

    const { error, type: kind } = data.details;
    // A suite counts only when it fails by itself, as in a hook.
    if (error ? error.failureType === "subtestsFailed" : kind === "suite") continue;
    const name = [...names.slice(0, data.nesting), data.name].join(" > ");
    if (error) outcomes.push({ name, status: "failed", output: inspect(error.cause ?? error) });
    else outcomes.push({ name, status: data.skip ? "skipped" : "passed", output: data.skip });
  }
  if (ended) yield JSON.stringify(outcomes);
}

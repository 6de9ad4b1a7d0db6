import assert from "node:assert/strict";
import { createRunnerSync } from "framewise";
import { Progress, withProgress } from "framewise/progress";

/** A game that runs `script(runner)` from a save's text. Failures are thrown by its `pass`. */
export function startGame(t, script, saved, options) {
  const errors = [];
  const onError = (error) => errors.push(error);
  const runner = createRunnerSync({ onError, onWarning: assert.fail, ...options });
  t.after(() => runner.dispose());
  const progress = new Progress(saved && JSON.parse(saved));
  const handle = runner.start(withProgress(() => script(runner, progress), progress));
  return {
    runner,
    progress,
    handle,
    save: () => JSON.stringify(progress),
    /** Runs one update, and gives the save. */
    pass(seconds = 0) {
      runner.update(seconds);
      if (errors.length > 0) throw errors.shift();
      return this.save();
    },
  };
}

/** The names in a save, with those inside a part after its own: "quest(intro siege)". */
export function outline(saved) {
  const describe = (parts) =>
    parts.map(({ name, parts }) => (parts ? `${name}(${describe(parts)})` : name)).join(" ");
  return describe(JSON.parse(saved).parts);
}

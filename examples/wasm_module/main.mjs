import { CoroutineError, call, createRunner, waitForSeconds } from "framewise";
import duelModule from "./build/duel.mjs";

const runner = await createRunner({ module: duelModule });

runner.register("chooseBlow", function* (health) {
  console.log(`The dragon has ${health} health.`);
  yield waitForSeconds(0.25);
  return Math.ceil(health / 2) + 20;
});

function* quest() {
  console.log(`Won in ${yield call("duel", 60)} rounds.`);
  try {
    yield call("duel", 500);
  } catch (error) {
    if (!(error instanceof CoroutineError)) throw error;
    console.log(`Error ${error.code}: ${error.message}`);
  }
}

runner.start(quest);
while (runner.count > 0) runner.update(1 / 60);

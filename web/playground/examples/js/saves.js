// A script names its parts. After a load it runs again from its first
// line, and passes the finished parts at once. So nobody is paid twice.
import { createRunner, race, tween, waitForSeconds } from "framewise";
import {
  once,
  Progress,
  resumable,
  withProgress,
} from "framewise/progress";
import { box, circle, hue, label, pointer, random } from "stage";

box(40, 220, 560, 3, "#262c47");
box(545, 190, 40, 30, hue(40));
const story = label(320, 70, "");
const hint = label(320, 295, "");

function* quest(hero, game) {
  story.text = `With ${game.gold} gold, off to the chest`;
  yield once("walk", tween(hero, { x: 520 }, 3, "inOutQuad"));
  const prize = yield once("roll", () => Math.floor(random(10, 100)));
  yield once("pay", () => {
    game.gold += prize;
    console.log(`paid ${prize} gold`);
  });
  story.text = `Found ${prize} gold, and has ${game.gold}`;
  yield once("rest", waitForSeconds(1));
  yield once("return", tween(hero, { x: 80 }, 2, "inOutQuad"));
}

// All that one sitting knows of the one before is the text of its save.
function* sitting(text) {
  const saved = JSON.parse(text);
  const game = saved?.game ?? { gold: 0 };
  const hero = circle(saved?.x ?? 80, 204, 16, hue(200));
  const progress = new Progress(saved?.progress);
  hint.text = "Click or tap to quit";
  function* quests() {
    while (true) yield resumable("quest", quest, hero, game);
  }
  const script = withProgress(quests, progress);
  yield race([script, () => pointer.down, waitForSeconds(3.5)]);
  return JSON.stringify({ game, x: hero.x, progress });
}

function* player() {
  let save = null;
  while (true) {
    save = yield sitting(save);
    console.log(`quit, with a save of ${save.length} bytes`);
    story.text = "The game is closed";
    hint.text = "Loading…";
    yield waitForSeconds(1);
  }
}

const runner = await createRunner();
runner.start(player);
runner.play();

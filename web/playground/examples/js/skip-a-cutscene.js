// A skip plays the rest of a scope at once, so the scene ends just as
// if it had been watched. There is no end state to write twice.
import { createRunner, tween, waitForSeconds } from "framewise";
import { box, circle, hue, label, pointer } from "stage";

box(40, 240, 560, 3, "#262c47");
const gate = box(380, 110, 14, 130, hue(40));
const hero = circle(80, 224, 16, hue(200));
const line = label(320, 60, "");

function* cutscene() {
  line.text = "A rider comes to the gate";
  yield tween(hero, { x: 340 }, 2, "inOutQuad");
  line.text = "“Open, in the queen's name!”";
  yield waitForSeconds(1);
  // A skipped scene should make no sound.
  if (!runner.isFastForwarding) console.log("the gate creaks");
  yield tween(gate, { height: 20 }, 1.5, "outBounce");
  yield tween(hero, { x: 540 }, 1.5, "inOutQuad");
  line.text = "The game begins";
}

function* director(scope) {
  const hint = label(320, 305, "");
  while (true) {
    hero.x = 80;
    gate.height = 130;
    hint.text = "Click or tap to skip";
    const scene = scope.start(cutscene);
    yield () => pointer.down || !scene.isRunning;
    const how = scene.isRunning ? "Skipped" : "Watched";
    scope.fastForward();
    yield scene;
    hint.text = `${how}: hero at ${hero.x}, gate at ${gate.height}`;
    console.log(hint.text);
    yield waitForSeconds(2);
  }
}

const runner = await createRunner();
runner.start(director, runner.createScope({ name: "cutscene" }));
runner.play();

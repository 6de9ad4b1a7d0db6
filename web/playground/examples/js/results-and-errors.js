// Yield a child to get its result. If it throws, the error climbs the
// chain of awaiters until one of them catches it.
import { createRunner, tween, waitForSeconds } from "framewise";
import { box, hue, label } from "stage";

function* loadAsset(name, row, isBroken) {
  label(190, 110 + row * 44, name);
  const bar = box(250, 104 + row * 44, 0, 12, hue(200 + row * 30));
  yield tween(bar, { width: isBroken ? 120 : 220 }, 0.6, "inOutSine");
  if (isBroken) throw new Error(`${name} is corrupt`);
  return 100 * name.length;
}

function* loadLevel(level) {
  let kilobytes = 0;
  for (const [row, name] of ["map", "music", "boss"].entries()) {
    box(250, 104 + row * 44, 220, 12).alpha = 0.15;
    kilobytes += yield loadAsset(
      name,
      row,
      name === "boss" && level % 2 === 0,
    );
  }
  return kilobytes;
}

function* game() {
  const news = label(320, 280, "");
  for (let level = 1; ; level++) {
    Object.assign(news, { text: `Loading level ${level}`, color: "white" });
    try {
      news.text = `Level ${level}: loaded ${yield loadLevel(level)} KB`;
      news.color = hue(140);
    } catch (error) {
      news.text = `Level ${level}: ${error.message}`;
      news.color = hue(350);
    }
    console.log(news.text);
    yield waitForSeconds(1);
  }
}

const runner = await createRunner();
runner.start(game);
runner.play();

// Yield a child to get its result. If it throws, the error climbs the
// chain of awaiters until one of them catches it.
import { call, createRunner, tween, waitForSeconds } from "framewise";
import { box, hue, label } from "stage";

const assets = ["map", "music", "boss"].map((name, row) => {
  const y = 110 + row * 44;
  label(180, y, name);
  box(230, y - 6, 260, 12, "#262c47");
  return { name, bar: box(230, y - 6, 0, 12, hue(y + 90)) };
});

function* loadAsset({ name, bar }, isBroken) {
  yield tween(bar, { width: isBroken ? 140 : 260 }, 0.6, "inOutSine");
  if (isBroken) throw new Error(`${name} is corrupt`);
  return 100 * name.length;
}

function* loadLevel(level) {
  for (const { bar } of assets) bar.width = 0;
  let kilobytes = 0;
  for (const asset of assets) {
    const isBroken = asset.name === "boss" && level % 2 === 0;
    kilobytes += yield call(loadAsset, asset, isBroken);
  }
  return kilobytes;
}

function* game() {
  const news = label(320, 280, "");
  for (let level = 1; ; level++) {
    Object.assign(news, { text: `Loading level ${level}`, color: "white" });
    try {
      const kilobytes = yield call(loadLevel, level);
      news.text = `Level ${level}: loaded ${kilobytes} KB`;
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

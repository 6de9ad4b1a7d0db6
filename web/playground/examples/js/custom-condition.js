// Any function can be a wait: the runner tests it once a frame.
// Hold the pointer down on the stage to hit harder.
import { call, createRunner, tween, waitUntil } from "framewise";
import { box, circle, hue, label, pointer, ring } from "stage";

const hero = { health: 100 };
const healthBelow = (limit) => waitUntil(() => hero.health < limit);

function* poison() {
  const body = circle(320, 160, 44);
  box(170, 270, 300, 10, "#262c47");
  const bar = box(170, 270, 300, 10);
  while (true) {
    const damage = (pointer.down ? 90 : 30) * runner.deltaTime;
    hero.health = Math.max(hero.health - damage, 0);
    bar.width = 3 * hero.health;
    bar.color = body.color = hue(1.4 * hero.health);
    yield;
  }
}

function* heal() {
  const halo = ring(320, 160, 44, hue(140));
  label(320, 305, "Healing");
  runner.start(tween(halo, { size: 110, alpha: 0 }, 0.6, "outCubic"));
  yield tween(hero, { health: 100 }, 0.6, "outCubic");
}

function* medic() {
  while (true) {
    yield healthBelow(30);
    console.log(`health is ${Math.floor(hero.health)}: the medic steps in`);
    yield call(heal);
  }
}

const runner = await createRunner();
runner.start(poison);
runner.start(medic);
runner.play();

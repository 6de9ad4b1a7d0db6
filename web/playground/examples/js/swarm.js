// Ten thousand coroutines, each resumed in every frame. As one ends,
// another takes its slot. Move the pointer over the stage.
import { createRunner } from "framewise";
import { box, hue, pointer, random } from "stage";

const COUNT = 10_000;
let dt = 0;
let turn = 0;

function* firefly() {
  const radius = random(12, 170);
  const arm = Math.floor(random(0, 3)) * ((2 * Math.PI) / 3);
  const angle = arm + radius / 40 + random(-0.45, 0.45);
  const dot = box(
    pointer.x,
    pointer.y,
    1.5,
    1.5,
    hue(190 + Math.round(radius)),
  );

  for (let life = random(2, 9); life > 0; life -= dt) {
    const x = pointer.x + 1.6 * radius * Math.cos(angle - turn);
    const y = pointer.y + radius * Math.sin(angle - turn);
    const pull = Math.min((dt * 200) / radius, 1);
    dot.x += (x - dot.x) * pull;
    dot.y += (y - dot.y) * pull;
    yield;
  }
}

function* hive() {
  while (true) {
    dt = runner.deltaTime;
    turn = runner.time / 3;
    while (runner.count <= COUNT) runner.start(firefly);
    yield;
  }
}

const runner = await createRunner();
runner.start(hive);
runner.play();

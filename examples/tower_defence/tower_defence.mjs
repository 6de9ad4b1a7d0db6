// A tower defence that plays itself. Usage: node tower_defence.mjs [FRAMES_PER_SECOND [SPEED]]
import { createRunner, spawn, tween, waitFor, waitForPhase, waitForSeconds } from "framewise";

const ROAD_LENGTH = 20;

const waves = [
  { count: 3, health: 4, speed: 1.5 },
  { count: 4, health: 5, speed: 3.5 },
  { count: 5, health: 8, speed: 3 },
];
const towers = [
  { name: "archer", x: 5, range: 3.125, cooldown: 0.45, stun: 0, damage: 1 },
  { name: "frost", x: 10, range: 2.125, cooldown: 1.1, stun: 0.75, damage: 0 },
  { name: "cannon", x: 13, range: 4.125, cooldown: 1.3, stun: 0, damage: 3 },
];

const runner = await createRunner();
const enemies = new Set();
let enemyCount = 0;
let lives = 10;

/** A stunned enemy's own clock falls behind, so the log goes by the root's. */
function log(text) {
  console.log(`${runner.rootScope.time.toFixed(2)} ${text}`);
}

function remove(enemy) {
  enemies.delete(enemy);
  enemy.scope.dispose(); // Stops its walk and its flash.
}

function* walk(enemy, speed) {
  while (enemy.x < ROAD_LENGTH) {
    yield waitForPhase("fixed");
    enemy.x += speed * runner.deltaTime;
  }
  lives--;
  log(`enemy ${enemy.id} gets through`);
  remove(enemy);
}

/** The enemy in range that has come furthest, if there is one. */
function aim(tower) {
  const inRange = [...enemies].filter((enemy) => Math.abs(enemy.x - tower.x) < tower.range);
  return inRange.sort((a, b) => b.x - a.x)[0];
}

function shoot(tower, target) {
  target.health -= tower.damage;
  const verb = target.health <= 0 ? "kills" : tower.stun > 0 ? "stuns" : "hits";
  log(`${tower.name} ${verb} enemy ${target.id} at ${target.x.toFixed(2)}`);
  if (target.health <= 0) {
    remove(target);
    return;
  }
  target.flash = 1; // Only for drawing.
  target.scope.start(tween(target, { flash: 0 }, 0.6, "outQuad"));
  target.scope.pauseFor(tower.stun);
}

function* guard(tower) {
  for (;;) {
    yield waitForPhase("fixed");
    const target = aim(tower);
    if (!target) continue;
    shoot(tower, target);
    yield waitForSeconds(tower.cooldown);
  }
}

function* sendWave({ count, health, speed }) {
  const walks = [];
  for (let i = 0; i < count; i++) {
    yield waitForSeconds(0.7);
    const enemy = { id: ++enemyCount, health, x: 0, flash: 0, scope: runner.createScope() };
    enemies.add(enemy);
    walks.push(enemy.scope.start(walk, enemy, speed));
    log(`enemy ${enemy.id} enters`);
  }
  for (const each of walks) yield waitFor(each);
}

function* play() {
  for (const tower of towers) yield spawn(guard, tower);
  for (const [index, wave] of waves.entries()) {
    yield sendWave(wave);
    log(`wave ${index + 1} is over, with ${lives} lives left`);
  }
}

const [framesPerSecond = 60, speed = 1] = process.argv.slice(2).map(Number);
if (!(framesPerSecond > 0 && speed > 0)) {
  console.error("The frame rate and the speed must be numbers above 0.");
  process.exit(1);
}
runner.timeScale = speed;
const game = runner.start(play);
while (game.isRunning) runner.update(1 / framesPerSecond);

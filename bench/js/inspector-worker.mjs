// The swarm that bench/inspector.mjs watches. It posts how long each update took.
const built = (/** @type {string} */ name) => import(`../../web/dist/${name}.js`);
const { createRunner, waitForFrames } = await built("index");
const { shareRunner } = await built("inspector");

const { workload, slots, attached } = JSON.parse(decodeURIComponent(location.search.slice(1)));
const runner = await createRunner();

/** Each lives for up to ten seconds and then gives way to another: about 330 reuses a frame. */
function* churning(/** @type {number} */ seed) {
  yield waitForFrames(1 + ((seed * 7919) % 600));
  runner.start(churning, seed + 1);
}

function* busy() {
  for (;;) yield;
}

if (attached) {
  const { port1, port2 } = new MessageChannel();
  shareRunner(runner, port1);
  postMessage(port2, { transfer: [port2] });
}
for (let i = 0; i < slots; i++) runner.start(workload === "busy" ? busy : churning, i);

for (;;) {
  await new Promise(requestAnimationFrame);
  const began = performance.now();
  runner.update(1 / 60);
  postMessage(performance.now() - began);
}

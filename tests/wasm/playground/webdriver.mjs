// WebKitGTK's browser on a virtual screen, driven by the few WebDriver commands that a test needs.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { requireProgram } from "../../../tools/native/builds.mjs";

/** Only there to end a hang. */
const TIMEOUT_MS = 300_000;

/** Asks again and again, until the answer is truthy. `describe` says what was seen instead. */
async function until(ask, describe) {
  for (const end = Date.now() + TIMEOUT_MS; Date.now() < end; await sleep(250)) {
    const answer = await ask();
    if (answer) return answer;
  }
  throw new Error(await describe());
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export async function launchWebKit() {
  const port = await freePort();
  const driver = [requireProgram("WebKitWebDriver", "webkit2gtk-driver"), `--port=${port}`];
  const screen = ["--auto-servernum", "--server-args=-screen 0 1440x1000x24"];
  // A group of its own, so that the screen, the driver and the browser end together.
  const options = { detached: true, stdio: "ignore" };
  const group = spawn(requireProgram("xvfb-run", "xvfb xauth"), [...screen, ...driver], options);
  process.once("exit", () => process.kill(-group.pid));
  group.unref();

  async function send(path, body, method = body ? "POST" : "GET") {
    const request = { method, body: JSON.stringify(body) };
    const { value } = await (await fetch(`http://127.0.0.1:${port}${path}`, request)).json();
    if (value?.error) throw new Error(`${path}: ${value.error}: ${value.message}`);
    return value;
  }
  await until(
    () => send("/status").catch(() => false),
    () => "WebKitWebDriver did not start",
  );
  const { sessionId } = await send("/session", { capabilities: {} });
  const command = (path, ...rest) => send(`/session/${sessionId}${path}`, ...rest);
  await command("/window/rect", { width: 1440, height: 960 });

  const evaluate = (script, ...args) =>
    command("/execute/sync", { script: `return (${script})(...arguments)`, args });
  const textOf = (selector) =>
    evaluate((it) => document.querySelector(`${it}:not([hidden])`)?.textContent.trim(), selector);
  async function actOn(selector, action, body) {
    const found = await command("/element", { using: "css selector", value: selector });
    await command(`/element/${Object.values(found)[0]}/${action}`, body);
  }
  return {
    command,
    evaluate,
    textOf,
    click: (selector) => actOn(selector, "click", {}),
    type: (selector, text) => actOn(selector, "value", { text }),
    untilTrue: (script, ...args) =>
      until(
        () => evaluate(script, ...args),
        () => `It never came true: ${script}`,
      ),
    untilText: (selector, pattern) =>
      until(
        async () => pattern.test((await textOf(selector)) ?? ""),
        async () => `${selector} does not match ${pattern}: ${await textOf(selector)}`,
      ),
    close: () => command("", undefined, "DELETE"),
  };
}

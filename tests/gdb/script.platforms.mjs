// The gdb script, as installed, on a game that really dies: in the process and in its core file.
import assert from "node:assert/strict";
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { before, describe, test } from "node:test";
import { requireProgram } from "../../tools/native/builds.mjs";
import { writeTwoFiles } from "../../tools/package/amalgamate.mjs";
import { root } from "../../tools/toolchain/paths.mjs";
import { attempt, capture } from "../../tools/toolchain/process.mjs";
import { installLibrary, scratchFolder } from "../support/outside.mjs";

const gdb = requireProgram("gdb", "gdb");
const source = join(root, "tests/gdb/game.c");
const prefix = await installLibrary("static");
const script = join(prefix, "share/framewise/gdb/framewise.py");
const guardsLine = (await readFile(source, "utf8"))
  .split("// The guard waits")[0]
  .split("\n").length;

async function compile(...flags) {
  const game = join(scratchFolder("game"), "game");
  await capture("cc", ["-g", "-DFW_WAIT_LINES", "-o", game, source, ...flags, "-lm", "-pthread"]);
  return game;
}

const against = (installed) => [
  ...[`-I${installed}/include`, `-L${installed}/lib`, `-Wl,-rpath,${installed}/lib`],
  ...["-lframewise_standard", "-lframewise_core"],
];

async function withTwoFiles(...flags) {
  const folder = scratchFolder("two files");
  await writeTwoFiles(folder);
  const header = ["-I", folder, "-DTWO_FILES"];
  return compile(...header, join(folder, "framewise.c"), ...flags);
}

/** Runs gdb, and gives what each of the commands printed, errors included. */
async function debug(args, commands) {
  const lines = commands.flatMap((command) => ["-ex", "echo @@\\n", "-ex", command]);
  const joined = ["-c", 'exec "$@" 2>&1', "sh", gdb, "-nx", "-batch", "-x", script];
  const { stdout } = await attempt("sh", [...joined, ...lines, ...args], { timeout: 120_000 });
  assert.equal(stdout.match(/.*(Python Exception|Backtrace stopped|\?\? \().*/)?.[0], undefined);
  return stdout.split("@@\n").slice(1);
}

/** Lets the game die, and gives its dump and its core file. */
async function kill(game, death) {
  const cwd = scratchFolder("crash");
  const limit = 'ulimit -c "$(ulimit -H -c)"; exec "$@"';
  const { code, stdout: dump } = await attempt("sh", ["-c", limit, "sh", game, death], { cwd });
  assert.notEqual(code, 0);
  // Many systems hand their core files to a service, or write none.
  if ((await readdir(cwd)).length === 0)
    await debug([game], [`run ${death}`, `fw gcore ${cwd}/core`]);
  return { dump, core: join(cwd, (await readdir(cwd))[0]) };
}

/** Each heading without its details, and each call that is the game's own. */
function outline(text) {
  const lines = text.split("\n").map((line) => {
    if (!line.startsWith("#")) return line.match(/^\S.*?(?= #\d|:$)/)?.[0];
    const name = line.match(/^#\d+ +(?:\S+ in )?(\w+) .*game\.c:\d+$/)?.[1];
    return name?.endsWith("_entry_") ? undefined : name;
  });
  return lines.filter(Boolean).join(", ");
}

const AWAITERS = "Awaited by all, Awaited by boss, boss_body_, Awaited by level, level_body_";
const HOST = "The thread's own stack, main";

/** The comparison with the dump proves something only if the dump has these. */
const WORDS = [
  /channel: send, full/,
  /: fixed phase, /,
  /: the ebb, /,
  /: the end of a pause, /,
  /: tween: 0 s of 0 s, /,
  /: tween: 0\.[4-7]\d* s of 9 s, /,
  /, paused for 2\.[5-9]\d* s more$/m,
  // These were frozen at 0.2 s, and their clock has run on.
  /: tween: 0\.2 s of 4 s, .*, paused$/m,
  /: tween: 0\.2 s of 9 s, .*, paused by /,
  /: tick: 0\.2 s of 7 s, .*, paused$/m,
  /: timeout: 0\.2 s of 6 s, .*, paused$/m,
  /: 0\.2 s of 8 s, .*, paused by /,
];

const BUILDS = {
  "the installed library": () => compile(...against(prefix)),
  "a shared library": async () => compile(...against(await installLibrary("shared"))),
  "the two files, with the portable switch": () => withTwoFiles("-DFW_PORTABLE_SWITCH"),
};

for (const [name, build] of Object.entries(BUILDS)) {
  test(`a core file shows every coroutine, with ${name}`, async () => {
    const game = await build();
    const { dump, core } = await kill(game, "segfault");
    const commands = ["fw list", "backtrace", "fw backtrace -full guard", "fw backtrace -all"];
    const [list, crash, guard, all] = await debug([game, core], commands);
    assert.match(dump, /^deadlock: joins /m);
    for (const words of WORDS) assert.match(dump, words);
    assert.equal(list, dump);
    assert.equal(
      outline(crash),
      `crash, attack_body_, That is the stack of attack, ${AWAITERS}, ${HOST}`,
    );
    assert.match(guard, new RegExp(`^#0 .* walk_to \\(post=7\\) at .*game.c:${guardsLine}$`, "m"));
    assert.match(guard, /steps_left = 42/);
    assert.doesNotMatch(guard, /fw_suspend|stack_base/);
    // One for each kind of wait, the one that is paused, and the children of two.
    assert.equal(all.match(/ waits_body_ /g).length, 31 + 1 + 2);
  });
}

test("the stacks can be read under AddressSanitizer", async () => {
  const game = await withTwoFiles("-fsanitize=address");
  const [, crash] = await debug([game], ["run abort", "backtrace"]);
  assert.equal(
    outline(crash),
    `crash, attack_body_, That is the stack of attack, ${AWAITERS}, ${HOST}`,
  );
});

describe("with the installed library", () => {
  let game;
  before(async () => {
    game = await compile(...against(prefix));
  });

  const DEATHS = {
    abort: `crash, attack_body_, That is the stack of attack, ${AWAITERS}, ${HOST}`,
    step: `crash, crashes_in_a_step, main, That is a call made for stepper, Awaited by attack, attack_body_, ${AWAITERS}`,
    eager: `crash, spark_body_, That is the stack of spark, Run from attack, attack_body_, ${AWAITERS}, ${HOST}`,
    host_call: `crash, main, That is a call made for attack, attack_body_, ${AWAITERS}`,
    cleanup: `crash, main, That is a call made for attack, attack_body_, ${AWAITERS}`,
    host: "crash, main",
  };
  for (const [death, expected] of Object.entries(DEATHS)) {
    test(`a backtrace leads to the awaiters, in a death by "${death}"`, async () => {
      const { dump, core } = await kill(game, death);
      const [list, crash] = await debug([game, core], ["fw list", "bt"]);
      assert.equal(list, dump);
      assert.equal(outline(crash), expected);
    });
  }

  test("the list takes its words from the program", async () => {
    const reworded = `${game}-reworded`;
    const bytes = await readFile(game, "latin1");
    const text = bytes.replaceAll("race of %", "RACE OF %").replaceAll("paused by", "PAUSED BY");
    await writeFile(reworded, text, { encoding: "latin1", mode: 0o755 });
    const { dump, core } = await kill(reworded, "segfault");
    const [list] = await debug([reworded, core], ["fw list"]);
    assert.match(list, /RACE OF 2.*PAUSED BY/s);
    assert.equal(list, dump);
  });

  test("a program that never dumps has the words too", async () => {
    const silent = await compile("-DNO_DUMP", "-Wl,--gc-sections", ...against(prefix));
    const [, list] = await debug([silent], ["run host", "fw list"]);
    const { dump } = await kill(game, "host");
    assert.equal(list, dump);
  });

  test("fw gcore saves every stack", async () => {
    const core = join(scratchFolder("saved"), "core");
    const [, live] = await debug([game], ["run abort", "fw backtrace -all", `fw gcore ${core}`]);
    const [saved] = await debug([game, core], ["fw backtrace -all"]);
    assert.match(saved, / walk_to /);
    assert.equal(outline(saved), outline(live));
  });

  test("looking at a live process leaves it as it was", async () => {
    const looks = ["fw backtrace 0.1", "fw backtrace joins"];
    const commands = ["break crash", "run host", "continue", "up", ...looks, "frame"];
    const [, , , up, guard, joins, frame] = await debug([game], commands);
    assert.equal(outline(guard), "guard, walk_to, guard_body_");
    // Their awaiters go round in a circle.
    assert.match(outline(joins), /^joins, joins_body_, Awaited by join, Awaited by joins, /);
    assert.equal(frame, up);

    const stops = ["break attack_body_", "run host", "fw backtrace -all", "bt", "continue"];
    const ending = (await debug([game], stops)).at(-1);
    assert.match(ending, /^update 4, .*SIGSEGV/ms);
  });

  test("a mistake gets a clear message", async () => {
    const commands = ["fw list", "break main", "run", "fw list", "continue", "fw backtrace"];
    const more = ["fw backtrace 0.2", "fw backtrace 999", "fw backtrace nobody"];
    const [unrun, , , early, , bare, ...unknown] = await debug([game], [...commands, ...more]);
    assert.match(unrun, /no process and no core file/);
    assert.match(early, /no active runner.*\$fw_runner/);
    assert.match(bare, /^Usage: /);
    for (const message of unknown) assert.match(message, /^There is no coroutine /);
  });

  test("$fw_runner names a runner that is not active", async () => {
    const forget = ["set $fw_runner = 'game.c'::runner", "set var fw__here.active = 0"];
    const outputs = await debug([game], ["run host", ...forget, "fw list"]);
    assert.match(outputs.at(-1), /^update 4, /);
  });

  test("without the library's types it says so, and leaves a backtrace alone", async () => {
    await capture("strip", ["--strip-debug", "-o", `${game}-stripped`, game]);
    const [, list, trace] = await debug([`${game}-stripped`], ["run host", "fw list", "bt"]);
    assert.match(list, /Build the library with -g/);
    assert.match(trace, /^(#.*\n)+$/);
  });
});

// The mistakes that the types catch. These headers are slow to compile, so all the mistakes go into
// one file, each on a line of its own. The compiler must then give one message for each, no more.
import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { attempt } from "../../tools/toolchain/process.mjs";
import { scratchFolder } from "../support/outside.mjs";

const PRELUDE = `#include <framewise/framewise.hpp>
#include <string>
fw::task<int> number(int);
fw::task<> greet(std::string);
fw::task<std::string> word();
fw_task from_c();
struct fixed { fixed(fixed &&) = delete; };
struct letter { std::string text; };
fw::task<> post(letter);
struct large { char bytes[100]; };
fw::task<> take(large);
`;

const REFUSED = [
  ["co_await 5;", "can await or yield only a task"],
  ["co_yield 1.5;", "can await or yield only a task"],
  ["co_await std::suspend_always();", "nothing would ever resume"],
  ["std::suspend_never ready; co_await fw::timeout(1, ready);", "can only be awaited directly"],
  ["auto kept = number(1); co_await kept;", "runs only once: pass it with std::move"],
  ["auto both = fw::all(number(1)); co_await both;", "can be used only once"],
  ["fw::task<int &> *task; (void)sizeof *task;", "cannot give a reference"],
  ["(void)sizeof(fw::task<fixed>);", "result of an fw::task must be movable"],
  ["(void)sizeof(fw::channel<const int>);", "items of an fw::channel must be movable"],
  ["(void)sizeof(fw::future<fixed>);", "value of an fw::future must be movable"],
  ['[]() -> fw::task<float> { co_return "text"; };', "does not convert to the result"],
  ["fw::start([] {});", "the function must return an fw::task"],
  ['fw::start(number, "one");', "can be called with these arguments"],
  ["std::vector<fw::task<int>> some; co_await fw::all(some);", "vector's tasks run only once"],
  ["co_await fw::race();", "needs at least one branch"],
  ["co_await fw::timeout(1, fw::park(fw_waker_make()));", "can only be awaited directly"],
  ["co_await fw::until(true);", "a condition is a function"],
  ["co_await fw::step([] {});", "returns an fw_step"],
  ["int n = 0; co_await fw::tween(n, 1, 1);", "moves a float, a double"],
  ['float x = 0; co_await fw::tween(x, 1, 1, "outBack");', "curve is an FW_EASE_ constant"],
  ["float x = 0; co_await fw::tween_unscaled(x, 1, 1, 2);", "curve is an FW_EASE_ constant"],
  [
    "co_await fw::tween_each(0, 1, 1, [](double) {}, [](double) {});",
    "curve is an FW_EASE_ constant",
  ],
  ["co_await fw::tween_each(0, 1, 1, FW_EASE_LINEAR, [] {});", "takes a double"],
  ["co_await fw::join_any(fw::fork(number(1)), fw::fork(word()));", "handles of one type"],
  ["co_await fw::returning<std::string>(from_c());", "result of a C task must be trivially"],
  ["fw_start(fw::to_task(greet, std::string()));", "so they must be trivially copyable"],
  ["fw_start(fw::to_task(word));", "gives C the result as bytes"],
  ["fw_start(fw::to_task(take, large()));", "exceed 64 bytes"],
  ['co_await fw::once("word", word());', "a part's result is saved as bytes"],
  ['co_await fw::once("text", [] { return "text"; });', "a part's result is saved as bytes"],
  ['co_await fw::once("both", fw::all(word()));', "a part's result is saved as bytes"],
  ['co_await fw::resumable("c", from_c);', "give a part the task of C's itself"],
];

const LAMBDA = "[s] { return number(1); }";
const REFUSED_BY_OLD_GCC = [
  "co_await fw::until([s] { return s.empty(); })",
  "co_yield [s] { return s.empty(); }",
  "fw::channel<letter> mail; co_await mail.send(letter{s})",
  "fw::channel<std::array<std::string, 1>> mail; co_await fw::timeout(1, mail.send({s}))",
  "co_await fw::call(post, letter{s})",
  `co_await fw::fork(${LAMBDA})`,
  `co_await fw::named([s] { return word(); }, "name")`,
  "co_await fw::race(fw::eager([s]() -> fw::task<char> { co_return 0; }))",
  "co_await fw::join_any(fw::fork([s] { return word(); }))",
  "co_yield fw::scope().start(post, letter{s})",
  'co_await fw::once("size", [s] { return s.size() > 1 ? 1L : 0L; })',
].map((body) => [`std::string s; ${body};`, "gcc before 13 corrupts"]);

const DROPPED = [
  "number(1);",
  "fw::next_frame();",
  "fw::frames(1);",
  "fw::seconds(1);",
  "fw::until([] { return true; });",
  'fw::fail(1, "");',
  "float x = 0; fw::tween(x, 1, 1);",
  "fw::all(number(1));",
  "fw::race(number(1));",
  "fw::timeout(1, number(1));",
  "fw::try_await(number(1));",
  "fw::call(number, 1);",
  "fw::to_task(number, 1);",
  'fw::once("one", number(1));',
  "fw::event().wait();",
  "fw::semaphore(1).hold();",
  "fw::channel<int>().send(1);",
  "fw::channel<int>().receive();",
];

/** Returns the lines that the compiler printed. */
async function compile(compiler, bodies, { flags: more = [], env } = {}) {
  const source = join(scratchFolder("mistakes"), "mistakes.cpp");
  const coroutines = bodies.map((body, i) => `fw::task<> f${i}() { ${body} co_return; }\n`);
  await writeFile(source, `${PRELUDE}#line 1\n${coroutines.join("")}`);
  const includes = ["lib", "lib/standard", "lib/cpp"].map((layer) => `-I${layer}/include`);
  const limit = /clang|em\+\+/.test(compiler) ? "-ferror-limit=0" : "-fmax-errors=0";
  const flags = ["-std=c++20", "-fsyntax-only", limit, ...includes];
  return (await attempt(compiler, [...flags, ...more, source], { env })).stderr.split("\n");
}

export async function checkRefusals(compiler) {
  const macros = await attempt(compiler, ["-dM", "-E", "-xc++", "/dev/null"]);
  const isOldGcc = /__GNUC__ 1[12]\b/.test(macros.stdout);
  const cases = [...REFUSED, ...(isOldGcc ? REFUSED_BY_OLD_GCC : [])];
  const printed = await compile(
    compiler,
    cases.map(([body]) => body),
  );
  const reasons = cases.map(([, reason]) => reason);
  const errors = printed
    .filter((line) => line.includes(" error: "))
    .map((line) => (/static.assert/.test(line) && reasons.find((it) => line.includes(it))) || line);
  assert.deepEqual(errors.sort(), reasons.sort());
}

const DANGLING = [
  'fw::start(by_reference("temporary"));',
  'fw::spawn(by_view(kept + "!"));',
  'fw::fork(by_reference(kept + "!"));',
  'fw::scope().start(by_reference("temporary"));',
  'fw::runner().start(by_reference("temporary"));',
  'auto later = by_reference("temporary"); co_await std::move(later);',
];

const NOT_DANGLING = [
  "fw::start(by_reference(kept));",
  'fw::start(by_reference, "copied");',
  'co_await fw::timeout(1, fw::named(by_reference("temporary"), "name"));',
  "co_await fw::fork([kept]() -> fw::task<> { co_return; });",
  "struct guard { fw::task<> live() { co_return; } } one; fw::start(&guard::live, &one);",
  "fw_start(fw::to_task(number, 1));",
];

/** For clang 20 and later. */
export async function checkDangling(compiler, options) {
  const declared = "fw::task<> by_reference(const std::string &), by_view(std::string_view);";
  const bodies = [...DANGLING, ...NOT_DANGLING];
  const printed = await compile(
    compiler,
    bodies.map((body) => `${declared} std::string kept; ${body}`),
    { ...options, flags: ["-DFW_WARN_DANGLING"] },
  );
  const complaints = printed
    .filter((line) => / (warning|error): /.test(line))
    .map((line) => bodies[line.match(/mistakes\.cpp:(\d+):.*-Wdangling/)?.[1] - 1] ?? line);
  assert.deepEqual(complaints, DANGLING);
}

export async function checkDropped(compiler) {
  const printed = await compile(compiler, DROPPED);
  const warned = printed.flatMap((line) => {
    const number = line.match(/mistakes\.cpp:(\d+):\d+: warning: .*nodiscard/)?.[1];
    return number ? [DROPPED[number - 1]] : [];
  });
  assert.deepEqual(warned, DROPPED);
}

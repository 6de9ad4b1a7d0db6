// Every whole program of the manual that the playground has a language for, pasted into it. What
// may differ there is what docs/playground.md lists under "Programs from the manual".
import assert from "node:assert/strict";
import { test } from "node:test";
import { codeBlocks, isProgram, readPages } from "../../../tools/markdown.mjs";
import { importSource, useSite } from "./support.mjs";

const { LANGUAGES } = await importSource("src/program.ts");
const MODULES = ["framewise", "framewise/progress", "stage"];

const visit = await useSite();
const site = await visit();

const programs = (await readPages()).flatMap(({ path, text }) =>
  codeBlocks(text)
    .filter(isProgram)
    .map((block) => ({ ...block, path })),
);

/** Leaves out the lines of waits, and how an object's strings are quoted and its lists spaced. */
function essenceOf(printed) {
  return printed
    .replace(/, at main\.\w+:\d+| \(main\.\w+:\d+\)/g, "")
    .replace(/[[{].*[\]}]/g, (value) =>
      value.replaceAll("'", '"').replace(/\[ | \]/g, (s) => s.trim()),
    )
    .replace(/\n?The program exited with status 0\.$/, "")
    .trimEnd();
}

/** Output comes in batches, and a program may be idle before it has printed everything. */
async function assertComesToPrint(output) {
  const wanted = essenceOf(output);
  let printed = await site.log.innerText();
  while (essenceOf(printed) !== wanted && wanted.startsWith(essenceOf(printed))) {
    printed = await site.untilLoggedMoreThan(printed);
  }
  assert.equal(essenceOf(printed), wanted);
}

async function check({ code, output, marker }) {
  await site.run(code);
  const imported = [...code.matchAll(/^(?:import|\}) (?:.*from )?"(.*)";/gm)].map(
    ([, name]) => name,
  );
  const missing = imported.find((name) => !MODULES.includes(name));
  if (missing) return site.untilFault(RegExp(`cannot import "${missing}"`));
  if (marker === "browser") return site.untilFault(/ReferenceError: document is not defined/);
  await site.untilStatus(/Finished|Failed|Idle/);
  await assertComesToPrint(output ?? "");
  assert.notEqual(await site.status(), "Failed");
}

for (const language of LANGUAGES) {
  test(`the manual's programs in ${language} print what it says`, async (t) => {
    await site.choose(language);
    const own = programs.filter((program) => program.language === language);
    assert.ok(own.length > 0);
    for (const program of own)
      await t.test(`${program.path}:${program.line}`, () => check(program));
  });
}

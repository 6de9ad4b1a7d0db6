import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { codeBlocks } from "../../tools/markdown.mjs";
import { readDeclarations } from "../../tools/references/declarations.mjs";
import { fillPage, PAGES } from "../../tools/references/pages.mjs";
import { projectFiles } from "../../tools/toolchain/files.mjs";
import { root } from "../../tools/toolchain/paths.mjs";

const read = (path) => readFile(join(root, path), "utf8");

/** The words of a page's signatures. */
async function wordsOf(path) {
  const signatures = codeBlocks(await read(path)).filter(({ isSignature }) => isSignature);
  return new Set(signatures.flatMap(({ code }) => code.match(/\w+/g)));
}

for (const page of PAGES) {
  test(`${page.path} is as \`npm run references\` would write it`, async () => {
    assert.equal(await read(page.path), await fillPage(page));
  });
}

// These two find the names in other ways, in case the reader of declarations passes over one.

test("every fw_ and FW_ name in the public headers is in a signature", async () => {
  const known = await wordsOf("docs/c-reference.md");
  const headers = await projectFiles(/^lib\/.*include\/framewise\/(?!detail\/).*\.h$/);
  const code = (await Promise.all(headers.map(read))).join("").replaceAll(/\/\/.*|^# *if.*/gm, "");
  const names = code.match(/\b(?:fw|FW)_\w*[^\W_]\b/g);
  assert.ok(names.length > 300);
  assert.deepEqual([...new Set(names.filter((name) => !known.has(name)))], []);
});

test("every value that the package exports is in a signature", async () => {
  const known = await wordsOf("docs/js-reference.md");
  for (const entry of ["", "/progress", "/testing", "/inspector"]) {
    const names = Object.keys(await import(`framewise${entry}`));
    assert.deepEqual(
      names.filter((name) => !known.has(name)),
      [],
    );
  }
});

test("a signature has no body, and private things have no entry", () => {
  const [door, ...others] = readDeclarations(
    `namespace fw {
namespace detail { int hidden(); }

/// A door.
class door {
public:
    /// Opens it.
    explicit door(int width) noexcept : width_(width) {}
    bool is_open() const { return width_ > 0; }
    int state_;

private:
    void creak();
};
}`,
    "cpp",
  );
  assert.deepEqual(others, []);
  assert.deepEqual(
    [door, ...door.members].map(({ code, comment }) => [code, comment]),
    [
      ["class door", "A door."],
      ["door(int width);", "Opens it."],
      ["bool is_open() const;", ""],
    ],
  );
});

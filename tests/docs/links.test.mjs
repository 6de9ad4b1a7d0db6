import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { anchors, linkTargets, readPages } from "../../tools/markdown.mjs";
import { projectFiles } from "../../tools/toolchain/files.mjs";

const pages = await readPages();
const files = await projectFiles(/./);

/** A page's links within the project, each with the path and the anchor that it leads to. */
function localLinks({ path, text }) {
  return linkTargets(text)
    .filter((target) => !/^[a-z]+:/.test(target))
    .map((target) => {
      const [file, anchor] = decodeURI(target).split("#");
      return { target, anchor, path: file ? join(dirname(path), file) : path };
    });
}

function leadsSomewhere({ path, anchor }) {
  const page = pages.find((other) => other.path === path);
  if (page && anchor) return anchors(page.text).includes(anchor);
  return files.some((file) => file === path || file.startsWith(join(path, "/")));
}

for (const page of pages) {
  test(`the links of ${page.path} lead somewhere`, () => {
    const broken = localLinks(page).filter((link) => !leadsSomewhere(link));
    assert.deepEqual(
      broken.map(({ target }) => target),
      [],
    );
  });
}

test("the README links to every page of the manual", () => {
  const linked = localLinks(pages.find(({ path }) => path === "README.md")).map(({ path }) => path);
  const manual = pages.map(({ path }) => path).filter((path) => path.startsWith("docs/"));
  assert.deepEqual(
    manual.filter((path) => !linked.includes(path)),
    [],
  );
});

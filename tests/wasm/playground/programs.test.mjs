// The visitor's own programs, without a browser: the stored formats, and the session's promise that
// no work is lost.
import assert from "node:assert/strict";
import { File } from "node:buffer";
import { test } from "node:test";
import { SharedStorage } from "./storage.mjs";
import { fixture, importSource, seeded } from "./support.mjs";

const { OwnPrograms } = await importSource("src/formats/own-programs.ts");
const { Saved } = await importSource("src/formats/saved.ts");
const { migrateDrafts } = await importSource("src/formats/drafts-v1.ts");
const { fileStemOf, readSourceFile } = await importSource("src/formats/source-file.ts");
const { writeProgramsFile } = await importSource("src/formats/programs-file.ts");
const { Session } = await importSource("src/session.ts");

const examplesIn = (language) =>
  ["one", "two"].map((id) => ({ kind: "example", language, id, title: id, source: `// ${id}\n` }));

let ticks = 0;
const programsIn = (storage) =>
  new OwnPrograms(
    storage,
    () => ++ticks,
    () => `n${++ticks}`,
  );
const texts = (programs) => programs.map(({ title, source }) => [title, source]);

/** A tab, with an editor that is only its text. */
function openTab(storage) {
  const tab = { storage, programs: programsIn(storage), text: "", notice: undefined };
  const view = {
    show: ({ source }) => Object.assign(tab, { text: source, notice: undefined }),
    follow: (source) => Object.assign(tab, { text: source }),
    tell: (text, offer) => Object.assign(tab, { notice: { text, offer } }),
    refresh() {},
  };
  tab.session = new Session(view, tab.programs, examplesIn);
  tab.session.open(undefined);
  tab.type = (more) => {
    tab.text += more;
    tab.session.edit(tab.text);
  };
  return tab;
}

function migrated(shared) {
  const storage = shared.open();
  const [programs, saved] = [programsIn(storage), new Saved(storage)];
  migrateDrafts(storage, programs, saved);
  return { programs, saved };
}

test("version 1's drafts become programs, whole and once, and the last one opened stays so", () => {
  const shared = new SharedStorage({
    ...fixture("storage-v1.json"),
    ...fixture("storage-v1-links.json"),
  });
  migrated(shared);
  const { programs, saved } = migrated(shared);
  assert.deepEqual(
    texts(programs.list()).sort(),
    [
      ["Channels (edited)", "// Café\nint main(void) {}\n"],
      ["Shared program (edited)", 'console.log("edited 🎮");\n'],
      ["Custom frame (edited)", ""],
    ].sort(),
  );
  assert.equal(programs.get(saved.place.id).origin, "channels");
  assert.equal(saved.theme, "dark");

  shared.items.set("framewise-playground/v1/draft/c/channels", "from a tab that is still old");
  assert.equal(migrated(shared).programs.list().length, 4);
});

test("a draft for which there is no room is listed, and stays where it was", () => {
  const shared = new SharedStorage(fixture("storage-v1.json"), 50);
  assert.equal(migrated(shared).programs.list()[0].source, "// Café\nint main(void) {}\n");
  assert.deepEqual(Object.fromEntries(shared.items), fixture("storage-v1.json"));
});

test("what version 2 stored is still read, and still written the same way", () => {
  const kept = fixture("storage-v2.json");
  const shared = new SharedStorage(kept);
  const programs = programsIn(shared.open());
  assert.deepEqual(texts(programs.list()), [["Café <b>", "int main(void) {}\n"]]);
  assert.deepEqual(texts(programs.listDeleted()), [["Shared program (edited)", "// gone 🎮\n"]]);
  for (const { id, title } of [...programs.list(), ...programs.listDeleted()]) {
    programs.rename(id, title);
  }
  assert.deepEqual(Object.fromEntries(shared.items), kept);
});

test("a damaged record is listed with all that it holds", () => {
  for (const text of ['{"source":"half of my wo', "null", '{"language":"js","source":7}']) {
    const storage = new SharedStorage({ "framewise-playground/v2/program/own-a": text }).open();
    assert.deepEqual(texts(programsIn(storage).list()), [["Damaged program", text]]);
  }
});

test("with storage blocked, work is reported as unsaved and lasts for the visit", () => {
  const tab = openTab(() => assert.fail("blocked"));
  tab.type("a");
  tab.type("b");
  assert.equal(tab.programs.hasUnsaved, true);
  assert.deepEqual(texts(tab.programs.list()), [["one (edited)", "// one\nab"]]);
});

test("when storage is full, what was deleted gives way", () => {
  const tab = openTab(new SharedStorage({}, 1000).open());
  tab.type("a".repeat(600));
  tab.session.delete(tab.session.current);
  tab.type("b".repeat(600));
  assert.deepEqual([tab.programs.hasUnsaved, tab.programs.listDeleted()], [false, []]);
});

test("what was deleted stays if clearing it would not make room", () => {
  const shared = new SharedStorage({}, 1000);
  const tab = openTab(shared.open());
  tab.type("precious");
  tab.session.delete(tab.session.current);
  tab.type("b".repeat(2000));
  assert.ok(tab.programs.hasUnsaved);
  const deleted = programsIn(shared.open()).listDeleted();
  assert.deepEqual(texts(deleted), [["one (edited)", "// one\nprecious"]]);
});

test("deleting a program stores the one that did not fit beside it", () => {
  const shared = new SharedStorage({}, 1000);
  const { session, programs } = openTab(shared.open());
  session.create({ language: "js", title: "old", source: "a".repeat(600) });
  const old = session.current;
  session.create({ language: "js", title: "new", source: "b".repeat(600) });
  assert.ok(programs.hasUnsaved);
  session.delete(old);
  assert.deepEqual(texts(programsIn(shared.open()).list()), [["new", "b".repeat(600)]]);
});

for (const isTold of [true, false]) {
  test(`a tab whose write was refused spares another's, ${isTold ? "told" : "untold"}`, () => {
    const shared = new SharedStorage({}, 1000);
    const [first, second] = [openTab(shared.open()), openTab(shared.open())];
    first.session.edit("start");
    second.session.open(first.session.current);
    first.session.edit("x".repeat(2000));
    second.session.edit("second's");
    if (isTold) first.session.sync();
    first.session.edit("first's");
    assert.deepEqual(texts(programsIn(shared.open()).list()), [
      ["one (edited) (other version)", "first's"],
      ["one (edited)", "second's"],
    ]);
    assert.match(first.notice.text, /Both versions/);
  });
}

test("undoing every edit leaves no copy, but an emptied program is kept", () => {
  const { session, programs } = openTab(new SharedStorage().open());
  session.edit("");
  assert.deepEqual(texts(programs.list()), [["one (edited)", ""]]);
  session.edit("// one\n");
  assert.deepEqual(
    [session.current.kind, programs.list(), programs.listDeleted()],
    ["example", [], []],
  );
});

for (const [when, isPrompt] of [
  ["one after the other", true],
  ["at once", false],
]) {
  test(`two tabs that change one program ${when} keep both versions`, () => {
    const shared = new SharedStorage();
    const tabs = [openTab(shared.open(isPrompt)), openTab(shared.open(isPrompt))];
    tabs[0].type("base ");
    tabs[0].storage.flush();
    tabs[1].session.open(tabs[0].session.current);
    for (const [index, tab] of tabs.entries()) tab.type(index);
    for (const tab of tabs) tab.storage.flush();
    for (const tab of tabs) tab.session.sync();
    for (const tab of tabs) tab.storage.flush();

    const wanted = ["// one\nbase 0", "// one\nbase 1"];
    assert.deepEqual(
      tabs[0].programs
        .list()
        .map(({ source }) => source)
        .sort(),
      wanted,
    );
    assert.match(tabs[isPrompt ? 1 : 0].notice.text, /Both versions/);
  });
}

/** Plays one seed. Returns the words that were typed, and never in a program that was discarded. */
async function playAtRandom(below, shared) {
  const tabs = [0, 1, 2].map(() => openTab(shared.open(false)));
  const settle = () => {
    for (let round = 0; round < 2; round++) {
      for (const tab of tabs) tab.storage.flush();
      for (const tab of tabs) tab.session.sync();
    }
  };
  const links = [];
  const words = new Set();
  const pick = (items) => items[below(items.length)];
  const discard = async (tab, act) => {
    const { id } = tab.session.current;
    const lost = `${tab.text} ${tab.programs.get(id)?.source}`
      .split(/\s/)
      .filter((w) => words.has(w));
    await act();
    if (tab.notice?.offer?.label !== "Undo") return;
    if (below(2)) tab.notice.offer.accept();
    else for (const word of lost) words.delete(word);
  };
  const type = (tab, step) => {
    words.add(`w${step}.`);
    tab.type(`w${step}. `);
  };
  const moves = [
    ...[type, type, type, type],
    (tab) => tab.storage.flush(),
    (tab) => tab.session.sync(),
    (tab) => tab.session.open(pick([...examplesIn("js"), ...examplesIn("c")])),
    (tab) => tab.session.open(pick(tab.programs.list())),
    (tab) => tab.session.open(pick(tabs).session.current),
    async (tab) => links.push(await tab.session.share()),
    (tab) => links.length > 0 && tab.session.openLink(pick(links), tab.session.current),
    (tab) => discard(tab, () => tab.session.reset()),
    (tab) =>
      discard(
        tab,
        () => tab.programs.get(tab.session.current.id) && tab.session.delete(tab.session.current),
      ),
    (tab, step) => tab.session.rename(tab.session.current, `name ${step}`),
    (tab) => tab.session.duplicate(tab.session.current),
    async function reload(tab) {
      // A browser passes writes on in far less time than a reload takes.
      settle();
      const { address, current } = tab.session;
      const fresh = openTab(shared.open(false));
      tabs[tabs.indexOf(tab)] = fresh;
      if (address) await fresh.session.openLink(address, current);
      else fresh.session.open(current);
      if (!current.deletedAt) assert.equal(fresh.text, tab.text);
      if (fresh.session.current.kind === "own") assert.equal(fresh.session.current.id, current.id);
    },
  ];
  for (let step = 0; step < 60; step++) {
    const tab = pick(tabs);
    await pick(moves)(tab, step);
    assert.equal(tab.session.current.source, tab.text);
  }
  settle();
  return words;
}

test("no random run of edits, reloads, shares, resets and tabs puts typed text out of reach", async () => {
  let conflicts = 0;
  // In the last, a tab resets a program whose text another has just overwritten.
  for (const seed of [...Array.from({ length: 150 }, (_, index) => index + 1), 1141]) {
    const shared = new SharedStorage();
    const words = await playAtRandom(seeded(seed), shared);
    const programs = programsIn(shared.open());
    const listed = [...programs.list(), ...programs.listDeleted()];
    const reachable = new Set(listed.flatMap(({ source }) => source.split(/\s/)));
    assert.deepEqual(
      [...words].filter((word) => !reachable.has(word)),
      [],
      `seed ${seed}`,
    );
    conflicts += listed.filter(({ title }) => title.includes("other version")).length;
  }
  assert.ok(conflicts > 30, `only ${conflicts} conflicts came up`);
});

test("a file reads the same however an editor has saved it", async () => {
  const text = "// é🎮\r\nint a;\r\n";
  const utf16 = Buffer.from(`\ufeff${text}`, "utf16le");
  for (const bytes of [
    text,
    `\ufeff${text}`,
    text.replaceAll("\n", ""),
    utf16,
    Buffer.from(utf16).swap16(),
  ]) {
    const program = await readSourceFile(new File([bytes], "Game.C"));
    assert.deepEqual(program, { language: "c", title: "Game.C", source: "// é🎮\nint a;\n" });
  }
});

test("a file that is refused is named, with the cause", async () => {
  const open = (name, bytes) => readSourceFile(new File([bytes], name));
  await assert.rejects(
    open("a.py", ""),
    /^Error: a\.py was not opened: .*\.js \.mjs \.ts \.mts \.c \.json/,
  );
  await assert.rejects(open("a.c", "x".repeat(256 * 1024 + 1)), /over 256 KiB/);
  await assert.rejects(open("a.js", Buffer.from("café", "latin1")), /not text in UTF-8/);
  await assert.rejects(open("a.js", "\0asm"), /not text/);
});

test("a shared program is itself after a reload, and a duplicate never takes its edits", async () => {
  const shared = new SharedStorage();
  const tab = openTab(shared.open());
  tab.type("mine");
  const original = tab.session.current;
  tab.session.duplicate(original);
  const duplicate = tab.session.current;
  tab.session.open(original);
  const link = await tab.session.share();

  const typeAfterOpening = async (last) => {
    const fresh = openTab(shared.open());
    await fresh.session.openLink(link, last);
    fresh.type("!");
    return fresh.session.current.id;
  };
  assert.equal(await typeAfterOpening(original), original.id);
  // Now only the duplicate has the link's text.
  for (const last of [original, undefined]) {
    assert.ok(![original.id, duplicate.id].includes(await typeAfterOpening(last)));
  }
  assert.equal(tab.programs.get(duplicate.id).source, duplicate.source);
});

const FILED = fixture("programs-file-v1.json");
const openAll = (contents) => {
  const isBytes = typeof contents === "string" || Buffer.isBuffer(contents);
  return readSourceFile(new File([isBytes ? contents : JSON.stringify(contents)], "all.json"));
};

test("version 1's file of programs is still read, and still written the same way", async () => {
  const text = JSON.stringify(FILED, undefined, 2).replaceAll("\n", "\r\n");
  for (const contents of [FILED, `\ufeff${text}`, Buffer.from(`\ufeff${text}`, "utf16le")]) {
    const shared = new SharedStorage();
    programsIn(shared.open()).addAll(await openAll(contents));
    assert.deepEqual(JSON.parse(writeProgramsFile(programsIn(shared.open()).list())), FILED);
  }
});

test("a file's programs join the visitor's own, replace none, and are added only once", async () => {
  const tab = openTab(new SharedStorage().open());
  tab.session.create({ language: "ts", title: "Typed", source: "// newer" });
  tab.session.addAll(await openAll(FILED));
  assert.equal(tab.notice.text, "3 programs were added.");
  tab.session.addAll(await openAll(FILED));
  assert.equal(tab.notice.text, "0 programs were added. 3 were here already.");
  assert.deepEqual(texts(tab.programs.list().filter(({ language }) => language === "ts")).sort(), [
    ["Typed 2", FILED.programs[1].source],
    ["Typed", "// newer"],
  ]);
  assert.equal(tab.text, "// newer");
});

test("programs that find no room are still listed, and are known to be unsaved", async () => {
  const programs = programsIn(new SharedStorage({}, 150).open());
  programs.addAll(await openAll(FILED));
  assert.deepEqual([programs.list().length, programs.hasUnsaved], [3, true]);
});

test("a file of programs that has any fault is refused whole, with the cause", async () => {
  const [first] = FILED.programs;
  const withSecond = (fields) => ({ ...FILED, programs: [first, { ...first, ...fields }] });
  const cases = [
    [JSON.stringify(FILED).slice(0, -9), /^Error: all\.json was not opened: it is damaged or cut/],
    ["null", /not a file that “Save all” has made/],
    [{ traceEvents: [] }, /not a file that “Save all” has made/],
    [{ ...FILED, version: 2 }, /its version is 2, and this playground reads version 1/],
    [withSecond({ language: "rust" }), /"language" of its program 2 is not one of js, ts, c/],
    [withSecond({ source: undefined }), /"source" of its program 2 is not text/],
    [withSecond({ changedAt: 1e300 }), /"changedAt" of its program 2 is not a time/],
    [{ ...FILED, programs: [null] }, /"language" of its program 1/],
    [{ ...FILED, programs: Array(10_001).fill(0) }, /over 10,000 programs/],
    [" ".repeat(2 ** 24 + 1), /over 16 MiB/],
  ];
  for (const [contents, message] of cases) await assert.rejects(openAll(contents), message);
});

test("a download is named after its program, in letters that any system takes", () => {
  const titles = ["Channels (edited)", "Game.C", "../é 漢: a*b", "v1.2", "…"];
  assert.deepEqual(
    titles.map((title) => fileStemOf({ title })),
    ["channels-edited", "game", "é-漢-a-b", "v1-2", "program"],
  );
});

import "framewise/inspector";
import { Editor } from "./editor/editor.ts";
import { migrateDrafts } from "./formats/drafts-v1.ts";
import { OwnPrograms } from "./formats/own-programs.ts";
import { Saved } from "./formats/saved.ts";
import { element, guardDoubleClicks, onClick } from "./page/dom.ts";
import { setUpDownloads } from "./page/downloads.ts";
import { acceptUndo } from "./page/notice.ts";
import { Player } from "./page/player.ts";
import { ProgramList } from "./page/program-list.ts";
import { setUpTheme } from "./page/theme.ts";
import { Workspace } from "./page/workspace.ts";

const storage = () => localStorage;
const saved = new Saved(storage);
const programs = new OwnPrograms(storage);
migrateDrafts(storage, programs, saved);
setUpTheme(saved);
guardDoubleClicks();

const editor = new Editor(element("#editor"));
const player = new Player(editor);
const workspace = new Workspace(editor, player, programs, saved);
const list = new ProgramList(workspace.session, programs);
workspace.onRefresh = () => list.refresh();
setUpDownloads(() => workspace.session.current);

onClick("#run", () => workspace.run());
onClick("#stop", () => player.stop());
onClick("#next", () => workspace.openNext());
onClick("#reset", () => workspace.reset());
onClick("#share", () => workspace.share());

addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey)) return;
  if (event.key === "Enter") {
    event.preventDefault();
    workspace.run();
  }
  // Once the editor has nothing of its own to undo, the key undoes a Reset or a deletion.
  const isInField = event.composedPath()[0] instanceof HTMLInputElement;
  if (event.key === "z" && !event.shiftKey && !isInField && editor.isUntouched) acceptUndo();
});

workspace.openAddress();

import "framewise/inspector";
import { Editor } from "./editor/editor.ts";
import { Saved } from "./formats/saved.ts";
import { element, onClick } from "./page/dom.ts";
import { Player } from "./page/player.ts";
import { setUpTheme } from "./page/theme.ts";
import { Workspace } from "./page/workspace.ts";

const saved = new Saved(() => localStorage);
setUpTheme(saved);

const editor = new Editor(element("#editor"));
const player = new Player(editor);
const workspace = new Workspace(editor, player, saved);

onClick("#run", () => workspace.run());
onClick("#stop", () => player.stop());
onClick("#next", () => workspace.openNext());
onClick("#reset", () => workspace.discardDraft());
onClick("#download", () => workspace.download());
onClick("#share", () => workspace.share());

addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  workspace.run();
});

workspace.begin();

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, redoDepth, undoDepth } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import {
  forEachDiagnostic,
  lintKeymap,
  type Diagnostic as Mark,
  setDiagnostics,
} from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension, Transaction } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import type { Diagnostic } from "../diagnostic.ts";
import type { Language } from "../program.ts";
import type { Waits } from "../run/protocol.ts";
import { completion } from "./completion.ts";
import { loadLanguage } from "./languages.ts";
import { theme } from "./theme.ts";
import { markAsRun, positionOfLine, setSelectedLine, setWaits, waitGutter } from "./wait-gutter.ts";

/** Tab is left to move the focus, and Mod-Enter to the page. */
const keys = keymap.of([
  ...closeBracketsKeymap,
  ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"),
  ...historyKeymap,
  ...searchKeymap,
  ...lintKeymap,
]);

const basics: Extension = [
  lineNumbers(),
  waitGutter,
  EditorView.lineWrapping,
  history(),
  drawSelection(),
  highlightActiveLine(),
  // A shared program must not be able to hide code behind direction marks.
  highlightSpecialChars(),
  indentOnInput(),
  bracketMatching(),
  closeBrackets(),
  completion,
  keys,
  theme,
  EditorView.contentAttributes.of({ "aria-label": "Program", tabindex: "0" }),
];

export class Editor {
  readonly #view: EditorView;
  #isSelectionNew = true;
  onEdit: () => void = () => {};

  constructor(parent: HTMLElement) {
    this.#view = new EditorView({ parent });
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  /** Shows another program, with an undo history of its own. Resolves once it is highlighted. */
  async open(language: Language, text: string): Promise<void> {
    // This compartment belongs to this one state, so a grammar that comes too late has no effect.
    const grammar = new Compartment();
    const listener = EditorView.updateListener.of(({ docChanged }) => docChanged && this.onEdit());
    const extensions = [basics, listener, grammar.of([])];
    this.#view.setState(EditorState.create({ doc: text, extensions }));
    this.#view.scrollDOM.scrollTo(0, 0);
    const support = await loadLanguage[language]();
    if (grammar.get(this.#view.state))
      this.#view.dispatch({ effects: grammar.reconfigure(support) });
  }

  /** Whether nothing has been typed since the program was opened. */
  get isUntouched(): boolean {
    return undoDepth(this.#view.state) + redoDepth(this.#view.state) === 0;
  }

  /** Takes on text that was typed elsewhere. Only what differs changes, so the cursor stays. */
  follow(text: string): void {
    const old = this.text;
    const shorter = Math.min(old.length, text.length);
    let from = 0;
    let tail = 0;
    while (from < shorter && old[from] === text[from]) from++;
    while (from + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    const changes = { from, to: old.length - tail, insert: text.slice(from, text.length - tail) };
    this.#view.dispatch({ changes, annotations: Transaction.addToHistory.of(false) });
  }

  /** From now on, line numbers refer to the present text, whatever is typed later. */
  beginRun(): void {
    this.#view.dispatch({ effects: markAsRun.of(null) }, setDiagnostics(this.#view.state, []));
  }

  /** Adds to what has been underlined since the run began. */
  underline(diagnostics: Diagnostic[]): void {
    const { state } = this.#view;
    const marks: Mark[] = diagnostics.flatMap(({ line, column = 0, severity, message }) => {
      const start = positionOfLine(state, line);
      if (start === undefined) return [];
      const end = state.doc.lineAt(start).to;
      // A fault past the last character, such as a missing semicolon, is shown under that one.
      const from = Math.max(start, Math.min(start + column, end - 1));
      const to = Math.min(Math.max(state.wordAt(from)?.to ?? 0, from + 1), end);
      return [{ from, to, severity, message }];
    });
    forEachDiagnostic(state, (earlier, from, to) => marks.push({ ...earlier, from, to }));
    this.#view.dispatch(setDiagnostics(state, marks));
  }

  showWaits(waits: Waits | undefined): void {
    this.#view.dispatch({ effects: setWaits.of(waits) });
  }

  /** Marks the line of the coroutine that is selected in the inspector. */
  select(line: number | undefined): void {
    this.#view.dispatch({ effects: setSelectedLine.of(line) });
    // Only a new selection scrolls: following a coroutine from wait to wait would fight the reader.
    if (this.#isSelectionNew) this.#reveal(line);
    this.#isSelectionNew &&= line === undefined;
  }

  /** Lets the next selected line scroll into view. */
  expectSelection(): void {
    this.#isSelectionNew = true;
  }

  goToLine(line: number): void {
    const anchor = positionOfLine(this.#view.state, line);
    if (anchor === undefined) return;
    // On a phone, the toolbar and the fault's banner cover the edges of the screen.
    const effects = EditorView.scrollIntoView(anchor, { y: "center" });
    this.#view.dispatch({ selection: { anchor }, effects });
    this.#view.focus();
  }

  /** Scrolls the editor alone: on a phone, the page must stay with the inspector. */
  #reveal(line: number | undefined): void {
    const position = positionOfLine(this.#view.state, line);
    if (position === undefined) return;
    const { scrollDOM } = this.#view;
    const { top, bottom } = this.#view.lineBlockAt(position);
    const { scrollTop, clientHeight } = scrollDOM;
    const margin = bottom - top;
    if (top >= scrollTop && bottom + margin <= scrollTop + clientHeight) return;
    scrollDOM.scrollTop = top - clientHeight / 2;
  }
}

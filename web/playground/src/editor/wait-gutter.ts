// How many coroutines wait on each line. The counts are about the text that was run, so they are
// carried through whatever has been typed since.
import {
  type ChangeDesc,
  type EditorState,
  MapMode,
  RangeSet,
  StateEffect,
  StateField,
  type Text,
} from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, gutter } from "@codemirror/view";
import type { Waits } from "../run/protocol.ts";

/** Takes the present text as the one that later line numbers refer to. */
export const markAsRun = StateEffect.define<null>();
export const setWaits = StateEffect.define<Waits | undefined>();
export const setSelectedLine = StateEffect.define<number | undefined>();

interface Tracked {
  ran: Text;
  changesSince: ChangeDesc;
  waits?: Waits;
  selectedLine?: number;
}

const asRun = (state: EditorState): Tracked => ({
  ran: state.doc,
  changesSince: state.changes().desc,
});

const tracked = StateField.define<Tracked>({
  create: asRun,
  update(value, { effects, changes, docChanged, state }) {
    if (docChanged) value = { ...value, changesSince: value.changesSince.composeDesc(changes) };
    for (const effect of effects) {
      if (effect.is(markAsRun)) value = asRun(state);
      if (effect.is(setWaits)) value = { ...value, waits: effect.value };
      if (effect.is(setSelectedLine)) value = { ...value, selectedLine: effect.value };
    }
    return value;
  },
});

/** Where a line of the text that was run now begins. Undefined if it has been deleted. */
export function positionOfLine(state: EditorState, line: number | undefined): number | undefined {
  const { ran, changesSince } = state.field(tracked);
  if (line === undefined || line < 1 || line > ran.lines) return undefined;
  const { from, text } = ran.line(line);
  const firstCharacter = from + text.length - text.trimStart().length;
  const position = changesSince.mapPos(firstCharacter, 1, MapMode.TrackAfter);
  return position === null ? undefined : state.doc.lineAt(position).from;
}

const compact = new Intl.NumberFormat("en", { notation: "compact" });

class Count extends GutterMarker {
  constructor(readonly count: number) {
    super();
  }

  override eq(other: Count): boolean {
    return other.count === this.count;
  }

  override toDOM(): Node {
    const badge = document.createElement("span");
    badge.className = "cm-wait-count";
    badge.textContent = compact.format(this.count);
    badge.title = `${this.count} ${this.count === 1 ? "coroutine waits" : "coroutines wait"} here`;
    return badge;
  }
}

function markers({ state }: EditorView): RangeSet<Count> {
  const counts = [...(state.field(tracked).waits ?? [])];
  const ranges = counts.flatMap(([line, count]) => {
    const position = positionOfLine(state, line);
    return position === undefined ? [] : [new Count(count).range(position)];
  });
  return RangeSet.of(ranges, true);
}

const selectedLine = EditorView.decorations.compute([tracked], (state) => {
  const position = positionOfLine(state, state.field(tracked).selectedLine);
  const highlight = Decoration.line({ class: "cm-selected-wait" });
  return Decoration.set(position === undefined ? [] : [highlight.range(position)]);
});

export const waitGutter = [tracked, selectedLine, gutter({ class: "cm-waits", markers })];

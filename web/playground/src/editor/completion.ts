import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionSource,
  ifNotIn,
  moveCompletionSelection,
  selectedCompletion,
} from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { type EditorView, keymap } from "@codemirror/view";

/** One name of the API, as the site's build reads it from the headers or the types. */
export interface ApiEntry {
  name: string;
  kind: "function" | "constant" | "type" | "member";
  signature: string;
  doc: string;
}

const MAX_MEANINGS = 3;
/** The first four are JavaScript's names for them, and the rest C's. */
const NOT_CODE = ["LineComment", "BlockComment", "String", "TemplateString", "comment", "string"];
const MEMBER_ACCESS = /([a-z_$][\w$]*|[)\]])(\??\.|->)\w*$/i;

function describe(meanings: ApiEntry[]): HTMLElement {
  const info = document.createElement("div");
  for (const { signature, doc } of meanings.slice(0, MAX_MEANINGS)) {
    info.appendChild(document.createElement("code")).textContent = signature;
    if (doc) info.appendChild(document.createElement("p")).textContent = doc.replaceAll("`", "");
  }
  return info;
}

/** A member that several types have is offered once, and explained for each. */
function toCompletions(entries: ApiEntry[]): Completion[] {
  return [...new Set(entries.map(({ name }) => name))].map((label) => ({
    label,
    info: () => describe(entries.filter(({ name }) => name === label)),
  }));
}

/** A variable that is named after a type, as `runner` is, is taken to be of that type. */
function membersFor(access: string, members: ApiEntry[]): ApiEntry[] {
  const variable = access.slice(0, access.indexOf(".") + 1).toLowerCase();
  const own = members.filter(({ signature }) => signature.toLowerCase().startsWith(variable));
  return own.length > 0 ? own : members;
}

/** Offers members after a dot or an arrow, and every other name elsewhere. */
export function apiCompletion(loadApi: () => Promise<{ api: ApiEntry[] }>): CompletionSource {
  return ifNotIn(NOT_CODE, async (context) => {
    const word = context.matchBefore(/\w+/);
    const access = context.matchBefore(MEMBER_ACCESS);
    if (!access && !context.explicit && !/^\D/.test(word?.text ?? "")) return null;
    const { api } = await loadApi();
    const members = api.filter(({ kind }) => kind === "member");
    const names = api.filter(({ kind }) => kind !== "member");
    const options = toCompletions(access ? membersFor(access.text, members) : names);
    return { from: word?.from ?? context.pos, options, validFor: /^\w*$/ };
  });
}

function acceptChosenOrFirst(view: EditorView): boolean {
  if (!selectedCompletion(view.state)) moveCompletionSelection(true)(view);
  return acceptCompletion(view);
}

/**
 * The list opens with nothing chosen. What has been typed may be a whole name of the program's own,
 * as `max` is beside `maxCoroutines`, and then Enter must end the line.
 */
export const completion: Extension = [
  autocompletion({ icons: false, selectOnOpen: false }),
  keymap.of([{ key: "Tab", run: acceptChosenOrFirst }]),
];

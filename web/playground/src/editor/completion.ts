import { type Completion, type CompletionSource, ifNotIn } from "@codemirror/autocomplete";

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

/** The editor knows no types, so a member that several of them have is explained for each. */
function toCompletions(entries: ApiEntry[]): Completion[] {
  return [...new Set(entries.map(({ name }) => name))].map((label) => ({
    label,
    info: () => describe(entries.filter(({ name }) => name === label)),
  }));
}

/** Offers members after a dot or an arrow, and every other name elsewhere. */
export function apiCompletion(api: ApiEntry[]): CompletionSource {
  const members = toCompletions(api.filter(({ kind }) => kind === "member"));
  const names = toCompletions(api.filter(({ kind }) => kind !== "member"));
  return ifNotIn(NOT_CODE, (context) => {
    const word = context.matchBefore(/\w+/);
    const isMember = context.matchBefore(MEMBER_ACCESS);
    if (!isMember && !context.explicit && !/^\D/.test(word?.text ?? "")) return null;
    const options = isMember ? members : names;
    return { from: word?.from ?? context.pos, options, validFor: /^\w*$/ };
  });
}

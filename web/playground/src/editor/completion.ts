import { type Completion, type CompletionSource, ifNotIn } from "@codemirror/autocomplete";

/** One name of the API, as the site's build reads it from the headers or the types. */
export interface ApiEntry {
  name: string;
  kind: "function" | "constant" | "type" | "member";
  signature: string;
  doc: string;
}

const NOT_CODE = ["LineComment", "BlockComment", "String", "TemplateString"];
const MEMBER_ACCESS = /([a-z_$][\w$]*|[)\]])(\??\.|->)\w*$/i;

function describe({ signature, doc }: ApiEntry): HTMLElement {
  const info = document.createElement("div");
  info.appendChild(document.createElement("code")).textContent = signature;
  if (doc) info.appendChild(document.createElement("p")).textContent = doc.replaceAll("`", "");
  return info;
}

const toCompletion = (entry: ApiEntry): Completion => ({
  label: entry.name,
  info: () => describe(entry),
});

/** Offers members after a dot or an arrow, and every other name elsewhere. */
export function apiCompletion(api: ApiEntry[]): CompletionSource {
  const members = api.filter(({ kind }) => kind === "member").map(toCompletion);
  const names = api.filter(({ kind }) => kind !== "member").map(toCompletion);
  return ifNotIn(NOT_CODE, (context) => {
    const word = context.matchBefore(/\w+/);
    const isMember = context.matchBefore(MEMBER_ACCESS);
    if (!isMember && !context.explicit && !/^\D/.test(word?.text ?? "")) return null;
    const options = isMember ? members : names;
    return { from: word?.from ?? context.pos, options, validFor: /^\w*$/ };
  });
}

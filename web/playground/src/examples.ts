import { precompiled } from "#generated/examples.js";
import { tourIn } from "../examples/tour.ts";
import type { Example, Language } from "./program.ts";

const sources = import.meta.glob<string>("../examples/*/*", {
  query: "?raw",
  import: "default",
  eager: true,
});

/** What a new program begins as. */
export const STARTERS: Record<Language, string> = {
  js: sources["../examples/starters/main.js"],
  ts: sources["../examples/starters/main.ts"],
  c: sources["../examples/starters/main.c"],
};

/** Types are not checked here, so any JavaScript example serves for TypeScript too. */
export function examplesIn(language: Language): Example[] {
  return tourIn(language).map(({ id, title }) => {
    const sourceIn = (folder: Language) => sources[`../examples/${folder}/${id}.${folder}`];
    const source = sourceIn(language) ?? sourceIn("js");
    return { kind: "example", language, id, title, source };
  });
}

/** The module that the site's build made from this C source, if it is an unedited example. */
export async function fetchPrecompiled(source: string, signal: AbortSignal) {
  const example = examplesIn("c").find((each) => each.source === source);
  if (!example) return undefined;
  const response = await fetch(precompiled[example.id], { signal }).catch(() => undefined);
  if (!response?.ok) throw new Error("The example could not be loaded. Check your connection.");
  return new Uint8Array(await response.arrayBuffer());
}

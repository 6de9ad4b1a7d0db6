import { precompiled } from "#generated/examples.js";
import { TOUR } from "../examples/tour.ts";
import type { Language, Program } from "./program.ts";

const sources = import.meta.glob<string>("../examples/*/*", {
  query: "?raw",
  import: "default",
  eager: true,
});

export function examplesIn(language: Language): Program[] {
  return TOUR.map(({ id, title }, index) => {
    const source = sources[`../examples/${language}/${id}.${language}`];
    return { language, id, title: `${index + 1}. ${title}`, source };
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

import { indentUnit, type LanguageSupport } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import type { Language } from "../program.ts";
import { apiCompletion } from "./completion.ts";

function combine(
  support: LanguageSupport,
  api: Parameters<typeof apiCompletion>[0],
  indent: string,
): Extension {
  const completion = support.language.data.of({ autocomplete: apiCompletion(api) });
  return [support, completion, indentUnit.of(indent)];
}

async function loadScript(typescript: boolean): Promise<Extension> {
  const { javascript } = await import("@codemirror/lang-javascript");
  return combine(javascript({ typescript }), () => import("#generated/js-api.js"), "  ");
}

/** Each grammar is fetched when first needed, and its completions when something is first typed. */
export const loadLanguage: Record<Language, () => Promise<Extension>> = {
  js: () => loadScript(false),
  ts: () => loadScript(true),
  async c() {
    const { cLanguage } = await import("./c-language.ts");
    return combine(cLanguage, () => import("#generated/c-api.js"), "    ");
  },
};

import { indentUnit, type LanguageSupport } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import type { Language } from "../program.ts";
import { type ApiEntry, apiCompletion } from "./completion.ts";

function combine(support: LanguageSupport, api: ApiEntry[], indent: string): Extension {
  const completion = support.language.data.of({ autocomplete: apiCompletion(api) });
  return [support, completion, indentUnit.of(indent)];
}

/** Each grammar and its completions are fetched when first needed. */
export const loadLanguage: Record<Language, () => Promise<Extension>> = {
  async js() {
    const [{ javascript }, { api }] = await Promise.all([
      import("@codemirror/lang-javascript"),
      import("#generated/js-api.js"),
    ]);
    return combine(javascript(), api, "  ");
  },
  async c() {
    const [{ cLanguage }, { api }] = await Promise.all([
      import("./c-language.ts"),
      import("#generated/c-api.js"),
    ]);
    return combine(cLanguage, api, "    ");
  },
};

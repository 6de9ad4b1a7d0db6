// A tokenizer serves C better than a grammar: no parser can make sense of FW_COROUTINE's arguments.
import { LanguageSupport, StreamLanguage } from "@codemirror/language";
import { c } from "@codemirror/legacy-modes/mode/clike";

/** The names of these libraries that are not called are their types. */
const LIBRARY_NAME = /^(fw|stage)_/;

const language = StreamLanguage.define({
  ...c,
  token(stream, state) {
    const style = c.token(stream, state);
    if (style !== "variable" && style !== "def") return style;
    if (stream.peek() === "(") return "variableName.function";
    return LIBRARY_NAME.test(stream.current()) ? "typeName" : "variableName";
  },
});

export const cLanguage = new LanguageSupport(language);

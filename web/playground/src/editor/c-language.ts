// A tokenizer serves C better than a grammar: no parser can make sense of FW_COROUTINE's arguments.
import { LanguageSupport, StreamLanguage, type StreamParser } from "@codemirror/language";
import { c } from "@codemirror/legacy-modes/mode/clike";

/** The names of these libraries that are not called are their types. */
const LIBRARY_NAME = /^(fw|stage)_/;

/** Adds calls and the libraries' types to a tokenizer of C or C++, and any `keywords` it lacks. */
export function withLibraryNames<State>(base: StreamParser<State>, keywords?: RegExp) {
  return StreamLanguage.define<State>({
    ...base,
    token(stream, state) {
      const style = base.token(stream, state);
      if (style !== "variable" && style !== "def") return style;
      if (keywords?.test(stream.current())) return "keyword";
      if (stream.peek() === "(") return "variableName.function";
      return LIBRARY_NAME.test(stream.current()) ? "typeName" : "variableName";
    },
  });
}

export const cLanguage = new LanguageSupport(withLibraryNames(c));

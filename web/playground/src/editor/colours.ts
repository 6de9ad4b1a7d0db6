import { tags } from "@lezer/highlight";

/** The custom property of theme.css that colours each kind of token, here and in the manual. */
export const CODE_COLOURS = [
  { tag: tags.comment, colour: "muted" },
  { tag: [tags.keyword, tags.meta], colour: "code-keyword" },
  { tag: [tags.variableName, tags.propertyName].map(tags.function), colour: "code-function" },
  { tag: [tags.typeName, tags.className], colour: "code-type" },
  { tag: [tags.string, tags.character, tags.regexp], colour: "code-string" },
  { tag: [tags.number, tags.bool, tags.null, tags.atom, tags.escape], colour: "code-number" },
];

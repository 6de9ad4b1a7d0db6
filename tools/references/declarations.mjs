// Reads the declarations of a C header, a C++ header or a .d.ts file, with their doc comments. It
// knows brackets and comments, and relies on the formatter for the rest.

/** @typedef {"c" | "cpp" | "ts"} Language */

/**
 * @typedef {object} Declaration
 * @property {string} name
 * @property {string} code Its signature. That of a struct, an enum or an interface is all of it.
 * @property {string} comment Without the comment marks.
 * @property {boolean} follows Whether it comes straight after another, with no comment or gap.
 * @property {Declaration[]} members The public ones, of a class.
 */

const TOKEN =
  /\/\/.*|\/\*[\s\S]*?\*\/|^#(?:.*\\\n)*.*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'|\n\s*\n|[\w$]+|\S/gm;
const NOISE =
  /\b(?:export|declare|inline|explicit|friend|FW_(?:MUST_USE|NORETURN|DATA|GIVES_TASK|TASK_TYPE|NOINLINE)_)\s+|\s*(?:noexcept\b|FW_PRINTF_\(\d+\)|FW_IS_KEPT_)|\[\[nodiscard\]\] |static (?=inline)/g;

/** @param {string} comment */
const withoutMarks = (comment) =>
  comment.replaceAll(/^ *(?:\/\/\/|\/\*\*|\*(?!\/)) ?| *\*\/$/gm, "");

/**
 * Takes out the noise. Lines that the formatter had aligned with a bracket are joined first.
 * @param {string} code
 * @param {number} indent
 */
function tidy(code, indent) {
  const lines = code.replaceAll(new RegExp(`\\n {${indent}}`, "g"), "\n");
  const isBlock = /\{$/m.test(lines);
  return (isBlock ? lines : lines.replaceAll(/\s*\n\s*/g, " "))
    .replaceAll(NOISE, "")
    .replaceAll(/\/\* (\w+) \*\//g, "$1")
    .replace(/requires detail::\S+ /, "")
    .replaceAll("detail::value_of<T>", "T")
    .replace(/detail::\w+(?:<\w+>)? (?=\w+\()/, "auto ")
    .replace(/, detail::source_location .*current\(\)/, "")
    .replace("[DISPOSE]", "[Symbol.dispose]")
    .trim();
}

/** @param {string} code */
function nameOf(code) {
  let head = code;
  // Only innermost pairs match, so this takes a nest apart from the inside.
  for (let before = ""; head !== before; ) {
    before = head;
    head = head.replaceAll(/(?<=\w)<[^<>]*>|^template <[^<>]*>\s/g, "");
  }
  const found =
    head.match(/^#define (\w+)/) ??
    head.match(/^enum \{\s*(\w+)/) ??
    head.match(
      /^(?:abstract |typedef )?(?:struct|class|enum|interface|type|using) (\w+)\b(?! \*|::)/,
    ) ??
    head.match(/(operator(?: \w+|\(\)|[^\s(]+)|~?[\w$]+|\[[\w.]+\])\??\s*(?:[(;=]|:(?!:))/);
  return found?.[1] ?? "";
}

class Reader {
  /**
   * @param {string} text
   * @param {Language} language
   */
  constructor(text, language) {
    this.language = language;
    this.text = text;
    this.tokens = [...text.matchAll(TOKEN)];
    this.at = 0;
  }

  peek() {
    return this.tokens[this.at]?.[0];
  }

  /** Where the next token begins. */
  get offset() {
    return this.tokens[this.at]?.index ?? this.text.length;
  }

  /**
   * Moves on to the first of `stops` that is outside any brackets.
   * @param {string} stops
   */
  skipTo(stops) {
    for (let depth = 0; this.peek(); this.at++) {
      const token = this.peek();
      if (depth === 0 && token.length === 1 && stops.includes(token)) return;
      if ("([{".includes(token)) depth++;
      if (")]}".includes(token)) depth--;
    }
  }

  skipBlock() {
    this.at++;
    this.skipTo("}");
    this.at++;
  }

  /**
   * Reads up to the end of the file, or of a class or a namespace.
   * @param {boolean} isPublic
   * @returns {Declaration[]}
   */
  readAll(isPublic = true) {
    /** @type {Declaration[]} */
    const found = [];
    let comment = "";
    let follows = false;
    while (this.peek() && this.peek() !== "}") {
      const token = this.peek();
      const isLabel = /^(public|protected|private)$/.test(token) && this.language === "cpp";
      if (/^(\/\/\/(?!<)|\/\*\*)/.test(token)) {
        comment += `${withoutMarks(token)}\n`;
        follows = false;
        this.at++;
      } else if (token.startsWith("/") || /^#(?!define)|^;/.test(token)) {
        this.at++;
      } else if (isLabel || token.trim() === "") {
        if (isLabel) isPublic = token === "public";
        [comment, follows] = ["", false];
        this.at += isLabel ? 2 : 1;
      } else if (
        /^FW_[A-Z_]+_$/.test(token) &&
        /^\w+(\(.*\))?\n/.test(this.text.slice(this.offset))
      ) {
        const end = this.text.indexOf("\n", this.offset);
        while (this.offset < end) this.at++;
      } else {
        const read = this.readOne().filter(({ code }) => isPublic || code.startsWith("virtual"));
        if (read[0] && !read[0].comment)
          Object.assign(read[0], { comment: comment.trim(), follows });
        found.push(...read);
        // A .d.ts file has no gaps.
        [comment, follows] = ["", this.language !== "ts"];
      }
    }
    this.at++;
    return found;
  }

  /**
   * A namespace gives all that is in it.
   * @returns {Declaration[]}
   */
  readOne() {
    const isTypeScript = this.language === "ts";
    const start = this.offset;
    const indent = start - this.text.lastIndexOf("\n", start) - 1;
    const soFar = () => this.text.slice(start, this.offset);
    /** @type {(code: string, members?: Declaration[]) => Declaration[]} */
    const declare = (raw, members = []) => {
      const code = tidy(raw, indent);
      return [{ name: nameOf(code), code, comment: "", follows: false, members }];
    };

    const macro = this.peek().match(/^#define \w+(?:\([^)]*\)|( \(?-?[\d.]+\)?$)?)/);
    if (macro) {
      // With -DFW_WAIT_LINES, a wait is wrapped in a macro of its own name.
      return this.tokens[this.at++][0].includes("FW_NOTED_") ? [] : declare(macro[0]);
    }
    if (this.peek() === "#") this.at++;
    this.skipTo(";{");
    const head = soFar().trim();
    const kind = head.match(
      /(?<![<,] ?|enum )\b(namespace|class|struct|enum|interface|global)\b[^(]*$/,
    )?.[1];
    const isClass = kind === "class" || (kind === "struct" && this.language === "cpp");
    if (this.peek() === "{" && (kind === "namespace" || isClass)) {
      this.at++;
      const inside = this.readAll(kind !== "class" || isTypeScript);
      if (kind === "namespace") return head.endsWith("detail") ? [] : inside;
      const object = this.text.slice(this.offset).match(/^(\w+);/)?.[1];
      if (!object) return declare(head.replace(/ : (?:public |private )?detail::.*/s, ""), inside);
      this.at++;
      return declare(`${head.replace("struct ", "")} ${object};`);
    }
    if (this.peek() === "{" && !kind && !isTypeScript) {
      this.skipBlock();
      // A constructor's list of members, and a body, are no part of a signature.
      return declare(`${head.replace(/(?<=\)|noexcept)\s+: .*/s, "")};`);
    }
    if (isTypeScript && (kind === "interface" || kind === "global")) this.skipBlock();
    else this.skipTo(";");
    const code = soFar().trim() + (this.peek() === ";" ? ";" : "");
    // A struct whose fields are private shows none.
    return declare(code.replace(/^typedef (struct \w+) \{[^}]*_[;[][^}]*\}/, "typedef $1"));
  }
}

/** What serves only the compiler or the library. */
const NO_ENTRY = [
  /^(import|private|global|static_assert|readonly name =|constructor\(\)|\w+Callback\(|\{)/,
  /^(template <.*> )?class \S+;$/,
  /^using (promise_type|[\w<>]+::)/,
  /detail::|struct std::|^\w+ \w+::\w+\(|\w_\(/,
  // A class's own paragraph says whether it can be copied or moved.
  /~|operator=\(|^(\w+)\((const )?\1 &&?(other)?\)/,
];

/**
 * @param {Declaration[]} declarations
 * @returns {Declaration[]}
 */
const onlyPublic = (declarations) =>
  declarations
    .filter(({ name }) => /^(?!FRAMEWISE_).*[^_]$/.test(name))
    .filter(({ code }) => !NO_ENTRY.some((pattern) => pattern.test(code)))
    .map((each) => ({ ...each, members: onlyPublic(each.members) }));

/**
 * Leaves out the names that end in an underscore, and all that is in a namespace `detail`.
 * @param {string} text
 * @param {Language} language
 */
export const readDeclarations = (text, language) =>
  onlyPublic(new Reader(text, language).readAll());

// Prepares a visitor's module for the worker. Every edit stays within its line, so the line
// numbers in stack traces remain true.
import {
  type AnyNode,
  type CallExpression,
  type ExpressionStatement,
  type Identifier,
  type Literal,
  type Node,
  parse,
  type YieldExpression,
} from "acorn";
import { ancestor as walk } from "acorn-walk";
import type { Diagnostic } from "../diagnostic.ts";

/** The global through which an instrumented module reaches its `Probes`. */
export const PROBES = "__playground";

export interface Probes {
  /** Called just before each yield, with the value that it passes on. */
  wait(line: number, value?: unknown): unknown;
  /** Called just before each call, with its last argument, and passes that on. */
  call(line: number, value: unknown): unknown;
  /** Called with the result of calling a generator function, whose name only V8 could tell. */
  name(name: string, value: unknown): unknown;
  /** Called with the result of a call that is a whole statement. */
  drop(line: number, column: number, value: unknown): void;
  /** Called as each function begins. */
  step(line: number): void;
  /** Called before a loop, and in each of its turns. */
  enter(id: number): void;
  turn(id: number, line: number): void;
  /** Called with what is about to be thrown, and passes it on. */
  throw(line: number, value: unknown): unknown;
  /** Likewise with what is about to be awaited. */
  await(line: number, value: unknown): unknown;
}

export interface Module {
  url: string;
  names: string[];
}

/** What may be imported. Workers have no import maps, so specifiers are replaced by URLs. */
export type Importable = Map<string, Module>;

export type Instrumented = { code: string } | { errors: Diagnostic[] };

/** The order of edits that fall on one position. */
enum Rank {
  EndOfExpression,
  Semicolon,
  EndOfBlock,
  Opening,
}

/** Those that take something out of a list, which may be a wait that is no longer wanted. */
const REMOVERS = ["pop", "shift"];

const lineOf = ({ loc }: Node) => loc?.start.line;
const nameOf = (node?: AnyNode | null) => (node && "name" in node ? String(node.name) : "");
/** The `start` of `runner.start(hero)`. */
const lastPartOf = ({ callee }: CallExpression) =>
  callee.type === "MemberExpression" ? callee.property : callee;

/** It must be given each node after those inside it. */
class Rewriter {
  readonly errors: Diagnostic[] = [];
  /** The names that the program declares, in any scope. */
  readonly declared = new Set<string>();
  readonly #edits: { start: number; end: number; text: string; rank: Rank; order: number }[] = [];

  constructor(private readonly importable: Importable) {}

  insert(start: number, text: string, rank: Rank, end = start): void {
    // What is outside opens first, and closes last.
    const order = rank === Rank.Opening ? -this.#edits.length : this.#edits.length;
    this.#edits.push({ start, end, text, rank, order });
  }

  /** Sends an expression through a probe, which is first given `values`. */
  pass(probe: keyof Probes, values: unknown[], { start, end }: Node): void {
    this.insert(start, ` ${PROBES}.${probe}(${values},(`, Rank.Opening);
    this.insert(end, "))", Rank.EndOfExpression);
  }

  markYield(node: YieldExpression): void {
    if (node.argument) this.pass("wait", [lineOf(node)], node.argument);
    else this.insert(node.end, ` ${PROBES}.wait(${lineOf(node)})`, Rank.EndOfExpression);
  }

  /** The last argument is the last thing to run before the call itself. */
  markCall(node: CallExpression): void {
    const last = node.arguments.at(-1);
    const line = lineOf(lastPartOf(node));
    if (last) this.pass("call", [line], last.type === "SpreadElement" ? last.argument : last);
    else this.insert(node.end - 1, `...${PROBES}.call(${line},[])`, Rank.Opening);
  }

  markStatement({ expression }: ExpressionStatement): void {
    const inner = expression.type === "AwaitExpression" ? expression.argument : expression;
    const call = inner.type === "ChainExpression" ? inner.expression : inner;
    if (call.type !== "CallExpression") return;
    const name = lastPartOf(call);
    if (REMOVERS.includes(nameOf(name))) return;
    this.pass("drop", [lineOf(name), name.loc?.start.column], expression);
  }

  /** `statement` is the loop with its labels, which must stay next to it. */
  guardLoop(loop: Node & { body: Node }, statement: Node): void {
    this.#precede(loop.body, `turn(${loop.start},${lineOf(loop)})`);
    this.#precede(statement, `enter(${loop.start})`);
  }

  guardFunction(node: Node & { body: Node }): void {
    const { body } = node;
    const step = `${PROBES}.step(${lineOf(node)})`;
    if (body.type === "BlockStatement") {
      this.insert(body.start + 1, `${step};`, Rank.Opening);
    } else {
      this.insert(body.start, `(${step},`, Rank.Opening);
      this.insert(body.end, ")", Rank.EndOfExpression);
    }
  }

  redirect(specifier: Literal, bindings: AnyNode[] = []): void {
    const module = this.importable.get(String(specifier.value));
    if (!module) {
      const known = new Intl.ListFormat("en-GB").format(
        [...this.importable.keys()].map((name) => `"${name}"`),
      );
      this.#refuse(specifier, `cannot import ${specifier.raw}: the playground has only ${known}`);
      return;
    }
    for (const binding of bindings) {
      const name = importedName(binding);
      if (name === undefined || module.names.includes(name)) continue;
      this.#refuse(binding, `${specifier.raw} has no export named '${name}'`);
    }
    this.insert(specifier.start, JSON.stringify(module.url), Rank.Opening, specifier.end);
  }

  apply(source: string): string {
    let code = "";
    let copied = 0;
    this.#edits.sort((a, b) => a.start - b.start || a.rank - b.rank || a.order - b.order);
    for (const { start, end, text } of this.#edits) {
      code += source.slice(copied, start) + text;
      copied = end;
    }
    return code + source.slice(copied);
  }

  #precede({ start, end }: Node, probeCall: string): void {
    this.insert(start, `{${PROBES}.${probeCall};`, Rank.Opening);
    this.insert(end, "}", Rank.EndOfBlock);
  }

  #refuse(node: Node, message: string): void {
    this.errors.push({ severity: "error", message, ...node.loc?.start });
  }
}

function importedName(binding: AnyNode): string | undefined {
  if (binding.type === "ImportDefaultSpecifier") return "default";
  if (binding.type !== "ImportSpecifier") return undefined;
  const { imported } = binding;
  return imported.type === "Identifier" ? imported.name : String(imported.value);
}

function findGeneratorNames(tree: Node): Set<string> {
  const names = new Set<string>();
  const add = (key: AnyNode | null, value?: AnyNode | null) =>
    value && "generator" in value && value.generator && names.add(nameOf(key));
  walk(tree, {
    FunctionDeclaration: (node) => add(node.id, node),
    VariableDeclarator: ({ id, init }) => add(id, init),
    MethodDefinition: ({ key, value }) => add(key, value),
    Property: ({ key, value }) => add(key, value),
  });
  names.delete("");
  return names;
}

function rewrite(source: string, rewriter: Rewriter): void {
  const tree = parse(source, {
    ecmaVersion: "latest",
    sourceType: "module",
    locations: true,
    preserveParens: true,
    // Once a bare `yield` has an operand, the next line could be read as a part of it.
    onInsertedSemicolon: (position) => rewriter.insert(position, ";", Rank.Semicolon),
  });
  const guardLoop = (loop: Node & { body: Node }, _: unknown, ancestors: Node[]) => {
    const around = ancestors.findLastIndex((at) => at !== loop && at.type !== "LabeledStatement");
    rewriter.guardLoop(loop, ancestors[around + 1]);
  };
  const generatorNames = findGeneratorNames(tree);
  const declare = ({ name }: Identifier) => rewriter.declared.add(name);
  walk(tree, {
    Function: (node) => rewriter.guardFunction(node),
    Pattern: (node) => node.type === "Identifier" && declare(node),
    ThrowStatement: (node) => rewriter.pass("throw", [lineOf(node)], node.argument),
    AwaitExpression: (node) => rewriter.pass("await", [lineOf(node)], node.argument),
    YieldExpression: (node) => rewriter.markYield(node),
    CallExpression(node, _, ancestors) {
      rewriter.markCall(node);
      const name = nameOf(lastPartOf(node));
      // A probe in the middle of `a?.b().c` would undo its short circuit.
      if (!generatorNames.has(name) || ancestors.some(({ type }) => type === "ChainExpression"))
        return;
      rewriter.pass("name", [JSON.stringify(name)], node);
    },
    ExpressionStatement: (node) => rewriter.markStatement(node),
    WhileStatement: guardLoop,
    DoWhileStatement: guardLoop,
    ForStatement: guardLoop,
    ForOfStatement: guardLoop,
    ForInStatement: guardLoop,
    ImportDeclaration(node) {
      for (const { local } of node.specifiers) declare(local);
      rewriter.redirect(node.source, node.specifiers);
    },
    ImportExpression: (node) => node.source.type === "Literal" && rewriter.redirect(node.source),
    ExportAllDeclaration: (node) => rewriter.redirect(node.source),
    ExportNamedDeclaration: (node) => node.source && rewriter.redirect(node.source),
  });
}

/** `globals` has stand-ins for some globals, which the program is given by an import at its end. */
export function instrument(source: string, importable: Importable, globals?: Module): Instrumented {
  const rewriter = new Rewriter(importable);
  try {
    rewrite(source, rewriter);
  } catch (error) {
    if (!(error instanceof SyntaxError && "loc" in error)) throw error;
    const message = error.message.replace(/ \(\d+:\d+\)$/, "");
    return { errors: [{ severity: "error", message, ...(error.loc as object) }] };
  }
  const { errors, declared } = rewriter;
  if (errors.length > 0) return { errors };
  const names = globals?.names.filter((name) => !declared.has(name));
  const ending = globals ? `\n;import { ${names} } from ${JSON.stringify(globals.url)};` : "";
  return { code: rewriter.apply(source) + ending };
}

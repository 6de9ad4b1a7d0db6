// Prepares a visitor's module for the worker. Every edit stays within its line, so the line
// numbers in stack traces remain true.
import {
  type AnyNode,
  type Identifier,
  type Literal,
  type Node,
  parse,
  type YieldExpression,
} from "acorn";
import { simple as walk } from "acorn-walk";
import type { Diagnostic } from "../diagnostic.ts";

/** The global through which an instrumented module reaches its `Probes`. */
export const PROBES = "__playground";

export interface Probes {
  /** Called just before each yield, with the value that it passes on. */
  wait(line: number, value?: unknown): unknown;
  /** Called in every turn of a loop, and every call of a function. */
  step(line: number): void;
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
  Expression,
  Semicolon,
  Block,
}

class Rewriter {
  readonly errors: Diagnostic[] = [];
  /** The names that the program declares, in any scope. */
  readonly declared = new Set<string>();
  readonly #edits: { start: number; end: number; text: string; rank: Rank }[] = [];

  constructor(private readonly importable: Importable) {}

  insert(position: number, text: string, rank: Rank): void {
    this.#edits.push({ start: position, end: position, text, rank });
  }

  markYield({ argument, end, loc }: YieldExpression): void {
    const call = ` ${PROBES}.wait(${loc?.start.line},`;
    this.insert(argument?.start ?? end, call, Rank.Expression);
    this.insert(end, ")", Rank.Expression);
  }

  /** Sends the operand of a `throw` or an `await` through the probe of that name. */
  pass(probe: "throw" | "await", { argument, loc }: Node & { argument: Node }): void {
    this.insert(argument.start, ` ${PROBES}.${probe}(${loc?.start.line},(`, Rank.Expression);
    this.insert(argument.end, "))", Rank.Expression);
  }

  guardLoop({ body, loc }: Node & { body: Node }): void {
    this.insert(body.start, `{${PROBES}.step(${loc?.start.line});`, Rank.Block);
    this.insert(body.end, "}", Rank.Block);
  }

  guardFunction({ body, loc }: Node & { body: Node }): void {
    const step = `${PROBES}.step(${loc?.start.line})`;
    if (body.type === "BlockStatement") {
      this.insert(body.start + 1, `${step};`, Rank.Expression);
    } else {
      this.insert(body.start, `(${step},`, Rank.Expression);
      this.insert(body.end, ")", Rank.Expression);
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
    const { start, end } = specifier;
    this.#edits.push({ start, end, text: JSON.stringify(module.url), rank: Rank.Expression });
  }

  apply(source: string): string {
    let code = "";
    let copied = 0;
    this.#edits.sort((a, b) => a.start - b.start || a.rank - b.rank);
    for (const { start, end, text } of this.#edits) {
      code += source.slice(copied, start) + text;
      copied = end;
    }
    return code + source.slice(copied);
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

function rewrite(source: string, rewriter: Rewriter): void {
  const tree = parse(source, {
    ecmaVersion: "latest",
    sourceType: "module",
    locations: true,
    preserveParens: true,
    // Once a bare `yield` has an operand, the next line could be read as a part of it.
    onInsertedSemicolon: (position) => rewriter.insert(position, ";", Rank.Semicolon),
  });
  const guardLoop = (loop: Node & { body: Node }) => rewriter.guardLoop(loop);
  const declare = ({ name }: Identifier) => rewriter.declared.add(name);
  walk(tree, {
    Function: (node) => rewriter.guardFunction(node),
    Pattern: (node) => node.type === "Identifier" && declare(node),
    ThrowStatement: (node) => rewriter.pass("throw", node),
    AwaitExpression: (node) => rewriter.pass("await", node),
    YieldExpression: (node) => rewriter.markYield(node),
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

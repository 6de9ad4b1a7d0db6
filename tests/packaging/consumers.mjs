import { cp, readFile } from "node:fs/promises";
import { join } from "node:path";
import { buildWithCMake } from "../../tools/toolchain/cmake.mjs";
import { root } from "../../tools/toolchain/paths.mjs";
import { capture } from "../../tools/toolchain/process.mjs";
import { scratchFolder } from "../support/outside.mjs";

export const { version } = JSON.parse(await readFile(join(root, "package.json"), "utf8"));

/** What fixtures/c/game.c prints. */
export const GAME_OUTPUT = "won after 3.0 s\n";

/** Copies a folder of fixtures out of the checkout, and returns where it went. */
export async function copyFixture(name, destination = scratchFolder(name)) {
  await cp(new URL(`fixtures/${name}`, import.meta.url), destination, { recursive: true });
  return destination;
}

/** Builds a project of fixtures/cmake with the sources of fixtures/c; returns its build folder. */
export async function buildConsumer(name, define, options) {
  const source = await copyFixture(`cmake/${name}`, await copyFixture("c"));
  return buildWithCMake({ source, build: join(source, "build"), define, ...options });
}

/** Runs a program that must end by itself, and returns what it printed. */
export const outputOf = (program, args = [], options = {}) =>
  capture(program, args, { timeout: 60_000, ...options });

/** Runs a tool that the checkout has in node_modules. */
export const runTool = (name, args, cwd) =>
  capture(join(root, "node_modules/.bin", name), args, { cwd });

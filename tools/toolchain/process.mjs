import { spawn } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { root } from "./paths.mjs";

/** @typedef {{ cwd?: string, env?: NodeJS.ProcessEnv, timeout?: number }} RunOptions */
/** @typedef {{ code: number | string, stdout: string, stderr: string }} Outcome */

/** A failure whose message says all there is to say, so it is shown without a stack trace. */
export class ToolError extends Error {}

/**
 * Returns the full path of the first of these programs that is on PATH.
 * @param {...string} names
 */
export function findProgram(...names) {
  const directories = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return names.flatMap((name) => directories.map((path) => join(path, name))).find(isExecutable);
}

/** @param {string} path */
export function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/**
 * @param {string} command
 * @param {string[]} args
 * @param {import("node:child_process").SpawnOptions} options
 * @returns {Promise<Outcome>}
 */
function execute(command, args, options) {
  return new Promise((resolve, reject) => {
    const child = spawn(command, args, { cwd: root, ...options });
    const output = { stdout: "", stderr: "" };
    for (const stream of /** @type {const} */ (["stdout", "stderr"])) {
      child[stream]?.setEncoding("utf8").on("data", (text) => {
        output[stream] += text;
      });
    }
    child.on("error", (error) => {
      reject(new ToolError(`Could not run ${command}. Is it installed? (${error.message})`));
    });
    child.on("close", (code, signal) => resolve({ code: code ?? String(signal), ...output }));
  });
}

/**
 * @param {string} command
 * @param {string[]} args
 * @param {Outcome} outcome
 */
function requireSuccess(command, args, { code, stdout, stderr }) {
  if (code === 0) return;
  const line = [basename(command), ...args].join(" ");
  const shown = line.length > 200 ? `${line.slice(0, 200)}...` : line;
  throw new ToolError(`\`${shown}\` failed (${code})\n${stdout}${stderr}`.trimEnd());
}

/**
 * Runs a program and returns its exit code (or signal) and output, however it ends.
 * @param {string} command
 * @param {string[]} args
 * @param {RunOptions} [options]
 */
export function attempt(command, args, options) {
  return execute(command, args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
}

/**
 * Runs a program quietly and returns its standard output. A failure throws, with all it printed.
 * @param {string} command
 * @param {string[]} args
 * @param {RunOptions} [options]
 */
export async function capture(command, args, options) {
  const outcome = await attempt(command, args, options);
  requireSuccess(command, args, outcome);
  return outcome.stdout;
}

/**
 * Runs a program on this terminal. A failure throws.
 * @param {string} command
 * @param {string[]} args
 * @param {RunOptions} [options]
 */
export async function run(command, args, options) {
  requireSuccess(command, args, await execute(command, args, { ...options, stdio: "inherit" }));
}

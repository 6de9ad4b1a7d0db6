// Compiles and runs Emscripten programs against the installed library.
import { join } from "node:path";
import { findEmscripten } from "../../tools/toolchain/emscripten.mjs";
import { root } from "../../tools/toolchain/paths.mjs";
import { attempt, capture } from "../../tools/toolchain/process.mjs";
import { installLibrary } from "../support/outside.mjs";

export const { env } = await findEmscripten();
export const prefix = await installLibrary("wasm");
const PKG_CONFIG_PATH = join(prefix, "lib/pkgconfig");
const flags = await capture("pkg-config", ["--cflags", "--libs", "framewise"], {
  env: { ...env, PKG_CONFIG_PATH },
});

export const compile = (cwd, compiler, ...args) =>
  capture(compiler, [...args, ...flags.trim().split(/\s+/)], { cwd, env });

export const programs = join(root, "tests/native/programs");
export const run = (cwd, ...args) => attempt(process.execPath, ["a.out.js", ...args], { cwd });

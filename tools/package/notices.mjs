// The licences of other people's code in the package. Each asks that its notice goes with a copy.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { findEmscripten } from "../toolchain/emscripten.mjs";
import { root } from "../toolchain/paths.mjs";
import { publish } from "./output.mjs";

export const NOTICES = "NOTICES.txt";

/** For the main entry itself. Bundlers keep a comment of this form. */
export const NOTICE_COMMENT = `/*! Includes fflate, (c) Arjun Barrett, MIT. See ${NOTICES} */`;

export async function writeNotices() {
  const emscripten = (await findEmscripten()).root;
  const files = {
    fflate: join(root, "node_modules/fflate/LICENSE"),
    Emscripten: join(emscripten, "LICENSE"),
    musl: join(emscripten, "system/lib/libc/musl/COPYRIGHT"),
  };
  const sections = Object.entries(files).map(
    async ([name, path]) => `==== ${name} ====\n\n${await readFile(path, "utf8")}`,
  );
  await publish(NOTICES, (await Promise.all(sections)).join("\n"));
}

// Writes the C library as framewise.h and framewise.c, and framewise.hpp for C++20, into the folder
// named or build/two-files.
import { resolve } from "node:path";
import { writeTwoFiles } from "./package/amalgamate.mjs";
import { root } from "./toolchain/paths.mjs";
import { main } from "./toolchain/progress.mjs";

await main(async () => {
  // npm runs a script in the checkout, and says where the user was.
  const [named] = process.argv.slice(2);
  const folder = named
    ? resolve(process.env.INIT_CWD ?? "", named)
    : resolve(root, "build/two-files");
  console.log((await writeTwoFiles(folder)).join("\n"));
});

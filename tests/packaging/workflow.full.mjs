import { join } from "node:path";
import { test } from "node:test";
import { condaCanSupply, condaPackage } from "../../tools/toolchain/conda.mjs";
import { capture } from "../../tools/toolchain/process.mjs";

const ACTIONLINT = ["actionlint", "1.7"];
const skip = !condaCanSupply(...ACTIONLINT) && "installing actionlint needs micromamba or conda";

test("the GitHub workflow satisfies actionlint", { skip }, async () => {
  await capture(join(await condaPackage(...ACTIONLINT), "bin/actionlint"), []);
});

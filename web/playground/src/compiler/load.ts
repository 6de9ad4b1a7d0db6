import { llvmUrl, parts } from "#generated/compiler.js";
import type { Toolchain } from "./compile.ts";
import { download } from "./download.ts";

type Inflate = (name: string, type: string) => Response;

async function loadLlvm(inflate: Inflate): Promise<Toolchain["llvm"]> {
  // The package takes `fetch` as it is imported, and uses it for the files beside it. Among those
  // is a 30 MB sysroot for another target, which an empty archive replaces.
  const realFetch = globalThis.fetch;
  globalThis.fetch = async (url) => {
    const name = String(url).replace(/.*\//, "");
    return name.endsWith(".tar") ? new Response("") : inflate(name, "application/wasm");
  };
  const llvm: Toolchain["llvm"] = await import(/* @vite-ignore */ llvmUrl);
  globalThis.fetch = realFetch;
  await llvm.runLLVM(undefined, {}, { fetchProgress() {} });
  return llvm;
}

async function loadBinaryen(inflate: Inflate): Promise<Toolchain["binaryen"]> {
  const url = URL.createObjectURL(await inflate("binaryen.js", "text/javascript").blob());
  const module = await import(/* @vite-ignore */ url);
  URL.revokeObjectURL(url);
  return module.default;
}

export async function loadToolchain(
  onProgress: (loaded: number, total: number) => void,
): Promise<Toolchain> {
  const blobs = await download(parts, onProgress);
  const inflate: Inflate = (name, type) => {
    const body = blobs.get(name)?.stream().pipeThrough(new DecompressionStream("gzip"));
    return new Response(body, { headers: { "content-type": type } });
  };
  const [llvm, binaryen, sysroot] = await Promise.all([
    loadLlvm(inflate),
    loadBinaryen(inflate),
    inflate("sysroot.json", "application/json").json(),
  ]);
  return { llvm, binaryen, sysroot };
}

import { llvmUrl } from "#generated/compiler.js";
import type { Toolchain } from "./compile.ts";

type Serve = (name: string, type: string) => Response;

async function loadLlvm(serve: Serve): Promise<Toolchain["llvm"]> {
  // The package takes `fetch` as it is imported, and uses it for the files beside it. Among those
  // is a 30 MB sysroot for another target, which an empty archive replaces.
  const realFetch = globalThis.fetch;
  globalThis.fetch = async (url) => {
    const name = String(url).replace(/.*\//, "");
    return name.endsWith(".tar") ? new Response("") : serve(name, "application/wasm");
  };
  const llvm: Toolchain["llvm"] = await import(/* @vite-ignore */ llvmUrl);
  globalThis.fetch = realFetch;
  await llvm.runLLVM(undefined, {}, { fetchProgress() {} });
  return llvm;
}

async function loadBinaryen(serve: Serve): Promise<Toolchain["binaryen"]> {
  const url = URL.createObjectURL(await serve("binaryen.js", "text/javascript").blob());
  const module = await import(/* @vite-ignore */ url);
  URL.revokeObjectURL(url);
  return module.default;
}

/** `blobs` are what `download` has given. */
export async function loadToolchain(blobs: Map<string, Blob>): Promise<Toolchain> {
  const serve: Serve = (name, type) =>
    new Response(blobs.get(name), { headers: { "content-type": type } });
  const [llvm, binaryen, sysroot] = await Promise.all([
    loadLlvm(serve),
    loadBinaryen(serve),
    serve("sysroot.json", "application/json").json(),
  ]);
  return { llvm, binaryen, sysroot };
}

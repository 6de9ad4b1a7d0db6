import { defineConfig } from "vite";
import { recorderDefinition } from "../../tools/package/embed.mjs";
import { GENERATED, inCheckout } from "./generate/files.ts";
import { generate } from "./generate/index.ts";

export default defineConfig({
  // Relative URLs let the site work from any sub-path.
  base: "./",
  logLevel: "warn",
  publicDir: inCheckout(GENERATED, "public"),
  // The workers take `shareRunner` from its source, to leave out the rest of the inspector.
  define: await recorderDefinition(),
  plugins: [{ name: "generate", config: generate }],
  resolve: {
    alias: {
      "#generated": inCheckout(GENERATED),
      "framewise/inspector": inCheckout("web/dist/inspector.js"),
      "framewise/progress": inCheckout("web/dist/progress.js"),
      framewise: inCheckout("web/dist/index.js"),
    },
  },
  worker: { format: "es" },
  build: {
    // The styles use light-dark(), which the inspector inherits and so must not be rewritten.
    target: ["chrome123", "firefox128", "safari17.5"],
    assetsInlineLimit: 0,
    // The largest is the text of the C library, which is fetched only for a download.
    chunkSizeWarningLimit: 2000,
  },
});

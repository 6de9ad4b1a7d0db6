// The modules that ../generate writes when the site is built.

declare module "#generated/compiler.js" {
  export const llvmUrl: string;
  export const parts: Record<string, import("./compiler/download.ts").Part>;
}

declare module "#generated/examples.js" {
  /** The URL of each C example's module, by its id. */
  export const precompiled: Record<string, string>;
}

declare module "#generated/kit.js" {
  /** The text of each of the C library's files, by its path in the library's folder. */
  export const library: Record<string, string>;
  /** What else a downloaded C program needs, by its path in the project. */
  export const stage: Record<string, string>;
}

declare module "#generated/c-api.js" {
  export const api: import("./editor/completion.ts").ApiEntry[];
}

declare module "#generated/js-api.js" {
  export const api: import("./editor/completion.ts").ApiEntry[];
}

declare module "#generated/runtime.js" {
  export interface RuntimeOptions {
    /** What runtime/worker.js forwards to. */
    worker: object;
    locateFile(name: string): string;
    stdin(): number | null;
    stdout(byte: number): void;
    stderr(byte: number): void;
    printErr(text: string): void;
    onExit(status: number): void;
  }

  export interface Runtime {
    HEAPU8: Uint8Array;
    UTF8ToString(pointer: number): string;
    loadDynamicLibrary(url: string, flags: object): Promise<unknown>;
    setDylinkStackLimits(base: number, limit: number): void;

    framewiseBeforeSwap?(base: number, limit: number): void;
    framewiseExplain?(reason: unknown): string | undefined;

    _playground_run(): void;
    _playground_draw(isLast: boolean): void;
    _playground_watch_loops(isWatching: boolean): void;
    _playground_count(): number;
    _playground_visit_waits(described: boolean): void;
    _playground_updates(): number;
    _playground_current_line(): number;
    _playground_current_name(): number;
  }

  export default function createRuntime(options: RuntimeOptions): Promise<Runtime>;
}

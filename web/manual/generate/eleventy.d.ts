// Eleventy has no declarations. These are of the calls that we make.
declare module "@11ty/eleventy" {
  export interface Config {
    addFilter(name: string, filter: (...args: never[]) => unknown): void;
    addGlobalData(name: string, value: unknown): void;
    addPassthroughCopy(targets: Record<string, string>): void;
    addTemplate(path: string, content: string, data: object): void;
    setLibrary(extension: string, library: object): void;
  }

  export class Eleventy {
    constructor(
      input: string,
      output: string,
      options: { configPath: false; quietMode: boolean; config(config: Config): void },
    );
    disableLogger(): void;
    write(): Promise<unknown>;
  }
}

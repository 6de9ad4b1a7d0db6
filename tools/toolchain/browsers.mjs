import { join } from "node:path";
import { root } from "./paths.mjs";
import { attempt, findProgram, isExecutable, ToolError } from "./process.mjs";
import { step } from "./progress.mjs";

/**
 * The browser that an environment variable names, else the first that is installed.
 * @param {string} variable
 * @param {string[]} names
 * @param {string} macPath
 */
function installedBrowser(variable, names, macPath) {
  const chosen = process.env[variable];
  if (!chosen) return findProgram(...names) ?? [macPath].find(isExecutable);
  if (!isExecutable(chosen)) throw new ToolError(`${variable} names ${chosen}: not a program.`);
  return chosen;
}

async function playwrightChromium() {
  const path = (await import("playwright-core")).chromium.executablePath();
  if (isExecutable(path)) return path;
  const installer = join(root, "node_modules/playwright-core/cli.js");
  const { stderr } = await step("Downloading Chromium", () =>
    attempt(process.execPath, [installer, "install", "--no-shell", "chromium"]),
  );
  if (isExecutable(path)) return path;
  throw new ToolError(
    `${stderr}\nThe browser tests need Chromium, and the download failed. Install it (Debian: ` +
      "`sudo apt-get install chromium`), or set CHROMIUM to the path of Chrome or Chromium.",
  );
}

/**
 * Returns the path of Chromium or Chrome, downloading Playwright's build if there is none. The
 * headless shell comes first: the whole browser draws its own window around each page, unseen.
 */
export async function findChromium() {
  const names = [
    "chromium-headless-shell",
    "chromium",
    "google-chrome-stable",
    "google-chrome",
    "chromium-browser",
  ];
  const macPath = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";
  return installedBrowser("CHROMIUM", names, macPath) ?? playwrightChromium();
}

/** Returns the path of Firefox, if it is installed. */
export function findFirefox() {
  const macPath = "/Applications/Firefox.app/Contents/MacOS/firefox";
  return installedBrowser("FIREFOX", ["firefox-esr", "firefox"], macPath);
}

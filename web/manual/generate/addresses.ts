// Where on the site each file of the project is. Paths are from the top of the checkout.
import { posix } from "node:path";

export const isPicture = (path: string) => /\.(png|jpg|gif|svg|webp)$/.test(path);

/** The file or folder that a link on the page at `from` leads to, if it is one of the project's. */
export function pathOfLink(from: string, link: string): string | undefined {
  if (/^([a-z]+:|#)/.test(link)) return undefined;
  const path = posix.join(posix.dirname(from), decodeURI(link.split("#")[0]));
  return path.replace(/\/$/, "");
}

/** A path's address, from the top of the manual. A folder shares its README's. */
export function addressOf(path: string): string {
  if (path === "README.md") return "index.html";
  if (isPicture(path)) return path.replace(/^docs\//, "");
  const page = path.match(/^(?:docs\/)?([^/]+)\.md$/)?.[1];
  if (page) return `${page.toLowerCase()}.html`;
  // Many hosts hide a name that begins with a dot.
  return `source/${path.replace(/\/README\.md$/, "")}.html`.replaceAll("/.", "/dot-");
}

/** The way up from a path's page to the top of the manual, with its last slash. */
export const rootFrom = (path: string) =>
  "../".repeat(addressOf(path).split("/").length - 1) || "./";

/** Turns a link that works in a repository browser into one that works on the site. */
export function relink(from: string, link: string): string {
  const path = pathOfLink(from, link);
  if (path === undefined) return link;
  return rootFrom(from) + encodeURI(addressOf(path)) + (link.match(/#.*/)?.[0] ?? "");
}

// The sidebar is the README's table of pages, so the project has one list of them.

export interface Chapter {
  title: string;
  entries: { title: string; path: string }[];
}

/** A row whose first cell is bold begins a chapter. Links in other first cells are its pages. */
export function readContents(readme: string): Chapter[] {
  const table = readme.split(/^## /m).find((section) => section.startsWith("Documentation"));
  if (!table) throw new Error('README.md has no section "Documentation" to list the pages from.');
  const chapters: Chapter[] = [{ title: "", entries: [{ title: "Overview", path: "README.md" }] }];
  for (const [, cell] of table.matchAll(/^\|([^|]*)\|/gm)) {
    const title = cell.match(/^ *\*\*(.*)\*\* *$/)?.[1];
    if (title) chapters.push({ title, entries: [] });
    for (const [, title, path] of cell.matchAll(/\[(.*?)\]\((.*?)\)/g)) {
      chapters.at(-1)?.entries.push({ title, path });
    }
  }
  return chapters;
}

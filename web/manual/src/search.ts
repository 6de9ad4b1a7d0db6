// The search dialog. The manual's text is fetched when it first opens, and searched in the page.
import { element, make, onClick } from "../../playground/src/page/dom.ts";
import { type Found, SearchIndex } from "./search-index.ts";

const EXCERPT_LENGTH = 170;

const { dataset } = document.documentElement;
const dialog = element<HTMLDialogElement>("#search");
const input = element<HTMLInputElement>("#search input");
const list = element("#results");
const status = element("#search [role=status]");

let index: Promise<SearchIndex> | undefined;

async function loadIndex(): Promise<SearchIndex> {
  const response = await fetch(`${dataset.root}search.json`);
  return new SearchIndex(await response.json());
}

/** Terms hold only letters, digits and underscores, so they need no escaping. */
const patternOf = (terms: string[]) =>
  RegExp(`(${terms.toSorted((a, b) => b.length - a.length).join("|")})`, "i");

function marked(text: string, pattern: RegExp): (Node | string)[] {
  return text.split(pattern).map((part, place) => (place % 2 ? make("mark", {}, part) : part));
}

/** The start of a section whose title matches, or else the words around the first match. */
function excerpt({ title, text, code }: Found, pattern: RegExp): string {
  if (pattern.test(title)) return (text || code).slice(0, EXCERPT_LENGTH * 2);
  const source = pattern.test(code) && !pattern.test(text) ? code : text;
  const start = source.lastIndexOf(" ", source.search(pattern) - EXCERPT_LENGTH / 4) + 1;
  return (start > 0 ? "… " : "") + source.slice(start, start + EXCERPT_LENGTH * 2);
}

function resultFor(found: Found, place: number): HTMLElement {
  const pattern = patternOf(found.terms);
  const isPage = found.level === 1;
  const href = `${dataset.root}${found.address}${isPage ? "" : `#${found.anchor}`}`;
  return make(
    "a",
    { href, id: `result-${place}`, role: "option", tabIndex: -1 },
    make("b", {}, ...marked(found.title, pattern)),
    make("small", {}, isPage ? "" : found.page),
    make("span", {}, ...marked(excerpt(found, pattern), pattern)),
  );
}

const selected = () => list.querySelector<HTMLElement>("[aria-selected=true]");

function select(result: Element | null | undefined): void {
  if (!result) return;
  selected()?.removeAttribute("aria-selected");
  result.ariaSelected = "true";
  input.setAttribute("aria-activedescendant", result.id);
  result.scrollIntoView({ block: "nearest" });
}

function show(results: Found[], message: string): void {
  list.replaceChildren(...results.map(resultFor));
  list.hidden = results.length === 0;
  input.ariaExpanded = String(results.length > 0);
  input.removeAttribute("aria-activedescendant");
  select(list.firstElementChild);
  status.textContent = message;
}

async function search(): Promise<void> {
  try {
    index ??= loadIndex();
    const results = (await index).find(input.value, dataset.language ?? "");
    const isMiss = results.length === 0 && input.value.trim() !== "";
    show(results, isMiss ? `Nothing in the manual matches “${input.value}”.` : "");
  } catch {
    index = undefined;
    show([], "The search could not be loaded. Check your connection, and type again.");
  }
}

function open(): void {
  dialog.showModal();
  input.select();
  search();
}

function onKeyInField(event: KeyboardEvent): void {
  if (event.isComposing) return;
  if (event.key === "ArrowDown") select(selected()?.nextElementSibling);
  else if (event.key === "ArrowUp") select(selected()?.previousElementSibling);
  // Enter may be pressed before the index has come.
  else if (event.key === "Enter") index?.then(() => selected()?.click(), search);
  else return;
  event.preventDefault();
}

export function setUpSearch(): void {
  onClick("#show-search", open);
  addEventListener("keydown", (event) => {
    const isShortcut = event.key === "/" || (event.key === "k" && (event.ctrlKey || event.metaKey));
    if (!isShortcut || dialog.open) return;
    event.preventDefault();
    open();
  });
  input.addEventListener("input", search);
  input.addEventListener("keydown", onKeyInField);
  dialog.addEventListener("click", ({ target }) => {
    if (target === dialog || list.contains(target as Node)) dialog.close();
  });
}

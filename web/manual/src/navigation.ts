// Keeps the reader's place in view in the two lists: of pages, and of this page's headings.
import { element } from "../../playground/src/page/dom.ts";

/** How far down the window a heading may be, and count as the one that is being read. */
const READING_LINE = 140;

function bringIntoView(link: HTMLElement, list: HTMLElement): void {
  const top = link.offsetTop - list.scrollTop;
  if (top < 0 || top + link.offsetHeight > list.clientHeight) {
    list.scrollTop = link.offsetTop - list.clientHeight / 2;
  }
}

function followHeadings(outline: HTMLElement): void {
  const links = [...outline.querySelectorAll("a")];
  const hasPassed = (link: HTMLAnchorElement) => {
    const heading = document.getElementById(decodeURIComponent(link.hash.slice(1)));
    return heading?.offsetParent && heading.getBoundingClientRect().top < READING_LINE;
  };
  let marked: HTMLElement | undefined;
  addEventListener("scroll", () => {
    const link = links.findLast(hasPassed);
    if (link === marked) return;
    marked?.removeAttribute("aria-current");
    marked = link;
    link?.setAttribute("aria-current", "location");
    if (link) bringIntoView(link, outline);
  });
}

export function setUpNavigation(): void {
  const page = document.querySelector<HTMLElement>("#contents [aria-current]");
  if (page) bringIntoView(page, element("#contents"));

  const outline = document.getElementById("outline");
  if (!outline) return;
  // The width at which layout.css gives the headings a column of their own.
  const hasColumn = matchMedia("(min-width: 1240px)");
  const fold = () => element("#outline details").toggleAttribute("open", hasColumn.matches);
  hasColumn.addEventListener("change", fold);
  fold();
  followHeadings(outline);
}

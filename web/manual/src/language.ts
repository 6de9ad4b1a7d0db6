// Changing the language: by the menu, by a sample's tabs, or by a link to a part that is hidden.
import { element } from "../../playground/src/page/dom.ts";
import { asChoice, saved, savedChoice } from "./choices.ts";

const menu = element<HTMLSelectElement>("#language");

function show(language: string): void {
  document.documentElement.dataset.language = language;
  menu.value = language;
}

/** Samples differ in length, so the page is scrolled to keep `before`, or `after`, where it was. */
function choose(language: string, before: Element | undefined, after = before): void {
  const top = before?.getBoundingClientRect().top ?? 0;
  saved.saveManualLanguage(language);
  show(language);
  if (after) scrollBy(0, after.getBoundingClientRect().top - top);
}

/** The first part in view that every language has. */
function landmark(): Element | undefined {
  const shared = [...document.querySelectorAll("article > :not([data-only])")];
  return shared.find((part) => part.getBoundingClientRect().bottom > 0) ?? shared.at(-1);
}

function chooseByTab(tab: HTMLButtonElement): void {
  const tabs = [...(tab.parentElement?.querySelectorAll(".tab") ?? [])];
  const figures = [...document.querySelectorAll("figure")];
  const here = figures.findIndex((figure) => figure.contains(tab));
  // The samples of a group follow each other, in the order of their tabs.
  const there = here + tabs.indexOf(tab) - tabs.findIndex((t) => t.ariaPressed === "true");
  choose(tab.value, figures[here], figures[there]);
  figures[there].querySelector<HTMLElement>("[aria-pressed=true]")?.focus({ preventScroll: true });
}

/** A link may lead into another language's part. That shows it, but is not the reader's choice. */
function revealTarget(): void {
  const target = document.getElementById(location.hash.slice(1));
  const languages = target?.closest<HTMLElement>("[data-only]")?.dataset.only?.split(" ");
  if (!languages || languages.includes(menu.value)) return;
  show(asChoice(languages[0]) ?? menu.value);
  target?.scrollIntoView();
}

export function setUpLanguage(): void {
  const restore = () => {
    show(savedChoice());
    revealTarget();
  };
  restore();
  // A page that the Back button brings back may have missed a choice.
  addEventListener("pageshow", restore);
  addEventListener("hashchange", revealTarget);
  menu.addEventListener("change", () => choose(menu.value, landmark()));
  for (const tab of document.querySelectorAll<HTMLButtonElement>(".tab")) {
    tab.addEventListener("click", () => chooseByTab(tab));
  }
}

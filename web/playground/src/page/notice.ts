import { element, onClick } from "./dom.ts";

const NEWS_MILLISECONDS = 4000;

const notice = element("#notice");
let timer: number | undefined;

function show(text: string, isProblem: boolean): void {
  clearTimeout(timer);
  notice.hidden = false;
  notice.classList.toggle("problem", isProblem);
  element("#notice p").textContent = text;
}

export function hideNotice(): void {
  notice.hidden = true;
}

/** Says something that goes away by itself. */
export function showNews(text: string): void {
  show(text, false);
  timer = window.setTimeout(hideNotice, NEWS_MILLISECONDS);
}

/** Says something that stays until it is dismissed. */
export function showProblem(text: string): void {
  show(text, true);
}

onClick("#notice button", hideNotice);

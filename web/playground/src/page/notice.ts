// The one message at the foot of the page, which may come with something to do about it.
import type { Offer } from "../session.ts";
import { element, onClick, passFocus } from "./dom.ts";

const NEWS_MILLISECONDS = 4000;

const notice = element("#notice");
const offerButton = element("#offer");
let timer: number | undefined;
let offered: Offer | undefined;

/** Says something that stays until it is dismissed, or stops being true. */
export function showNotice(text: string, offer?: Offer): void {
  clearTimeout(timer);
  offered = offer;
  notice.hidden = false;
  notice.classList.remove("problem");
  element("#notice p").textContent = text;
  if (!offer) passFocus(offerButton, "#dismiss");
  offerButton.hidden = !offer;
  offerButton.textContent = offer?.label ?? "";
}

export function hideNotice(): void {
  passFocus(notice, "#show-programs");
  notice.hidden = true;
  offered = undefined;
}

/** Says something that goes away by itself. */
export function showNews(text: string): void {
  showNotice(text);
  timer = window.setTimeout(hideNotice, NEWS_MILLISECONDS);
}

export function showProblem(text: string): void {
  showNotice(text);
  notice.classList.add("problem");
}

/** For when the control that had the focus has gone. */
export function focusOffer(): void {
  if (offered) offerButton.focus({ preventScroll: true });
}

/** Returns whether there was anything to undo. */
export function acceptUndo(): boolean {
  const undo = offered?.label === "Undo" ? offered : undefined;
  undo?.accept();
  return undo !== undefined;
}

onClick("#offer", () => offered?.accept());
onClick("#dismiss", hideNotice);

/** An element that index.html is known to have. */
export function element<Kind extends Element = HTMLElement>(selector: string): Kind {
  const found = document.querySelector<Kind>(selector);
  if (!found) throw new Error(`The page has no ${selector}`);
  return found;
}

export function onClick(selector: string, listener: () => void): void {
  element(selector).addEventListener("click", listener);
}

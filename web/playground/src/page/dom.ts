/** An element that index.html is known to have. */
export function element<Kind extends Element = HTMLElement>(selector: string): Kind {
  const found = document.querySelector<Kind>(selector);
  if (!found) throw new Error(`The page has no ${selector}`);
  return found;
}

export function onClick(selector: string, listener: () => void): void {
  element(selector).addEventListener("click", listener);
}

/**
 * A click may take its button away, and bring another under the pointer: the next row's Delete, for
 * one. The rest of a double click must not press that.
 */
export function guardDoubleClicks(): void {
  let pressed: Element | null = null;
  const guard = (event: MouseEvent) => {
    const button = (event.target as Element).closest("button");
    if (event.detail < 2) pressed = button;
    if (!button || button === pressed) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", guard, { capture: true });
}

/** For a part of the page that is about to be hidden or disabled, which would lose the focus. */
export function passFocus(part: Element, heirSelector: string): void {
  if (part.contains(document.activeElement)) element(heirSelector).focus({ preventScroll: true });
}

/** A new element. A child that is a string stays text. */
export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

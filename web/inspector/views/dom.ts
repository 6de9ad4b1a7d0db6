// Views build their elements once and then change only what differs, so that focus, clicks and
// text selection survive sixty draws a second. Text is never parsed as markup.

type Child = Node | string;

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export function span(className: string, ...children: Child[]): HTMLSpanElement {
  return h("span", { class: className }, ...children);
}

export function button(className: string, onClick: () => void, ...children: Child[]) {
  const element = h("button", { type: "button", class: className }, ...children);
  element.addEventListener("click", onClick);
  return element;
}

/** A button that shows one of the icons in the style sheet. */
export function iconButton(icon: string, label: string, onClick: () => void): HTMLButtonElement {
  const element = button("icon", onClick);
  setIcon(element, icon, label);
  return element;
}

export function setIcon(element: HTMLElement, icon: string, label: string): void {
  setAttribute(element, "data-icon", icon);
  setAttribute(element, "aria-label", label);
  setAttribute(element, "title", label);
}

export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** Undefined removes the attribute. */
export function setAttribute(element: Element, name: string, value?: string | number | boolean) {
  if (value === undefined) element.removeAttribute(name);
  else if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
}

export function show(element: Element, shown: unknown): void {
  element.toggleAttribute("hidden", !shown);
}

/** Shows the text, or hides the element if there is none. */
export function showText(element: Element, text: string | undefined): void {
  show(element, text);
  setText(element, text ?? "");
}

import type { Saved, Theme } from "../formats/saved.ts";
import { element, onClick } from "./dom.ts";

/** Follows the system's theme until the visitor chooses one. */
export function setUpTheme(saved: Saved): void {
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  const current = (): Theme => saved.theme ?? (systemIsDark.matches ? "dark" : "light");
  const apply = () => {
    document.documentElement.dataset.theme = current();
    element("#theme").setAttribute("aria-pressed", String(current() === "dark"));
  };
  systemIsDark.addEventListener("change", apply);
  onClick("#theme", () => {
    saved.saveTheme(current() === "dark" ? "light" : "dark");
    apply();
  });
  apply();
}

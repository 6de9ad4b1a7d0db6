import { setUpTheme } from "../../playground/src/page/theme.ts";
import { saved } from "./choices.ts";
import { setUpLanguage } from "./language.ts";
import { setUpNavigation } from "./navigation.ts";
import { setUpSearch } from "./search.ts";

const COPIED_MS = 1500;

async function copySample(button: HTMLElement): Promise<void> {
  const code = button.closest("figure")?.querySelector("code")?.textContent;
  await navigator.clipboard.writeText(`${code}\n`);
  button.dataset.icon = "done";
  setTimeout(() => button.setAttribute("data-icon", "duplicate"), COPIED_MS);
}

setUpTheme(saved);
setUpLanguage();
setUpNavigation();
setUpSearch();
for (const button of document.querySelectorAll<HTMLElement>(".copy")) {
  // Browsers give the clipboard only to pages on HTTPS or localhost.
  button.hidden = !isSecureContext;
  button.addEventListener("click", () => copySample(button));
}

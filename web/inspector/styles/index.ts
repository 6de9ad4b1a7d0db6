import { controls } from "./controls.ts";
import { layout } from "./layout.ts";
import { marks } from "./marks.ts";
import { panels } from "./panels.ts";
import { side } from "./side.ts";
import { theme } from "./theme.ts";

let sheet: CSSStyleSheet | undefined;

/** A constructed sheet, unlike a `<style>`, needs nothing of a content security policy. */
export function styleSheet(): CSSStyleSheet {
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync([theme, marks, controls, layout, panels, side].join(""));
  }
  return sheet;
}

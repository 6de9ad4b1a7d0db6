// The editor's looks. Colours are the page's custom properties, so one theme serves light and dark.
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { CODE_COLOURS } from "./colours.ts";

const highlighting = HighlightStyle.define(
  CODE_COLOURS.map(({ tag, colour }) => ({ tag, color: `var(--${colour})` })),
);

const looks = EditorView.theme({
  // An example's 76 columns, each 0.6 em wide, fit beside the gutters and a scroll bar.
  "&": { height: "100%", fontSize: "clamp(11.25px, (100cqw - 88px) / 45.6, 14px)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "1em / 1.6 var(--mono)", fontVariantLigatures: "none" },
  ".cm-content": { padding: "10px 0" },
  ".cm-cursor": { borderLeft: "2px solid var(--accent)" },
  ".cm-selectionBackground": { background: "var(--selection) !important" },
  ".cm-activeLine": { background: "none" },
  "&.cm-focused .cm-activeLine": { background: "#8888aa14" },
  "&.cm-focused .cm-matchingBracket": { background: "#8888aa40" },
  ".cm-gutters": { border: "none", background: "var(--panel)", color: "var(--muted)" },
  ".cm-lineNumbers .cm-gutterElement": { padding: "0 0 0 12px", fontSize: "0.92em" },

  ".cm-waits": { minWidth: "34px", padding: "0 2px 0 4px" },
  ".cm-waits .cm-gutterElement": { display: "grid", placeContent: "start center" },
  ".cm-wait-count": {
    minWidth: "20px",
    marginTop: "2px",
    padding: "0 5px",
    borderRadius: "8px",
    background: "var(--accent-wash)",
    color: "var(--accent)",
    font: "600 10.5px / 16px var(--sans)",
    fontVariantNumeric: "tabular-nums",
    textAlign: "center",
  },
  ".cm-line.cm-selected-wait": { background: "#7c72ff26", boxShadow: "inset 2px 0 var(--accent)" },

  ".cm-tooltip, .cm-panels": {
    border: "1px solid var(--border)",
    background: "var(--raised)",
    color: "var(--text)",
  },
  ".cm-tooltip": { borderRadius: "6px", boxShadow: "0 6px 20px #0003" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--mono)", borderRadius: "5px" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "3px 10px" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": {
    background: "var(--accent-fill)",
    color: "white",
  },
  ".cm-completionMatchedText": { textDecoration: "none", fontWeight: "700" },
  ".cm-tooltip.cm-completionInfo": { padding: "8px 12px" },
  ".cm-completionInfo code": { font: "12px var(--mono)", color: "var(--code-function)" },
  ".cm-completionInfo code:not(:first-child)": { display: "block", marginTop: "10px" },
  ".cm-completionInfo p": { marginTop: "4px" },
  ".cm-textfield, .cm-button": {
    border: "1px solid var(--border)",
    borderRadius: "5px",
    background: "var(--panel)",
    color: "inherit",
    fontSize: "12px",
  },
  ".cm-panel.cm-search [name=close]": { color: "inherit" },
});

export const theme = [looks, syntaxHighlighting(highlighting)];

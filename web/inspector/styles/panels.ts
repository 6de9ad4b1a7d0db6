export const panels = /* css */ `
.slot-map, .timeline, .warnings { display: flex; flex: 1; flex-direction: column; min-height: 0; }

.slot-map .list { margin-top: 6px; padding: 0 7px; }
.card {
  --fill: color-mix(in srgb, var(--tone) 12%, var(--background));
  display: grid;
  grid-template-columns: 1fr auto;
  align-content: center;
  margin: 3px;
  padding: 0 8px;
  border: 1px solid color-mix(in srgb, var(--tone) 55%, var(--background));
  border-radius: 7px;
  background: var(--fill);
  box-shadow:
    0 0 0 calc(var(--flash) * 2.5px) var(--reused),
    0 0 calc(var(--flash) * 9px) var(--reused);
  line-height: 17px;
  cursor: pointer;
}
.card :is(.index, .generation) { font: 11px / 16px var(--mono); }
.card .generation { font-weight: 700; }
.card :is(.name, .state) { grid-column: 1 / -1; }
.card .name { font-weight: 600; }
.card .state { font-size: 11px; }
.card:is([data-look="free"], [data-look="retired"]) {
  --fill: var(--background);
  border-color: var(--free);
  color: var(--muted);
}
.card:is([data-look="free"], [data-look="retired"]) .name { font-size: 12px; font-weight: 400; }
.card:is([data-look="free"], [data-look="staged"]) { border-style: dashed; }
.card[data-look="staged"] { border-color: var(--tone); }
.card[aria-selected="true"] { outline: 2px solid var(--text); outline-offset: -1px; }

.overview { flex: 0 1 40%; min-height: 0; margin: 10px 10px 0; }
.sheet { position: relative; }
.sheet canvas { display: block; width: 100%; height: 100%; image-rendering: pixelated; cursor: crosshair; }
.sheet.ruled::after {
  content: "";
  position: absolute;
  inset: 0;
  background:
    linear-gradient(to left, var(--background) 1px, transparent 0) 0 0 / calc(100% / var(--columns)),
    linear-gradient(to top, var(--background) 1px, transparent 0) 0 0 / 100% calc(100% / var(--rows));
  pointer-events: none;
}
.lens { position: absolute; left: -6px; width: 3px; min-height: 4px; background: var(--text); }
.legend {
  display: flex;
  flex-wrap: wrap;
  gap: 0 12px;
  padding: 6px 10px;
  border-bottom: 1px solid var(--line);
  color: var(--muted);
  font-size: 11px;
}

.free-list {
  display: flex;
  flex: none;
  align-items: center;
  gap: 6px;
  height: 36px;
  padding: 0 12px;
  overflow: hidden;
  border-top: 1px solid var(--line);
  white-space: nowrap;
}
.free-list :is(ol, li) { display: flex; align-items: center; gap: 5px; }
.free-list li::before { content: "→" / ""; color: var(--muted); }
.free-list li:first-child .chip { border-color: var(--accent); }
.free-list .rest { color: var(--muted); font-size: 12px; }

.timeline { position: relative; margin-right: 8px; padding-top: var(--ruler); cursor: pointer; }
.timeline canvas { position: absolute; top: 0; left: var(--gutter); height: 100%; pointer-events: none; }
.lane { padding-left: 10px; color: var(--muted); font: 11px / 24px var(--mono); cursor: pointer; }
.lane[aria-selected="true"] { color: var(--text); background: var(--raised); font-weight: 700; }

.branch {
  display: flex;
  align-items: center;
  gap: 6px;
  padding: 0 12px 0 calc(4px + var(--depth) * 16px);
  cursor: pointer;
}
.branch[aria-selected="true"] { background: color-mix(in srgb, var(--accent) 14%, transparent); }
.branch[data-look="scope"] .name { font-weight: 600; }
.activity {
  flex: 1;
  min-width: 42%;
  overflow: hidden;
  color: var(--muted);
  font-size: 12px;
  text-align: right;
  text-overflow: ellipsis;
  white-space: nowrap;
}
.twisty { display: grid; flex: none; place-items: center; width: 20px; height: 100%; margin-right: -4px; }
[aria-expanded] .twisty::before {
  content: "";
  width: 6px;
  height: 6px;
  border: solid var(--muted);
  border-width: 0 1.5px 1.5px 0;
  rotate: -45deg;
}
[aria-expanded="true"] .twisty::before { rotate: 45deg; translate: 0 -2px; }

.warnings { overflow: hidden auto; }
.warnings li {
  display: flex;
  flex-wrap: wrap;
  align-items: baseline;
  gap: 2px 10px;
  padding: 9px 12px;
  border-bottom: 1px solid var(--line);
}
.warnings li strong { color: var(--caution); }
.warnings li p { flex-basis: 100%; overflow-wrap: anywhere; }
.when { margin-left: auto; color: var(--muted); font-size: 12px; }
`;

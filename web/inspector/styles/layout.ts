export const layout = /* css */ `
.shell {
  position: relative;
  display: flex;
  flex-direction: column;
  height: 100%;
  overflow: hidden;
  border-radius: inherit;
  container-type: inline-size;
}

.toolbar {
  display: flex;
  align-items: center;
  gap: 0 10px;
  padding: 4px 8px;
  border-bottom: 1px solid var(--line);
  background: var(--raised);
}
.buttons, .position { display: flex; align-items: center; gap: 2px; }
.buttons select { margin-right: 4px; }
.position { flex: 1; gap: 10px; min-width: 0; }
.position input { flex: 1; width: 0; height: 24px; accent-color: var(--accent); }
.frame { min-width: 11ch; white-space: nowrap; }
.mode {
  min-width: 60px;
  padding: 1px 8px;
  border-radius: 10px;
  background: color-mix(in srgb, var(--tone, var(--retired)) 20%, transparent);
  font-size: 11px;
  font-weight: 600;
  text-align: center;
  white-space: nowrap;
}
.mode::first-letter { text-transform: uppercase; }
[data-mode="live"], [data-mode="following"] { --tone: var(--running); }
[data-mode="paused"] { --tone: var(--paused); }
[data-mode="not responding"] { --tone: var(--danger); }
[data-mode="history"], [data-mode="view held"], [data-mode="recording"] { --tone: var(--staged); }

.banner {
  display: flex;
  align-items: center;
  padding: 0 8px 0 12px;
  border-bottom: 1px solid var(--line);
}
.banner > span { flex: 1; padding: 6px 0; overflow-wrap: anywhere; }
.banner code { font: 12px var(--mono); }
.banner code:not([hidden]) + .text { margin-left: 10px; color: var(--caution); }
.banner.notice { background: color-mix(in srgb, var(--caution) 12%, var(--background)); }
.banner.alert { background: color-mix(in srgb, var(--danger) 12%, var(--background)); }

.body {
  display: grid;
  flex: 1;
  grid-template: "tabs side" minmax(0, 1fr) "status status" auto / minmax(0, 1fr) 280px;
  min-height: 0;
}
.tabs { display: flex; flex-direction: column; grid-area: tabs; min-height: 0; }
[role="tablist"] { display: flex; padding: 0 4px; border-bottom: 1px solid var(--line); }
[role="tabpanel"] { display: flex; flex: 1; flex-direction: column; min-height: 0; }
.tab { height: 34px; padding: 0 10px; color: var(--muted); font-weight: 500; white-space: nowrap; }
.tab[aria-selected="true"] { color: var(--text); box-shadow: 0 -2px var(--accent) inset; }
.count {
  padding: 0 6px;
  border-radius: 8px;
  color: var(--background);
  background: var(--caution);
  font-size: 11px;
  font-weight: 600;
}
.side { grid-area: side; overflow: hidden auto; border-left: 1px solid var(--line); }

.status {
  display: flex;
  gap: 0 14px;
  grid-area: status;
  padding: 4px 12px;
  overflow: hidden;
  border-top: 1px solid var(--line);
  color: var(--muted);
  background: var(--raised);
  font-size: 12px;
  white-space: nowrap;
}
.status .running { color: var(--text); font-weight: 600; }
.status :is(.dropped, .skipped) { overflow: hidden; text-overflow: ellipsis; }
.status .update { margin-left: auto; }

@container (width < 680px) {
  .toolbar { flex-wrap: wrap; justify-content: space-between; }
  .position { flex-basis: 100%; order: 1; padding: 0 4px 2px; }
  /* The views keep most of the height, and the details follow them down the page. */
  .body {
    grid-template: "tabs" clamp(220px, calc(100% - 132px), 400px) "status" auto "side" auto / 100%;
    overflow: hidden auto;
  }
  .side { overflow: visible; border-top: 1px solid var(--line); border-left: 0; }
  .status { flex-wrap: wrap; align-content: center; min-height: 44px; }
  .status .update { margin-left: 0; }
}
`;

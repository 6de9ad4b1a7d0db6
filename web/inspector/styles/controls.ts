export const controls = /* css */ `
button, input, select { margin: 0; color: inherit; font: inherit; }
button { padding: 0; border: 0; background: none; cursor: pointer; }
:disabled { opacity: 0.45; cursor: default; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -2px; }

.icon {
  display: inline-grid;
  flex: none;
  place-items: center;
  width: 30px;
  height: 30px;
  border-radius: 6px;
}
.plain, .chip, select, .decoder input {
  border: 1px solid var(--line);
  border-radius: 6px;
  background: var(--background);
}
.plain { height: 28px; padding: 0 10px; font-size: 12px; font-weight: 500; white-space: nowrap; }
.danger { color: var(--danger); }
.chip { height: 24px; padding: 0 6px; font: 12px var(--mono); }
select { height: 28px; padding: 0 2px 0 6px; }
.link { color: var(--accent); text-align: left; overflow-wrap: anywhere; }
@media (hover: hover) {
  :is(.icon, .plain, .chip):enabled:hover { background: var(--line); }
  .link:hover { text-decoration: underline; }
  .tab:hover { color: var(--text); }
  .branch:hover { background: var(--raised); }
}
@media (pointer: coarse) {
  .icon { width: 38px; height: 38px; }
  .plain, select { height: 36px; }
}

.caption { color: var(--muted); font-size: 12px; font-weight: 600; white-space: nowrap; }
.label { color: var(--muted); font: 11px var(--mono); white-space: nowrap; }
.name { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.hint { color: var(--muted); }
.empty {
  display: grid;
  flex: 1;
  gap: 4px;
  place-content: center;
  max-width: 46ch;
  margin: 0 auto;
  padding: 16px;
  color: var(--muted);
  text-align: center;
}
.empty strong { color: var(--text); font-size: 14px; }

.list { flex: 1; min-height: 0; overflow: hidden auto; cursor: default; user-select: none; }
.list-content { display: grid; align-content: start; overflow-anchor: none; }
`;

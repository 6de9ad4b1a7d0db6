export const side = /* css */ `
.details, .decoder { padding: 10px 12px; }
.title { display: flex; align-items: baseline; gap: 8px; margin-bottom: 8px; }
.title .name { font-size: 14px; }
.title .state { margin-left: auto; font-size: 12px; }
.actions { display: flex; gap: 6px; margin-bottom: 8px; }
.actions button { flex: 1; }
.details dl div { display: grid; grid-template-columns: 88px minmax(0, 1fr); padding: 1px 0; }
.details dl { font-size: 12px; }
.details > :not([hidden]) + .hint { margin-top: 4px; font-size: 12px; }
.details dt { color: var(--muted); }
.value { overflow-wrap: anywhere; white-space: pre-wrap; }

.decoder { border-top: 1px solid var(--line); font-size: 12px; }
.decoder input { width: 100%; height: 28px; margin-top: 4px; padding: 0 8px; font: 12px var(--mono); }
.decoder input::placeholder { color: var(--muted); }
.decoder input[aria-invalid="true"] { border-color: var(--danger); }
.decoder :is(.hint, .half, .verdict) { margin-top: 8px; }
.half code { font: 11.5px var(--mono); white-space: pre; }
.half b { color: var(--accent); }
.range { float: right; }
.range, .zeros { color: var(--muted); }
.verdict .state { margin-right: 2px; font-weight: 600; text-transform: capitalize; }
@media (pointer: coarse) {
  /* A phone zooms in on any smaller input. */
  .decoder input { height: 36px; font-size: 16px; }
}
`;

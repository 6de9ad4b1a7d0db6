export const theme = /* css */ `
:host {
  display: block;
  height: 480px;
  color-scheme: light dark;
}
:host([hidden]), [hidden] { display: none !important; }
*, ::before, ::after { box-sizing: border-box; }
p, ol, ul, dl, dd { margin: 0; padding: 0; list-style: none; }
strong { font-weight: 600; }

.shell {
  --background: var(--framewise-background, light-dark(#ffffff, #14171d));
  --accent: var(--framewise-accent, light-dark(#3554d1, #8fa8ff));
  --mono: var(--framewise-mono, ui-monospace, "SF Mono", Menlo, Consolas, monospace);
  --text: light-dark(#1b2130, #e6e9f0);
  --muted: light-dark(#555e70, #a3abbb);
  --line: light-dark(#dde1e9, #2c323e);
  --raised: color-mix(in srgb, var(--text) 4%, var(--background));
  --danger: light-dark(#c0262d, #ff8a8a);
  --caution: light-dark(#8a5300, #f3bd5a);

  --free: light-dark(#c5cbd7, #3d4554);
  --staged: light-dark(#dd7608, #f59a3c);
  --ready: light-dark(#0a9cb5, #43cbe3);
  --running: light-dark(#17a058, #45d188);
  --waiting: light-dark(#4a6fe8, #6488f5);
  --paused: light-dark(#9556e0, #bb90f7);
  --kept: light-dark(#d6408f, #f37db9);
  --retired: light-dark(#4b5262, #7d8596);
  --reused: light-dark(#f2c200, #ffe066);

  --band-0: light-dark(#e6d8fa, #47356b);
  --band-1: light-dark(#d3defc, #2a3f78);
  --band-2: light-dark(#fae4bb, #5e461c);
  --band-3: light-dark(#c6ebea, #1b5053);

  color: var(--text);
  background: var(--background);
  font: 13px / 1.4 var(--framewise-font, system-ui, sans-serif);
  font-variant-numeric: tabular-nums;
  text-align: left;
  direction: ltr;
  scrollbar-color: var(--free) transparent;
}
.palette {
  position: absolute;
  color: var(--text);
  transition: color 1ms;
}
`;

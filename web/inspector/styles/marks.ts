const RING = "M5 0a5 5 0 1 0 0 10A5 5 0 0 0 5 0Zm0 2a3 3 0 1 1 0 6 3 3 0 0 1 0-6Z";
const DISC = "M5 0a5 5 0 1 0 0 10A5 5 0 0 0 5 0Z";
const CROSS = "M1.5 0 5 3.5 8.5 0 10 1.5 6.5 5 10 8.5 8.5 10 5 6.5 1.5 10 0 8.5 3.5 5 0 1.5Z";
const DASH = "M1 4h8v2H1Z";

/** Every look has a shape, in a box of 10 by 10, so that none is told by its colour alone. */
const LOOKS: Record<string, [color: string, shape: string]> = {
  free: ["free", DASH],
  staged: ["staged", "M3.8 0h2.4v3.8H10v2.4H6.2V10H3.8V6.2H0V3.8h3.8Z"],
  ready: ["ready", "M1 0l9 5-9 5Z"],
  running: ["running", DISC],
  waiting: ["waiting", RING],
  paused: ["paused", "M1 0h3v10H1ZM6 0h3v10H6Z"],
  kept: ["kept", "M5 0l5 5-5 5-5-5Z"],
  retired: ["retired", CROSS],
  reused: ["reused", "M5 0l1.4 3.6L10 5 6.4 6.4 5 10 3.6 6.4 0 5l3.6-1.4Z"],
  scope: ["muted", "M0 1h4l1 1.5h5V9H0Z"],
  // How a coroutine ended.
  done: ["running", "M0 5.5 1.5 4l2 2 5-5L10 2.5 3.5 9Z"],
  failed: ["danger", CROSS],
  stopped: ["retired", "M1 1h8v8H1Z"],
  // What a handle is.
  live: ["running", DISC],
  stale: ["danger", CROSS],
  unissued: ["retired", DASH],
  none: ["retired", DASH],
};

/** In a box of 16 by 16. */
const ICONS: Record<string, string> = {
  play: "M4 2l10 6-10 6Z",
  pause: "M3 2h4v12H3ZM9 2h4v12H9Z",
  step: "M3 3l7 5-7 5ZM11 3h2v10h-2Z",
  back: "M13 3 6 8l7 5ZM3 3h2v10H3Z",
  save: "M7 1h2v6h3l-4 4.5L4 7h3ZM2 11h1.5v2h9v-2H14v3.5H2Z",
  open: "M1 2.5h5l1.5 2H13V6H3.5L1 12ZM4.3 7H16l-2.7 6.5H1.6Z",
  close: "M4.2 3 8 6.8 11.8 3 13 4.2 9.2 8l3.8 3.8-1.2 1.2L8 9.2 4.2 13 3 11.8 6.8 8 3 4.2Z",
};

const looks = Object.entries(LOOKS).map(
  ([name, [color, shape]]) =>
    `[data-look="${name}"] { --tone: var(--${color}); --shape: path("${shape}"); }`,
);
const icons = Object.entries(ICONS).map(
  ([name, shape]) => `[data-icon="${name}"] { --shape: path("${shape}"); }`,
);

export const marks = /* css */ `
${[...looks, ...icons].join("\n")}
.state {
  display: inline-flex;
  align-items: center;
  gap: 5px;
  white-space: nowrap;
}
.state::before, .icon::before {
  content: "";
  flex: none;
  width: 10px;
  height: 10px;
  background: var(--tone);
  clip-path: var(--shape);
  forced-color-adjust: none;
}
.icon::before {
  width: 16px;
  height: 16px;
  background: currentColor;
}
`;

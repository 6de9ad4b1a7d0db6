/** The examples in order. Each is js/<id>.js and c/<id>.c, and its id also names its drafts. */
export const TOUR = [
  { id: "first-coroutine", title: "First coroutine" },
  { id: "slot-reuse", title: "Slot reuse and stale handles" },
  { id: "staged-growth", title: "Staged growth" },
  { id: "custom-condition", title: "Custom condition" },
  { id: "results-and-errors", title: "Results and errors" },
  { id: "race-and-timeout", title: "Race and timeout" },
  { id: "bullet-time", title: "Scopes and bullet time" },
  { id: "any-frame-rate", title: "Any frame rate" },
  { id: "skip-a-cutscene", title: "Skip a cutscene" },
  { id: "channels", title: "Channels" },
  { id: "select", title: "Select over two channels" },
  { id: "custom-frame", title: "Custom frame" },
  { id: "swarm", title: "A swarm of 10,000" },
];

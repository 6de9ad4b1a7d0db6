/** Its source is js/<id>.js and c/<id>.c, and its id also names its drafts. */
export interface TourStop {
  id: string;
  title: string;
  /** For what the other language cannot do. */
  only?: "js" | "c";
}

/** The examples in order. */
export const TOUR: TourStop[] = [
  { id: "first-coroutine", title: "First coroutine" },
  { id: "slot-reuse", title: "Slot reuse and stale handles" },
  { id: "staged-growth", title: "Staged growth" },
  { id: "custom-condition", title: "Custom condition" },
  { id: "results-and-errors", title: "Results and errors" },
  { id: "race-and-timeout", title: "Race and timeout" },
  { id: "bullet-time", title: "Scopes and bullet time" },
  { id: "any-frame-rate", title: "Any frame rate" },
  { id: "skip-a-cutscene", title: "Skip a cutscene" },
  { id: "saves", title: "Save and load" },
  { id: "channels", title: "Channels" },
  { id: "select", title: "Select over two channels" },
  { id: "custom-frame", title: "Custom frame" },
  { id: "swarm", title: "A swarm of 10,000" },
  { id: "rewind", title: "Rewind", only: "c" },
];

export function tourIn(language: string): TourStop[] {
  const folder = language === "ts" ? "js" : language;
  return TOUR.filter(({ only = folder }) => only === folder);
}

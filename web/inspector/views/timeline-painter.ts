import type { Band, Lane } from "../model/lanes.ts";
import { runsIn } from "../model/records.ts";
import { formatCount, formatName } from "./format.ts";
import type { Palette } from "./palette.ts";
import { lookOf } from "./slot-look.ts";

export const LANE_HEIGHT = 24;
export const RULER_HEIGHT = 22;

const BAND_HUES = 4;
const MIN_TICK_GAP = 64;
const LABEL_ROOM = 40;

/** Which frames span the canvas: from the start of `from`, at `scale` pixels each. */
export interface FrameWindow {
  from: number;
  /** One past the last frame that there is to draw. */
  past: number;
  scale: number;
}

/** Draws the parts of the timeline on a canvas that has been cleared. */
export class TimelinePainter {
  constructor(
    private readonly pen: CanvasRenderingContext2D,
    private readonly palette: Palette,
    private readonly window: FrameWindow,
  ) {
    pen.font = palette.font;
    pen.textBaseline = "middle";
  }

  lane(lane: Lane, top: number, selectedGeneration?: number): void {
    this.#fill("line", lane.since, this.window.past, top + LANE_HEIGHT / 2, 1);
    for (const band of lane.bands) {
      if (band.to > this.window.from)
        this.#band(band, top + 2, band.generation === selectedGeneration);
    }
  }

  ruler(width: number): void {
    const { pen, palette, window } = this;
    pen.clearRect(0, 0, width, RULER_HEIGHT);
    const least = MIN_TICK_GAP / window.scale;
    const step = [5, 10, 20, 30, 60, 120, 300].find((step) => step >= least) ?? 600;
    const first = Math.ceil(window.from / step) * step;
    for (let frame = first; this.#x(frame) < width - LABEL_ROOM; frame += step) {
      pen.fillStyle = palette.color("line");
      pen.fillRect(this.#x(frame), 4, 1, RULER_HEIGHT - 6);
      pen.fillStyle = palette.color("muted");
      pen.fillText(formatCount(frame), this.#x(frame) + 5, RULER_HEIGHT / 2);
    }
  }

  /** A fast-forward sign on the ruler, over a dashed line through the lanes. */
  skip(frame: number, height: number): void {
    const { pen, palette, window } = this;
    if (frame < window.from || frame >= window.past) return;
    const x = this.#x(frame + 0.5);
    pen.fillStyle = palette.color("staged");
    for (let y = RULER_HEIGHT; y < height; y += 6) pen.fillRect(x, y, 1, 3);
    for (const left of [x - 5, x]) pen.fill(new Path2D(`M${left} ${RULER_HEIGHT - 8}l6 4-6 4Z`));
  }

  cursor(frame: number, height: number): void {
    this.pen.fillStyle = this.palette.color("text");
    this.pen.fillRect(this.#x(frame + 1) - 1, 0, 1, height);
  }

  #x(frame: number): number {
    const { from, scale } = this.window;
    return Math.round((Math.max(frame, from) - from) * scale);
  }

  /** The left edge and the width of a stretch of frames, as far as it has happened. */
  #extent(from: number, to: number): [number, number] {
    const [left, right] = [from, to].map((frame) => this.#x(Math.min(frame, this.window.past)));
    return [left, right - left];
  }

  #fill(color: string, from: number, to: number, top: number, height: number): void {
    const [left, width] = this.#extent(from, to);
    this.pen.fillStyle = this.palette.color(color);
    this.pen.fillRect(left, top, width, height);
  }

  #band(band: Band, top: number, selected: boolean): void {
    const { pen, palette } = this;
    const height = LANE_HEIGHT - 4;
    const [left, full] = this.#extent(band.from, band.to);
    // A hair of space parts one generation from the next.
    const width = Math.max(full - 1, 1);
    pen.fillStyle = palette.color(`band-${band.generation % BAND_HUES}`);
    pen.fillRect(left, top, width, height);
    this.#phases(band, top + height - 3);

    if (band.status === "failed") {
      pen.fillStyle = palette.color("danger");
      pen.fillRect(left + Math.max(width - 3, 0), top, Math.min(width, 3), height);
    }
    const labels = [`g${band.generation} ${formatName(band.name)}`, `g${band.generation}`];
    const label = width > 18 && labels.find((text) => pen.measureText(text).width + 8 < width);
    pen.fillStyle = pen.strokeStyle = palette.color("text");
    if (label) pen.fillText(label, left + 4, top + height / 2 - 1);
    if (selected) pen.strokeRect(left + 0.5, top - 0.5, width - 1, height + 1);
  }

  /**
   * A strip along the band's foot shows when it ran, and when it did anything but wait. It is twice
   * as high where it ran more than once.
   */
  #phases({ phases, to }: Band, top: number): void {
    for (const [i, { frame, state, flags }] of phases.entries()) {
      const look = lookOf(state, flags);
      const rise = runsIn(flags) > 1 ? 3 : 0;
      if (look === "waiting") continue;
      this.#fill(look, frame, phases[i + 1]?.frame ?? to, top - rise, 3 + rise);
    }
  }
}

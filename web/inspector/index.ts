/** Importing this module defines `<framewise-inspector>`, wherever there are custom elements. */
import { FramewiseInspector } from "./element.ts";
import type { InspectorEventMap } from "./types.ts";

export { shareRunner } from "./live/share.ts";
export { RecordingError, type RecordingProblem } from "./recording/fields.ts";
export type {
  CoroutineSelection,
  Engine,
  FrameChange,
  InspectableRunner,
  ShareOptions,
  Transport,
  TransportChange,
  WaitPlace,
} from "./types.ts";
export { FramewiseInspector };

declare global {
  interface HTMLElementTagNameMap {
    "framewise-inspector": FramewiseInspector;
  }

  // The events bubble, so any element may hear them.
  interface HTMLElementEventMap extends InspectorEventMap {}
}

// A page may load both the ES module and the CommonJS copy.
if (globalThis.customElements && !customElements.get("framewise-inspector")) {
  customElements.define("framewise-inspector", FramewiseInspector);
}

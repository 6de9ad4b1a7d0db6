import { FREE, RETIRED, runsIn, STATES, type State } from "../model/records.ts";
import type { World } from "../model/world.ts";
import { h, setAttribute, setText, span } from "./dom.ts";
import { formatCount, formatName, formatRuns } from "./format.ts";
import { flashOf, lookOf } from "./slot-look.ts";

function contentsOf(world: World, index: number): string {
  if (world.state(index) === RETIRED) return "never used again";
  if (world.state(index) !== FREE) return formatName(world.tenant(index)?.name);
  return world.link(index) < 0 ? "end of list" : `then #${world.link(index)}`;
}

/** A card has no room for both a count and "waiting", which its look implies. */
function stateInWords(state: State, look: State, runs: number): string {
  if (look !== state) return runs > 1 ? formatRuns(runs) : "ran, waiting";
  return runs > 1 ? `${state}, ${formatCount(runs)}×` : state;
}

/** One slot of the slot map. */
export class SlotCard {
  readonly #index = span("index");
  readonly #generation = span("generation");
  readonly #name = span("name");
  readonly #state = span("state");
  readonly element = h(
    "div",
    { class: "card" },
    this.#index,
    this.#generation,
    this.#name,
    this.#state,
  );

  draw(world: World, index: number): void {
    const state = STATES[world.state(index)];
    const look = lookOf(world.state(index), world.flags(index));
    setText(this.#index, `#${index}`);
    setText(this.#generation, `g${world.generation(index)}`);
    setText(this.#name, contentsOf(world, index));
    setText(this.#state, stateInWords(state, look, runsIn(world.flags(index))));

    const { element } = this;
    setAttribute(element, "aria-posinset", index + 1);
    setAttribute(element, "aria-setsize", world.slots);
    setAttribute(element, "data-look", look);
    element.style.setProperty("--flash", flashOf(world, index).toFixed(2));
  }
}

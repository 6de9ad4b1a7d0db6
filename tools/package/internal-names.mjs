// The names that the main entry's bundle shortens: its internal properties, and the exports of its
// WebAssembly. A shortened name must never be written in quotes, or be seen by a user or by any
// other entry than `framewise/progress`, which is shortened alike.
// tests/packaging/npm.test.mjs checks that.
import { readDeclarations } from "./binding.mjs";

/** Properties that only the main entry's own code uses. Leaving one out costs only a few bytes. */
export const INTERNAL_NAMES = `
  activeWait amountNow amountOf assignKey assignSlot awaitedBy cExport cachedHandle catchUp
  childFailure closedError damage deferred dueWakes endOrder endings enlist enter exists explain
  failing finish frameTypes garbage giveWay handedOver hasOwnLink hasParts hasTrails hasWork holder
  hookCalls inPart inSlot informer intern isAlive isBusy isDriver isFork isForm isHalted isHolding
  isInFrame isInterrupted isLoad isNative isReceived isRevoked isSubscribed lastDestroyed lease
  lostResult markGone modifiers movesTime noteEnded noteFailure noteReceived noteReleased
  ofGeneratorFunction onEnd onStop onValue onceReceived parentInC plainGenerators plainName
  preparedKey proceed protect readNumbers readText readWord record refuseIfDamaged
  removeAll requests resultOf returnsToC runAll runAsHook runners runsAtOnce setMover setNumber
  settled startFor starting statusPointer stepping table takeLease tell textPointer toError tracks
  trail tweenTable typePointer waiters whenEnded whenReceived withId withKey writeIds writeName
  writeText
`
  .trim()
  .split(/\s+/);

const LETTERS = "etnrisoalcudhfpmgbywvxkjqzETNRISOALCUDHFPMGBYWVXKJQZ";

/**
 * A name that a user's subclass is unlikely to have too, as it might have a minifier's `x` or `y`.
 * @param {number} index
 */
const shortName = (index) =>
  "$".repeat(1 + Math.floor(index / LETTERS.length)) + LETTERS[index % LETTERS.length];

/**
 * The short name of each export that has one: "$" and its place among all the binding's exports, in
 * sorted order. web/src/engine/load.ts gives the same names to those of a user's module.
 * `fwjs_version` keeps its name, since it is read first.
 * @returns {Promise<Record<string, string>>}
 */
export async function shortExportNames() {
  const exports = (await readDeclarations()).filter(({ mark }) => mark === "EXPORT");
  const names = exports.map(({ name }) => name).sort();
  const pairs = names.map((name, place) => [name, `$${place}`]);
  return Object.fromEntries(pairs.filter(([name]) => /^fw(?!js_version)/.test(name)));
}

/** The options that have Rolldown shorten all of these, and in the same way in both formats. */
export async function shortening() {
  const cache = {
    ...Object.fromEntries(INTERNAL_NAMES.map((name, index) => [name, shortName(index)])),
    ...(await shortExportNames()),
  };
  return { include: new RegExp(`^(${Object.keys(cache).join("|")})$`), cache };
}

// Properties that only the main entry's own code uses, and which its bundle therefore shortens.
// Leaving a name out costs only a few bytes. Never list one that a user or another entry can see, or
// one that is written in quotes: tests/packaging/npm.test.mjs checks that.
export const INTERNAL_NAMES = `
  activeWait amountNow assignKey assignSlot cExport cachedHandle catchUp checkedAt childFailure
  closedError dueWakes endOrder frameTypes handedOver hasOwnLink hasTrails hasWork hookCalls inSlot
  isBusy isFork isForm isHalted isHolding isInterrupted isReceived isRevoked isSubscribed
  lastDestroyed lostResult movesTime noteFailure noteReceived ofGeneratorFunction onceReceived
  parentInC plainGenerators plainName preparedKey readKey readNumbers refuseIfDamaged returnsToC
  runAsHook takeLease textPointer toError typePointer whenEnded whenReceived withKey writeIds
  writeName
`
  .trim()
  .split(/\s+/);

const LETTERS = "etnrisoalcudhfpmgbywvxkjqzETNRISOALCUDHFPMGBYWVXKJQZ";

/**
 * A name that a user's subclass is unlikely to have too, as it might have esbuild's `x` or `y`.
 * @param {number} index
 */
const shortName = (index) =>
  "$".repeat(1 + Math.floor(index / LETTERS.length)) + LETTERS[index % LETTERS.length];

/** The options that have esbuild shorten them, and in the same way in both formats. */
export const SHORTENING = {
  mangleProps: new RegExp(`^(${INTERNAL_NAMES.join("|")})$`),
  mangleCache: Object.fromEntries(INTERNAL_NAMES.map((name, index) => [name, shortName(index)])),
};

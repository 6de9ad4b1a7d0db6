// Refuses to start a generator twice. It has one position, so two coroutines cannot share it, not
// even across runners. It is marked by a private field, which is as invisible as membership of a
// WeakSet and far cheaper.

/** Makes the fields of a derived class land on `target`. */
class Onto {
  constructor(target: object) {
    // biome-ignore lint/correctness/noConstructorReturn: that is its purpose
    return target;
  }
}

class Claimed extends Onto {
  readonly #isClaimed = true;

  static has(generator: object): boolean {
    return #isClaimed in generator;
  }
}

/** Marks a generator as some coroutine's body. It throws if the generator is marked already. */
export function claim(generator: Generator): void {
  if (Claimed.has(generator)) {
    throw new TypeError(
      "This generator is already in a runner, or has been. " +
        "Yield its handle to wait for it, or call its function again for a new one.",
    );
  }
  new Claimed(generator);
}

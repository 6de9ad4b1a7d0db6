import { waitForSeconds } from "framewise";
import { useState } from "react";
import { useCoroutine, useLatest } from "./use-coroutine.ts";

export function Countdown({ from, onDone }: { from: number; onDone: () => void }) {
  const [left, setLeft] = useState(from);
  const latestOnDone = useLatest(onDone);

  function* countDown() {
    for (let count = from; count > 0; count--) {
      setLeft(count);
      yield waitForSeconds(1);
    }
    setLeft(0);
    latestOnDone.current();
  }
  useCoroutine(countDown, [from]);

  return <output>{left}</output>;
}

import { waitForSeconds } from "framewise";
import { useCallback, useState } from "react";
import { useCoroutine } from "./use-coroutine.ts";

export function Countdown({ from, onDone }: { from: number; onDone: () => void }) {
  const [left, setLeft] = useState(from);

  const countDown = useCallback(
    function* () {
      for (let count = from; count > 0; count--) {
        setLeft(count);
        yield waitForSeconds(1);
      }
      setLeft(0);
      onDone();
    },
    [from, onDone],
  );
  useCoroutine(countDown);

  return <output>{left}</output>;
}

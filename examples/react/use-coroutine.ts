import { createRunner, type Runner, type Task } from "framewise";
import { type DependencyList, useEffect, useLayoutEffect, useRef } from "react";

let shared: Promise<Runner> | undefined;

/** The application's one runner. It is made on first use, so never during server rendering. */
export function sharedRunner(): Promise<Runner> {
  shared ??= createRunner().then((runner) => {
    runner.play();
    return runner;
  });
  return shared;
}

/** Holds `value` as the latest render had it, for a coroutine to read when it needs it. */
export function useLatest<T>(value: T): { readonly current: T } {
  const latest = useRef(value);
  useLayoutEffect(() => {
    latest.current = value;
  });
  return latest;
}

/** Runs `body` while the component is mounted. Only a change in `restartOn` starts it afresh. */
export function useCoroutine(body: () => Task, restartOn: DependencyList = []): void {
  const latestBody = useLatest(body);
  useEffect(() => {
    const ended = new AbortController();
    const task = latestBody.current;
    sharedRunner().then((runner) => runner.createScope({ signal: ended.signal }).start(task));
    return () => ended.abort();
  }, [latestBody, ...restartOn]);
}

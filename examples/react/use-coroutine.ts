import { createRunner, type Runner, type Task } from "framewise";
import { useEffect } from "react";

let shared: Promise<Runner> | undefined;

/** The application's one runner. It is made on first use, so never during server rendering. */
export function sharedRunner(): Promise<Runner> {
  shared ??= createRunner().then((runner) => {
    runner.play();
    return runner;
  });
  return shared;
}

/** Runs `body` while the component is mounted, and afresh whenever `body` changes. */
export function useCoroutine(body: () => Task): void {
  useEffect(() => {
    const unmounted = new AbortController();
    sharedRunner().then((runner) => runner.createScope({ signal: unmounted.signal }).start(body));
    return () => unmounted.abort();
  }, [body]);
}

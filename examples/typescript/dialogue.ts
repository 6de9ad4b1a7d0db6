// A dialogue that types itself out. One button hurries a line or moves on; another skips it all.
import { type Coroutine, call, race, tweenValue, waitForEvent } from "framewise";

export interface Line {
  speaker: string;
  text: string;
}

export interface DialogueBox {
  nextButton: EventTarget;
  skipButton: EventTarget;
  show(speaker: string, text: string): void;
  close(): void;
}

const LETTERS_PER_SECOND = 30;

function* say(box: DialogueBox, { speaker, text }: Line): Coroutine {
  const letters = [...text];
  const showUpTo = (count: number) => box.show(speaker, letters.slice(0, count).join(""));
  const next = waitForEvent(box.nextButton, "click");

  showUpTo(0);
  yield race([tweenValue(0, letters.length, letters.length / LETTERS_PER_SECOND, showUpTo), next]);
  showUpTo(letters.length);
  yield next;
}

function* sayAll(box: DialogueBox, lines: Line[]): Coroutine {
  for (const line of lines) yield call(say, box, line);
}

/** Plays the lines. The box closes however that ends, also if the coroutine is stopped. */
export function* dialogue(box: DialogueBox, lines: Line[]): Coroutine<"finished" | "skipped"> {
  try {
    const winner = yield* race([call(sayAll, box, lines), waitForEvent(box.skipButton, "click")]);
    return winner.index === 0 ? "finished" : "skipped";
  } finally {
    box.close();
  }
}

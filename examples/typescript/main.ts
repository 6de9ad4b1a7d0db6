// Puts both examples on index.html. To see it: npm run build && npx vite examples/typescript
import { type Coroutine, createRunner, waitForEvent } from "framewise";
import { type DialogueBox, dialogue } from "./dialogue.ts";
import { type SearchBox, searchAsYouType } from "./search.ts";

const LINES = [
  { speaker: "Keeper", text: "The lamp went out at midnight, and the tide is coming in." },
  { speaker: "You", text: "How many steps is it to the top?" },
  { speaker: "Keeper", text: "Two hundred and six. Take the matches." },
];

const element = (id: string) => document.getElementById(id) as HTMLElement;

const dialogueBox: DialogueBox = {
  nextButton: element("next"),
  skipButton: element("skip"),
  show(speaker, text) {
    element("speaker").textContent = speaker;
    element("line").textContent = text;
  },
  close: () => dialogueBox.show("", ""),
};

const searchBox: SearchBox = {
  input: element("query") as HTMLInputElement,
  show(status, results = []) {
    const item = (textContent: string) =>
      Object.assign(document.createElement("li"), { textContent });
    element("status").textContent = status;
    element("results").replaceChildren(...results.map(item));
  },
};

/** Stands in for a server that searches: a static one can only hand over the whole list. */
async function search(query: string, signal: AbortSignal): Promise<string[]> {
  const response = await fetch("seabirds.json", { signal });
  const names: string[] = await response.json();
  return names.filter((name) => name.includes(query.toLowerCase()));
}

function* story(): Coroutine<never> {
  for (;;) {
    const ending = yield* dialogue(dialogueBox, LINES);
    dialogueBox.show("The end", `You ${ending} it. Press Next to begin again.`);
    yield waitForEvent(dialogueBox.nextButton, "click");
  }
}

const runner = await createRunner();
runner.start(story);
runner.start(searchAsYouType, searchBox, search);
runner.play();

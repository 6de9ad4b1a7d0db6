// The language that the reader has chosen. The styles hide each part that is only for others.
import { Saved } from "../../playground/src/formats/saved.ts";

export const CHOICES = ["c", "cpp", "js"] as const;
export type Choice = (typeof CHOICES)[number];

/** Shared with the playground. */
export const saved = new Saved(() => localStorage);

export const asChoice = (text: unknown) => CHOICES.find((choice) => choice === text);

/** Until the reader chooses, it is the language that they last used in the playground. */
export const savedChoice = (): Choice =>
  asChoice(saved.manualLanguage) ?? asChoice(saved.place?.language) ?? "js";

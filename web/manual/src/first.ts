// Runs before the page is first drawn, so that it never shows the wrong theme or language.
import { saved, savedChoice } from "./choices.ts";

const { dataset } = document.documentElement;
dataset.language = savedChoice();
if (saved.theme) dataset.theme = saved.theme;

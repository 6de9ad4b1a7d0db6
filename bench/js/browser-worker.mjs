import { answer } from "./entrant.mjs";

addEventListener("message", ({ data }) => answer(data).then(postMessage, reportError));

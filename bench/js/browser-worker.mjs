import { answer } from "./entrant.mjs";

onmessage = ({ data }) => answer(data).then(postMessage, reportError);

// What the workflow put into the page: see reports/explorer/.
import { readEntries } from "./labels.js";

export const study = JSON.parse(document.getElementById("study").textContent);
export const entries = readEntries(study.labels.draft, study.model);
for (const topic of study.topics) entries[topic.number].isProposed = topic.is_proposed;
export const forms = new Map(study.forms);
export const wordPlaces = new Map(study.words.map(({ token }, place) => [token, place]));
export const topicOf = (number) => study.topics[number - 1];

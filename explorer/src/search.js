// Choosing documents and words.
import { folded } from "./format.js";

export const shareOf = (document, topic) => document.shares.find(([t]) => t === topic)?.[1] ?? 0;

/** Words, and phrases in quotation marks. */
const parts = (query) =>
  [...folded(query).matchAll(/["“”„«»「]([^"“”„«»」]+)["“”«»」]|[^\s"“”„«»「」]+/g)].map(
    (found) => found[1]?.trim() ?? found[0],
  );

function searchable(document) {
  document.searchable ??= folded(`${document.id} ${document.text}`).replace(/\s+/g, " ");
  return document.searchable;
}

/** A filter is `{level}`, or has `from` or `to`. Dates are ISO strings, which sort as dates. */
function passes(value, { level, from, to }) {
  if (level !== undefined) return value === level;
  if (from === undefined && to === undefined) return true;
  return value !== null && !(value < from) && !(value > to);
}

/** Those that hold all of `query` and pass `filters`, by the `topic`'s share if one is given. */
export function findDocuments(documents, { query = "", filters = {}, topic, token }) {
  const [wanted, conditions] = [parts(query), Object.entries(filters)];
  const found = documents.filter(
    (document) =>
      conditions.every(([column, filter]) => passes(document.values[column], filter)) &&
      (token === undefined || document.tokens.includes(token)) &&
      (!topic || shareOf(document, topic) > 0) &&
      wanted.every((part) => searchable(document).includes(part)),
  );
  return topic ? found.sort((a, b) => shareOf(b, topic) - shareOf(a, topic)) : found;
}

/** About `length` characters, from just before the first thing that `query` asks for. */
export function excerpt(text, query, length = 260) {
  const [first] = parts(query);
  const words = [...text.matchAll(/\S+/g)];
  const hit = first ? words.find((word) => folded(word[0]).includes(first.split(" ")[0])) : null;
  const start = hit?.index > 80 ? words.find((word) => word.index >= hit.index - 80).index : 0;
  const last = words.find((word) => word.index >= start + length)?.index ?? text.length;
  const end = Math.min(last, start + length + 30);
  return `${start ? "… " : ""}${text.slice(start, end).trimEnd().toWellFormed()}${end < text.length ? " …" : ""}`;
}

/** The places in `words` of those that hold `query`: an exact match, then the commonest. */
export function findWords(words, query, n = 20) {
  const wanted = folded(query).trim();
  const found = words.flatMap((word, i) => {
    word.searchable ??= folded(word.token);
    return word.searchable.includes(wanted) ? [i] : [];
  });
  const isExact = (i) => words[i].searchable === wanted;
  return found
    .sort((a, b) => isExact(b) - isExact(a) || words[b].count - words[a].count)
    .slice(0, n);
}

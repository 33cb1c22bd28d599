// The label file, and what a person has typed on top of it.
import { isMap, parseDocument } from "yaml";

export const FIELDS = ["label", "theme", "hide"];
const PROPOSAL = /^ topicgrid: proposed.*\n?/gm;

/** As the workflow reads it: `no` and `1984` are names. */
function parse(text) {
  const file = parseDocument(text, { schema: "failsafe" });
  const isOurs = (key) => key === "format_version" || key.split("/").length === 3;
  const isLabels = () =>
    !file.contents || (isMap(file.contents) && Object.keys(file.toJS()).every(isOurs));
  if (file.errors.length || !isLabels()) {
    throw new Error(`This is not a label file. ${file.errors[0]?.message ?? ""}`);
  }
  return file;
}

function valuesOf(entry) {
  const { words, label, theme, hide } =
    typeof entry === "string" ? { label: entry } : (entry ?? {});
  return {
    words: words ?? "",
    label: label ?? "",
    theme: theme ?? "",
    hide: /^(true|yes|on|[ty1])$/i.test(hide),
  };
}

/** A model's entries, by topic. */
export function readEntries(text, model) {
  const entries = Object.entries(parse(text).toJS()?.[model] || {});
  return Object.fromEntries(entries.map(([topic, entry]) => [topic, valuesOf(entry)]));
}

/** An edit belongs to a topic's words, so that a refit cannot move it to another topic. */
export const editKey = (entry, field) => `${field} ${entry.words}`;

/**
 * An edit is `{value, follows}`: what was typed, and the values in the file that it may replace.
 * If the file has any other, someone changed it there later, and that counts. A proposal does not.
 */
export function current(entry, edits, field) {
  const edit = edits[editKey(entry, field)];
  return edit && (entry.isProposed || edit.follows.includes(entry[field]))
    ? edit.value
    : entry[field];
}

export function edited(entry, edits, field, value) {
  const key = editKey(entry, field);
  return {
    [key]: { value, follows: [...new Set([entry[field], ...(edits[key]?.follows ?? [])])] },
  };
}

/** After a save, the next run's page may have these values in its file. */
export function afterSaving(edits) {
  const saved = ({ value, follows }) => ({
    value,
    follows: [...new Set([...follows, value])],
    isSaved: true,
  });
  return Object.fromEntries(Object.entries(edits).map(([key, edit]) => [key, saved(edit)]));
}

/** By topic, the fields that differ from the file. */
export function changes(entries, edits) {
  const changed = Object.entries(entries).map(([topic, entry]) => {
    const values = FIELDS.map((field) => [field, current(entry, edits, field)]);
    return [topic, values.filter(([field, value]) => value !== entry[field])];
  });
  return Object.fromEntries(
    changed.filter(([, own]) => own.length).map(([topic, own]) => [topic, Object.fromEntries(own)]),
  );
}

/** Names and themes that were never saved, for topics that a refit has since replaced. */
export function stranded(entries, edits) {
  const keys = new Set(Object.values(entries).flatMap((e) => FIELDS.map((f) => editKey(e, f))));
  return Object.entries(edits)
    .filter(([key, { value, isSaved }]) => !keys.has(key) && !isSaved && value && value !== true)
    .map(([key, { value }]) => ({ value, words: key.slice(key.indexOf(" ") + 1) }));
}

function hasSameWords(one, other) {
  const [ours, theirs] = [one, other].map(({ words }) => new Set(words.split(/[\s,]+/)));
  return ours.intersection(theirs).size >= 0.9 * Math.max(ours.size, theirs.size);
}

function quoted(file, value) {
  const type = typeof value === "string" ? "QUOTE_DOUBLE" : "PLAIN";
  return Object.assign(file.createNode(String(value)), { type });
}

/** The entry to write in. One that names an earlier fit's topic is kept, as unplaced. */
function entryFor(file, topics, topic, entry) {
  const old = valuesOf(topics.toJS(file)[topic]);
  if (hasSameWords(old, entry)) return topics.get(topic);
  if (FIELDS.some((field) => old[field])) {
    let n = 1;
    while (topics.has(`unplaced ${n}`)) n += 1;
    topics.set(`unplaced ${n}`, topics.get(topic, true));
  }
  const fresh = file.createNode({});
  for (const field of ["words", ...FIELDS]) fresh.set(field, quoted(file, entry[field]));
  topics.set(topic, fresh);
  return fresh;
}

/** `text` with the edits. Its other entries and its comments stay. */
export function withEdits(text, model, entries, edits, version) {
  const file = parse(text);
  file.set("format_version", String(version));
  if (!isMap(file.get(model))) file.set(model, file.createNode({}));
  const topics = Object.assign(file.get(model), { flow: false });
  for (const [topic, values] of Object.entries(changes(entries, edits))) {
    const node = entryFor(file, topics, topic, entries[topic]);
    for (const [field, value] of Object.entries(values)) {
      const { comment } = node.get(field, true) ?? {};
      node.set(field, Object.assign(quoted(file, value), { comment }));
    }
    // Whoever names a topic has read it.
    node.commentBefore = node.commentBefore?.replace(PROPOSAL, "") || null;
  }
  // As escapes, since some YAML readers take these for line ends or refuse them.
  return file
    .toString({ lineWidth: 0, doubleQuotedAsJSON: true })
    .replace(/[\x7f-\x9f\u2028\u2029\ufffe\uffff]/g, (c) => `\\u${hex(c)}`);
}

const hex = (character) => character.charCodeAt(0).toString(16).padStart(4, "0");

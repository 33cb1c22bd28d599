import assert from "node:assert/strict";
import { test } from "node:test";
import { afterSaving, current, edited, readEntries, stranded, withEdits } from "../src/labels.js";

const MODEL = "words/stm/k2";
const FILE = `# Ask Ana.
format_version: 2
"words/stm/k2":
  1:
    # topicgrid: proposed from topic 3 of words/stm/k5. Read the topic, then delete this line.
    # mine
    words: "tax, debt"
    label: "Money" # not sure
    theme: ""
    hide: false
  2:
    words: "war, navy"
    label: no
    hide: yes
words/stm/k5:
  3: 1984
`;
const entries = readEntries(FILE, MODEL);
const save = (text, edits) => withEdits(text, MODEL, entries, edits, 2);

test("names that look like other things stay names", () => {
  assert.deepEqual(entries[2], { words: "war, navy", label: "no", theme: "", hide: true });
  for (const name of ["null", "a: b # c", '"\\', "x\u2028y\x85", " 1 ", "税"]) {
    assert.equal(
      readEntries(save(FILE, edited(entries[1], {}, "label", name)), MODEL)[1].label,
      name,
    );
  }
});

test("saving keeps comments and other models, and confirms a proposal that was edited", () => {
  const saved = save(FILE, edited(entries[1], {}, "label", "Taxes"));
  for (const kept of ["# Ask Ana.", "# mine", '"Taxes" # not sure', "3: 1984", "label: no"]) {
    assert.ok(saved.includes(kept), kept);
  }
  assert.ok(!saved.includes("proposed") && save(FILE, {}).includes("proposed"));
});

test("an earlier fit's entry is kept as unplaced", () => {
  const old = `${MODEL}:\n  1: {words: "ship, sail", label: Sea}\n  2: Short\n  unplaced 1: Lost\n`;
  const edits = {
    ...edited(entries[1], {}, "hide", true),
    ...edited(entries[2], {}, "theme", "T"),
  };
  const saved = readEntries(save(old, edits), MODEL);
  const others = [1, 2, 3].map((n) => saved[`unplaced ${n}`].label);
  assert.deepEqual(others, ["Lost", "Sea", "Short"]);
  assert.deepEqual(saved[1], { ...entries[1], hide: true });
});

test("an empty file is filled, and any other file is refused", () => {
  assert.equal(readEntries(save("", edited(entries[1], {}, "label", "A")), MODEL)[1].label, "A");
  for (const text of ["corpus: {path: a.csv}", "a: [", "- 1"]) {
    assert.throws(() => save(text, {}), /not a label file/);
  }
});

test("an edit outlasts a run with an earlier save, but not a later change in the file", () => {
  let edits = afterSaving(edited(entries[1], {}, "label", "Saved"));
  edits = edited(entries[1], edits, "label", "Typed later");
  assert.equal(current({ ...entries[1], label: "Saved" }, edits, "label"), "Typed later");
  assert.equal(current({ ...entries[1], label: "By hand" }, edits, "label"), "By hand");
  assert.equal(
    current({ ...entries[1], label: "Guess", isProposed: true }, edits, "label"),
    "Typed later",
  );
});

test("a refit moves no name, and shows those that were never saved", () => {
  const edits = edited(entries[1], {}, "label", "Taxes");
  const refit = { 1: { ...entries[1], words: "ship, sail" } };
  assert.equal(current(refit[1], edits, "label"), "Money");
  assert.deepEqual(stranded(refit, edits), [{ value: "Taxes", words: "tax, debt" }]);
  assert.deepEqual([stranded(entries, edits), stranded(refit, afterSaving(edits))], [[], []]);
});

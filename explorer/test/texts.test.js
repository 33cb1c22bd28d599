import assert from "node:assert/strict";
import { test } from "node:test";
import { markTokens } from "../src/marking.js";
import { excerpt, findDocuments, findWords } from "../src/search.js";

function marked(text, tokens, forms = {}) {
  const pieces = markTokens(text, new Set(tokens), new Map(Object.entries(forms)));
  assert.equal(pieces.map((piece) => piece.text).join(""), text);
  return pieces.filter(({ token }) => token).map((piece) => `${piece.text}=${piece.token}`);
}

test("words, stems and phrases are found as they are written", () => {
  assert.deepEqual(
    marked("The United  States' taxes; united. States", ["unit_state", "unit", "tax"], {
      united: "unit",
      states: "state",
      taxes: "tax",
    }),
    ["United  States=unit_state", "taxes=tax", "united=unit"],
  );
  assert.deepEqual(marked("L'état don't high.Wages", ["état", "don't", "wages"]), [
    "état=état",
    "don't=don't",
    "Wages=wages",
  ]);
  assert.deepEqual(marked("我们喜欢经济", ["经济"]), ["经济=经济"]);
  assert.deepEqual(marked("New York", ["nyc"], { new_york: "nyc" }), ["New York=nyc"]);
});

test("documents are found by words, phrases, levels, ranges and topics", () => {
  const documents = [
    ["a", "Café in New\nYork", ["x", 1990], 0.2],
    ["b", "York has a new cafe", ["y", 2000], 0.9],
    ["c", "Nothing", [null, null], 0],
  ].map(([id, text, values, share], i) => ({
    id,
    text,
    values,
    tokens: [i],
    shares: [[1, share]],
  }));
  const ids = (asked) =>
    findDocuments(documents, asked)
      .map(({ id }) => id)
      .join("");
  assert.equal(ids({ query: "CAFE york" }), "ab");
  for (const query of ['"new york"', "„new york“", "« new york »"])
    assert.equal(ids({ query }), "a");
  assert.equal(ids({ filters: { 0: { level: null } } }), "c");
  assert.equal(ids({ filters: { 1: { to: 1990 } } }), "a");
  assert.equal(ids({ filters: { 0: {}, 1: { from: 1995 } } }), "b");
  assert.deepEqual([ids({ topic: 1 }), ids({ token: 0 })], ["ba", "a"]);
});

test("an excerpt shows what was asked for, and an exact word comes first", () => {
  assert.deepEqual(findWords([{ token: "ausschuß" }], "AUSSCHUSS"), [0]);
  assert.match(excerpt(`${"word ".repeat(200)}Needle`, "needle"), /^… word .*Needle$/);
  const words = Object.entries({ taxes: 9, tax: 1, war: 5, syntax: 20 });
  assert.deepEqual(
    findWords(
      words.map(([token, count]) => ({ token, count })),
      "Tax",
    ),
    [1, 3, 0],
  );
});

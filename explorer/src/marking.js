// Finding a document's counted tokens in its text.

const LONGEST_PHRASE = 6;
const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
// The workflow also splits at these, unless a token holds them.
const INNER_MARK = /(['’:.])/;

function segments(text, isToken) {
  return [...segmenter.segment(text)].flatMap(({ segment, isWordLike }) =>
    isWordLike && !isToken(segment) ? segment.split(INNER_MARK).filter(Boolean) : [segment],
  );
}

/**
 * `text` as pieces `{text, token}`. Only the document's own `tokens`, a set, are marked.
 * `forms` maps a word or phrase as it is written to its token, where the two differ.
 */
export function markTokens(text, tokens, forms) {
  const lower = (word) => word.normalize("NFKC").toLowerCase();
  const reduced = (word) => forms.get(word) ?? word;
  const tokenOf = (words) =>
    [words.map(reduced), words]
      .map((spelt) => spelt.join("_"))
      .flatMap((joined) => [reduced(joined), joined])
      .find((token) => tokens.has(token));
  const parts = segments(text, (word) => tokenOf([lower(word)]));
  const isWord = (i) => /[\p{L}\p{N}]/u.test(parts[i] ?? "");

  function longestAt(start) {
    const words = [];
    let found = { end: start + 1 };
    for (let i = start; isWord(i) && words.length < LONGEST_PHRASE;) {
      words.push(lower(parts[i++]));
      const token = tokenOf(words);
      if (token) found = { end: i, token };
      while (/^[\s-]+$/.test(parts[i] ?? "")) i += 1;
    }
    return found;
  }

  const pieces = [];
  for (let start = 0; start < parts.length;) {
    const { end, token } = longestAt(start);
    const piece = parts.slice(start, end).join("");
    if (!token && pieces.length && !pieces.at(-1).token) pieces.at(-1).text += piece;
    else pieces.push({ text: piece, token });
    start = end;
  }
  return pieces;
}

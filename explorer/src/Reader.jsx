import { useEffect, useRef, useState } from "preact/hooks";
import { Source } from "./Documents.jsx";
import { COLOURS, counted, GREY, percent } from "./format.js";
import { address, TopicLink } from "./links.jsx";
import { markTokens } from "./marking.js";
import { forms, study } from "./study.js";

/** The opened passage's topics, then the main ones of the others. */
function coloured(opened, passages) {
  const mains = Map.groupBy(passages, ({ shares }) => shares[0][0]);
  const others = [...mains].sort((a, b) => b[1].length - a[1].length);
  const own = opened.shares.slice(0, passages.length > 1 ? 3 : undefined);
  return [...new Set([...own, ...others].map(([number]) => number))].slice(0, COLOURS.length);
}

function MarkedWords({ passage, topics, colourOf }) {
  const topicOf = new Map(passage.tokens.map((t, i) => [study.words[t].token, passage.topics[i]]));
  return markTokens(passage.text, topicOf, forms).map(({ text, token }) =>
    token ? (
      <mark
        key={token}
        title={topics[topicOf.get(token) - 1].name}
        style={{ background: `${colourOf(topicOf.get(token))}55` }}
      >
        {text}
      </mark>
    ) : (
      text
    ),
  );
}

export function Reader({ opened, topics, place: { document: _, ...back } }) {
  const [byWord, setByWord] = useState(true);
  const passages = study.documents.filter(({ source }) => source === opened.source);
  const numbers = coloured(opened, passages);
  const colourOf = (number) => COLOURS[numbers.indexOf(number)] ?? GREY;
  const target = useRef();
  useEffect(() => target.current.scrollIntoView({ block: "center" }), []);
  return (
    <article>
      <header>
        <div class="fields">
          <a href={address(back)}>← Back</a>
          <label>
            <input type="checkbox" checked={byWord} onChange={() => setByWord(!byWord)} /> Colour
            each word by its most likely topic
          </label>
        </div>
        {numbers.map((number) => (
          <span key={number} class="key" style={{ borderColor: colourOf(number) }}>
            <TopicLink topic={topics[number - 1]} />
          </span>
        ))}
        <span class="key" style={{ borderColor: GREY }}>
          other topics
        </span>
      </header>
      {passages.length < opened.n_passages && (
        <p class="note">
          This page has {passages.length} of the text's {counted(opened.n_passages, "passage")}.
        </p>
      )}
      {passages.map((passage) => (
        <blockquote
          key={passage.id}
          ref={passage === opened ? target : undefined}
          aria-current={passage === opened}
          style={{ borderColor: colourOf(passage.shares[0][0]) }}
        >
          <cite>
            <Source document={passage} />
            {passage.shares.slice(0, 3).map(([number, share]) => (
              <span key={number}>
                {" "}
                · {percent(share)} topic <bdi>{topics[number - 1].name}</bdi>
              </span>
            ))}
          </cite>
          <div dir="auto">
            {byWord ? <MarkedWords {...{ passage, topics, colourOf }} /> : passage.text}
          </div>
          {passage.is_cut && <cite>The rest of this document is not in the page.</cite>}
        </blockquote>
      ))}
    </article>
  );
}

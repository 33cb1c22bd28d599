import { useState } from "preact/hooks";
import { counted, percent } from "./format.js";
import { TopicLink, WordLink } from "./links.jsx";
import { SearchBox } from "./SearchBox.jsx";
import { findWords } from "./search.js";
import { study } from "./study.js";

export function Word({ place, topics }) {
  const [query, setQuery] = useState("");
  const [word, found] = [study.words[place], findWords(study.words, query)];
  return (
    <>
      <SearchBox name="Find a word" onType={setQuery} />
      <p id="found">
        {found.map((i) => (
          <WordLink key={i} word={study.words[i].token} />
        ))}
        {!found.length && `None of the ${counted(study.words.length, "word")} here has that.`}
      </p>
      {word && (
        <>
          <h2 dir="auto">{word.token}</h2>
          <p>
            The model was fitted to {counted(word.count, "occurrence")} of it. These topics have at
            least 2% of them.
          </p>
          <table id="shares">
            <tbody>
              {word.shares.map(([number, share]) => (
                <tr key={number}>
                  <td>
                    <TopicLink topic={topics[number - 1]} />
                  </td>
                  <td>
                    <meter value={share} />
                  </td>
                  <td class="number">{percent(share)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </>
      )}
    </>
  );
}

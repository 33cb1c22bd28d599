import { useState } from "preact/hooks";
import { points } from "./format.js";
import { study } from "./study.js";

const STATUS = {
  recurs: "The topic recurs here.",
  splits: "The topic splits into these.",
  merges: "The topic is merged with another here.",
};

const difference = (found) =>
  found
    ? `${points(found[0])}${found[1] === null ? "" : ` (${points(found[1])} to ${points(found[2])})`}`
    : "";

function Contrasts({ names, ours, theirs }) {
  return (
    <table>
      <thead>
        <tr>
          <th>Difference, in points</th>
          <th class="number">Chosen model</th>
          <th class="number">This fit</th>
        </tr>
      </thead>
      <tbody>
        {names.map((name, i) => (
          <tr key={name}>
            <td dir="auto">{name}</td>
            <td class="number">{difference(ours[i])}</td>
            <td class="number">{difference(theirs[i])}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** The chosen fit is among `study.fits`, so that stepping passes through it. */
export function OtherFits({ topic }) {
  const own = study.fits.findIndex(({ key }) => key === study.model);
  const [at, setAt] = useState(own + 1 < study.fits.length ? own + 1 : own - 1);
  if (study.fits.length < 2) return null;
  const [fit, match] = [study.fits[at], topic.matches[at]];
  const ours = new Set(study.fits[own].topics[topic.number].words);
  const step = (by, text) => (
    <button type="button" disabled={!study.fits[at + by]} onClick={() => setAt(at + by)}>
      {text}
    </button>
  );
  return (
    <div id="fits">
      <h3>The same topic in another fit</h3>
      <div class="fields">
        {step(-1, "← Previous")}
        <select aria-label="Fit" value={at} onChange={(event) => setAt(Number(event.target.value))}>
          {study.fits.map(({ key, name }, i) => (
            <option key={key} value={i}>
              {name}: {topic.matches[i].status}
            </option>
          ))}
        </select>
        {step(1, "Next →")}
      </div>
      {at !== own && (
        <p>
          {STATUS[match.status] ?? "This fit does not find the topic. This is its closest."} The
          similarity is {match.similarity.toFixed(2)}, and by chance {match.chance.toFixed(2)}.
          Words that are new to the list are marked.
        </p>
      )}
      {match.parts.map((number) => (
        <p key={number} class="words">
          <b>Its topic {number}</b>{" "}
          {fit.topics[number].words.map((word) => (
            <span key={word}>
              <bdi class={ours.has(word) ? "word" : "word new"}>{word}</bdi>{" "}
            </span>
          ))}
        </p>
      ))}
      {at !== own && match.contrasts.some(Boolean) && (
        <Contrasts
          names={topic.contrasts}
          ours={topic.matches[own].contrasts}
          theirs={match.contrasts}
        />
      )}
    </div>
  );
}

import { useState } from "preact/hooks";
import { COLOURS, folded, GREY, percent } from "./format.js";
import { address } from "./links.jsx";
import { SearchBox } from "./SearchBox.jsx";

const SIZE = 340;

export function TopicMap({ topics, chosen }) {
  const themeOf = (topic) => folded(topic.theme).trim();
  const themes = [...new Set(topics.map(themeOf).filter(Boolean))].sort();
  const at = (topic, i) => SIZE * topic.circle[i];

  return (
    <figure>
      <svg viewBox={`0 0 ${SIZE} ${SIZE}`} class="map" aria-label="Map of the topics">
        {topics.map((topic) => (
          <a key={topic.number} href={address({ topic: topic.number })}>
            <title>{topic.name}</title>
            <circle
              cx={at(topic, 0)}
              cy={at(topic, 1)}
              r={at(topic, 2)}
              fill={COLOURS[themes.indexOf(themeOf(topic))] ?? GREY}
              fill-opacity={topic.hide ? 0.08 : 0.4}
              stroke={topic.number === chosen ? "#000" : "#fff"}
              stroke-width="2"
            />
            <text x={at(topic, 0)} y={at(topic, 1)}>
              {topic.number}
            </text>
          </a>
        ))}
      </svg>
      <figcaption>
        Topics with similar words tend to lie near each other. Larger topics have larger circles,
        and colours show the first {COLOURS.length} themes. The axes mean nothing.
      </figcaption>
    </figure>
  );
}

export function TopicList({ topics, chosen }) {
  const [query, setQuery] = useState("");
  const describe = ({ name, theme, words }) => `${name} ${theme} ${words.map(([, own]) => own)}`;
  const found = topics.filter((topic) => folded(describe(topic)).includes(folded(query)));
  return (
    <>
      <SearchBox name="Find a topic" onType={setQuery} />
      <ul class="topics">
        {found.map((topic) => (
          <li key={topic.number} class={topic.hide ? "hidden" : ""}>
            <a href={address({ topic: topic.number })} aria-current={topic.number === chosen}>
              <bdi>{topic.name}</bdi>
              <span class="note">
                {percent(topic.prevalence)} · {topic.verdict}
                {(topic.hide || topic.theme) && " · "}
                <bdi>{topic.hide ? "hidden" : topic.theme}</bdi>
              </span>
            </a>
          </li>
        ))}
      </ul>
    </>
  );
}

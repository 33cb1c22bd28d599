import { useMemo, useState } from "preact/hooks";
import { counted, percent } from "./format.js";
import { address } from "./links.jsx";
import { SearchBox } from "./SearchBox.jsx";
import { excerpt, findDocuments, shareOf } from "./search.js";
import { study } from "./study.js";

const PAGE = 10;

function Filter({ column: { name, kind, levels }, filter = {}, set }) {
  if (levels) {
    return (
      <label>
        <bdi>{name}</bdi>{" "}
        <select onChange={({ target }) => set({ level: levels[target.selectedIndex - 1] })}>
          <option>all</option>
          {levels.map((level) => (
            <option key={level}>{level ?? "(blank)"}</option>
          ))}
        </select>
      </label>
    );
  }
  const read = (text) => (text === "" ? undefined : kind === "number" ? Number(text) : text);
  return ["from", "to"].map((end) => (
    <label key={end}>
      <bdi>{name}</bdi> {end}{" "}
      <input
        type={kind}
        step="any"
        onInput={({ target }) => set({ ...filter, [end]: read(target.value) })}
      />
    </label>
  ));
}

export const Source = ({ document: { id, values } }) =>
  [id, ...values]
    .filter((value) => value !== null)
    .map((value, i) => [i ? " · " : "", <bdi key={value}>{value}</bdi>]);

export function Documents({ topics, topic, token, place, hidden }) {
  const [query, setQuery] = useState("");
  const [filters, setFilters] = useState({});
  const found = useMemo(
    () => findDocuments(study.documents, { query, filters, topic, token }),
    [query, filters, topic, token],
  );
  const [more, setMore] = useState({});
  const shown = more.found === found ? more.shown : PAGE;
  if (!study.documents.length) return null;
  const asked = query || (study.words[token]?.token ?? "");
  return (
    <div id="documents" hidden={hidden}>
      <h3>Documents</h3>
      <div class="fields">
        <SearchBox name="Search the texts" onType={setQuery} />
        {study.columns.map((column, i) => (
          <Filter
            key={column.name}
            column={column}
            filter={filters[i]}
            set={(filter) => setFilters({ ...filters, [i]: filter })}
          />
        ))}
      </div>
      <p class="note" id="matches">
        {found.length.toLocaleString("en")} of this page's{" "}
        {counted(study.documents.length, "document")}
        {(query ||
          Object.values(filters)
            .flatMap(Object.values)
            .some((value) => value !== undefined)) &&
          ", after your search and filters"}
        {topic && ". They have at least 5% of the topic, or it is their largest"}.
      </p>
      {found.slice(0, shown).map((document) => {
        const number = topic ?? document.shares[0][0];
        return (
          <blockquote key={document.id}>
            <div dir="auto">{excerpt(document.text, asked)}</div>
            <cite>
              <a href={address({ ...place, document: document.id })}>
                <Source document={document} />
              </a>{" "}
              · {percent(shareOf(document, number))} topic <bdi>{topics[number - 1].name}</bdi>
            </cite>
          </blockquote>
        );
      })}
      {found.length > shown && (
        <button type="button" onClick={() => setMore({ found, shown: shown + 2 * PAGE })}>
          Show more
        </button>
      )}
    </div>
  );
}

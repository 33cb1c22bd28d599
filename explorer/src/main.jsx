import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Documents } from "./Documents.jsx";
import { current, edited, FIELDS } from "./labels.js";
import { Reader } from "./Reader.jsx";
import { Saving } from "./Saving.jsx";
import { entries, study, topicOf, wordPlaces } from "./study.js";
import { Topic } from "./Topic.jsx";
import { TopicList, TopicMap } from "./Topics.jsx";
import { Word } from "./Word.jsx";

/** What is shown stands in the address, so that Back, a reload and links all work. */
function usePlace() {
  const read = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const [place, setPlace] = useState(read);
  useEffect(() => addEventListener("hashchange", () => setPlace(read())), []);
  return place;
}

function withLabels(topic, edits) {
  const values = FIELDS.map((field) => [field, current(entries[topic.number], edits, field)]);
  const own = Object.fromEntries(values);
  return { ...topic, ...own, name: `${topic.number}: ${own.label.trim() || topic.automatic}` };
}

function Explorer({ memory }) {
  const place = usePlace();
  const topics = study.topics.map((topic) => withLabels(topic, memory.state));
  const view = ["word", "search"].find((name) => name in place) ?? "topic";
  const topic = topics[(topicOf(place.topic) ?? study.topics[0]).number - 1];
  const opened = study.documents.find(({ id }) => id === place.document);
  const edit = (field, value) =>
    memory.synchronise(edited(entries[topic.number], memory.state, field, value));
  const tabs = [
    ["topic", `#topic=${topic.number}`, "Topics"],
    ["word", "#word=", "Words"],
    ...(study.documents.length ? [["search", "#search=", "Search the texts"]] : []),
  ];
  return (
    <>
      <Saving memory={memory} topics={topics} />
      <nav class="tabs">
        {tabs.map(([name, href, text]) => (
          <a key={name} href={href} aria-current={name === view}>
            {text}
          </a>
        ))}
      </nav>
      {opened && <Reader key={opened.id} opened={opened} topics={topics} place={place} />}
      {/* Hidden, not removed: a search and its filters are still there after reading. */}
      <div class="panes" hidden={Boolean(opened)}>
        {view === "topic" && (
          <aside>
            <TopicMap topics={topics} chosen={topic.number} />
            <TopicList topics={topics} chosen={topic.number} />
          </aside>
        )}
        <section>
          {view === "topic" && <Topic topic={topic} topics={topics} edit={edit} />}
          {view === "word" && <Word place={wordPlaces.get(place.word)} topics={topics} />}
          <Documents
            key={view}
            topics={topics}
            place={place}
            topic={view === "topic" ? topic.number : undefined}
            token={wordPlaces.get(place.word)}
            hidden={view === "word" && !wordPlaces.has(place.word)}
          />
        </section>
      </div>
    </>
  );
}

const memory = new Remembered(`labels ${study.model}`, () =>
  render(<Explorer memory={memory} />, document.getElementById("explorer")),
);
memory.start();

import { Curve } from "./Curve.jsx";
import { WordLink } from "./links.jsx";
import { OtherFits } from "./OtherFits.jsx";

function Naming({ topic, topics, edit }) {
  const themes = new Set(topics.map(({ theme }) => theme.trim()).filter(Boolean));
  const text = (field) => ({
    id: field,
    dir: "auto",
    autocomplete: "off",
    value: topic[field],
    onInput: (event) => edit(field, event.target.value),
  });
  return (
    <div class="fields">
      <label>
        Name <input {...text("label")} placeholder={topic.automatic} />
      </label>
      <label>
        Theme <input {...text("theme")} list="themes" />
      </label>
      <datalist id="themes">
        {[...themes].map((theme) => (
          <option key={theme} value={theme} />
        ))}
      </datalist>
      <label>
        <input
          type="checkbox"
          id="hide"
          checked={topic.hide}
          onChange={(event) => edit("hide", event.target.checked)}
        />{" "}
        Hide from the reports{topic.theme && ", and leave out of its theme"}
      </label>
    </div>
  );
}

export function Topic({ topic, topics, edit }) {
  return (
    <>
      <h2>
        Topic <bdi>{topic.name}</bdi>
      </h2>
      <Naming topic={topic} topics={topics} edit={edit} />
      {topic.is_proposed && (
        <p class="note">Its name was proposed from another fit. Check that it still fits.</p>
      )}
      <ul class="findings">
        {topic.sentences.map((sentence) => (
          // The workflow has escaped it, and set right-to-left names apart.
          <li key={sentence} dangerouslySetInnerHTML={{ __html: sentence }} />
        ))}
      </ul>
      {topic.words.map(([measure, words]) => (
        <p key={measure} class="words">
          <b>{measure}</b>{" "}
          {words.map((word) => (
            <WordLink key={word} word={word} />
          ))}
        </p>
      ))}
      <div class="curves">
        {topic.curves.map((curve) => (
          <Curve key={curve.effect} curve={curve} />
        ))}
      </div>
      <OtherFits topic={topic} />
    </>
  );
}

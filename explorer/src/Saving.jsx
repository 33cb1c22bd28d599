import { useState } from "preact/hooks";
import { counted } from "./format.js";
import { afterSaving, changes, stranded, withEdits } from "./labels.js";
import { entries, study } from "./study.js";

const { draft, path, version, has_comments: hasComments } = study.labels;
const NAME = path.split(/[\\/]/).at(-1);

export function Saving({ memory, topics }) {
  const [message, setMessage] = useState("");
  const n = Object.keys(changes(entries, memory.state)).length;
  const lost = stranded(entries, memory.state);

  function save(text) {
    if (topics.every(({ hide }) => hide)) return setMessage("Leave at least one topic unhidden.");
    try {
      download(NAME, withEdits(text, study.model, entries, memory.state, version));
    } catch (error) {
      return setMessage(error.message);
    }
    memory.synchronise(afterSaving(memory.state));
    setMessage(`Move ${NAME} from your downloads to ${path}, and run the workflow again.`);
  }

  async function addTo({ currentTarget: picker }) {
    if (picker.files.length) save(await picker.files[0].text());
    picker.value = "";
  }

  return (
    <div class="saving">
      <button type="button" id="save" disabled={hasComments} onClick={() => save(draft)}>
        Save the label file
      </button>
      <label>
        or add the changes to yours: <input type="file" accept=".yaml,.yml" onChange={addTo} />
      </label>
      <p role="status">
        {n ? `You have changed ${counted(n, "topic")} since the last run. ` : ""}
        {hasComments && `Choose ${path} here, so that your comments in it are kept. `}
        {!memory.isRemembered && "This browser cannot remember names. Save before you close it. "}
        {message}
      </p>
      {lost.length > 0 && (
        <details>
          <summary>Typed here for topics of another fit, and never saved</summary>
          {lost.map(({ value, words }) => (
            <p key={value + words}>
              “<bdi>{value}</bdi>”: {words}
            </p>
          ))}
        </details>
      )}
    </div>
  );
}

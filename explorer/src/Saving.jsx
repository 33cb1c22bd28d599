import { useState } from "preact/hooks";
import { counted } from "./format.js";
import { afterSaving, changes, stranded, withEdits } from "./labels.js";
import { entries, study } from "./study.js";

const {
  draft,
  path,
  version,
  exists,
  has_comments: hasComments,
  is_shared: isShared,
} = study.labels;
// The page knows neither a person's comments nor what another model's page has saved since the run.
const mustAdd = hasComments || (isShared && exists);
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
      <button type="button" id="save" disabled={mustAdd} onClick={() => save(draft)}>
        {isShared && !exists ? "I have no label file yet: save one" : "Save the label file"}
      </button>
      <label>
        or add the changes to yours: <input type="file" accept=".yaml,.yml" onChange={addTo} />
      </label>
      <p role="status">
        {n ? `You have changed ${counted(n, "topic")} since the last run. ` : ""}
        {mustAdd &&
          `Choose ${path} here, so that ${hasComments ? "your comments" : "the other models' names"} in it are kept. `}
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

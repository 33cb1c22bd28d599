"use strict";

const form = document.querySelector("form");
const parts = [...form.querySelectorAll("section")];
const message = document.getElementById("message");
const { version, study, key, rater } = form.dataset;
// Local files may all share one storage.
const slot = `topicgrid ${key} ${rater}`;
// The chosen option by item, and under `closed` the number of parts that are finished.
let state = {};
let isRemembered = true;

const closed = () => state.closed ?? 0;
const answers = () =>
  Object.fromEntries([...new FormData(form)].map(([item, choice]) => [item, Number(choice)]));
const questions = (within) => [...(within?.querySelectorAll("fieldset") ?? [])];
const unanswered = (within) => questions(within).filter((one) => !one.querySelector(":checked"));

function show() {
  for (const input of form.querySelectorAll("input")) {
    input.checked = state[input.name] === input.value;
  }
  parts.forEach((part, number) => (part.hidden = number !== closed()));
  const part = parts[closed()];
  const total = questions(form).length;
  const done = total - unanswered(form).length;
  form.querySelector("progress").value = done;
  document.getElementById("count").textContent = `${done} of ${total} answered`;
  document.getElementById("part").textContent = part ? `Part ${closed() + 1} of ${parts.length}` : "";
  document.getElementById("next").disabled = !unanswered(part).length;
  document.getElementById("close").disabled = !part;
  document.getElementById("end").hidden = Boolean(part);
}

// `changes` go on top of what is stored, so that a second tab loses none of the first one's answers.
// They are of part number `part`, and count only while that is still open.
function synchronise(changes = {}, part = closed()) {
  try {
    if (isRemembered) state = { ...state, ...JSON.parse(localStorage.getItem(slot)) };
  } catch {
    isRemembered = false;
  }
  // A tab that only looks writes nothing: what it read may be older than another tab's answer.
  if (part === closed() && Object.keys(changes).length) {
    Object.assign(state, changes);
    try {
      if (isRemembered) localStorage.setItem(slot, JSON.stringify(state));
    } catch {
      isRemembered = false;
    }
  }
  message.textContent = isRemembered
    ? ""
    : "This browser cannot remember your answers. Save before you close it.";
  show();
}

form.addEventListener("change", ({ target }) =>
  synchronise({ [target.name]: target.value }, parts.indexOf(target.closest("section"))),
);
form.addEventListener("submit", (event) => event.preventDefault());

document.getElementById("close").addEventListener("click", () => {
  const part = closed();
  const left = unanswered(parts[part]).length;
  const warning = left ? `Still unanswered in this part: ${left}. ` : "";
  if (!confirm(`${warning}You cannot come back to this part. Finish it?`)) return;
  synchronise({ closed: part + 1 }, part);
  form.scrollIntoView();
});

document.getElementById("next").addEventListener("click", () => {
  const [question] = unanswered(parts[closed()]);
  question.scrollIntoView();
  question.querySelector("input").focus({ preventScroll: true });
});

document.getElementById("save").addEventListener("click", () => {
  const saved = new Date().toISOString();
  const content = { format_version: Number(version), study, key, rater, saved, answers: answers() };
  const link = document.createElement("a");
  const file = new Blob([JSON.stringify(content, null, 1)], { type: "application/json" });
  link.href = URL.createObjectURL(file);
  link.download = `${rater}_${key}.json`;
  link.click();
  const left = unanswered(form).length;
  message.textContent =
    `Look for ${link.download} in your downloads.` + (left ? ` Still unanswered: ${left}.` : "");
});

// Chromium may give a local file that asks too soon an empty storage, and forget what is put there.
// It answers a question about databases only once it knows which file this is.
async function start() {
  try {
    await indexedDB.databases();
  } catch {
    // Only the wait matters.
  }
  window.addEventListener("storage", (event) => event.key === slot && synchronise());
  synchronise();
  form.hidden = false;
}

start();

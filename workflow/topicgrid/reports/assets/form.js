"use strict";

const form = document.querySelector("form");
const questions = [...form.querySelectorAll("fieldset")];
const message = document.getElementById("message");
const { version, study, key, rater } = form.dataset;
// Local files may all share one storage.
const slot = `topicgrid ${key} ${rater}`;

const answers = () =>
  Object.fromEntries([...new FormData(form)].map(([item, choice]) => [item, Number(choice)]));
const unanswered = () => questions.filter((question) => !question.querySelector(":checked"));

function showProgress() {
  const done = questions.length - unanswered().length;
  form.querySelector("progress").value = done;
  document.getElementById("count").textContent = `${done} of ${questions.length} answered`;
  document.getElementById("next").disabled = done === questions.length;
}

// `changes` go on top of what is stored, so that a second tab loses none of the first one's answers.
function synchronise(changes = {}) {
  try {
    const stored = { ...JSON.parse(localStorage.getItem(slot)), ...changes };
    localStorage.setItem(slot, JSON.stringify(stored));
    for (const input of form.querySelectorAll("input")) {
      if (stored[input.name] === input.value) input.checked = true;
    }
    message.textContent = "";
  } catch {
    message.textContent = "This browser cannot remember your answers. Save before you close it.";
  }
  showProgress();
}

form.addEventListener("change", ({ target }) => synchronise({ [target.name]: target.value }));
form.addEventListener("submit", (event) => event.preventDefault());
window.addEventListener("storage", (event) => event.key === slot && synchronise());

document.getElementById("next").addEventListener("click", () => {
  const [question] = unanswered();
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
  const left = unanswered().length;
  message.textContent =
    `Look for ${link.download} in your downloads.` + (left ? ` Still unanswered: ${left}.` : "");
});

synchronise();

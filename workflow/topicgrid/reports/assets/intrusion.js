// An intrusion test. Its state has the chosen option by item, and under `closed` the number of
// parts that are finished.

const parts = [...form.querySelectorAll("section")];
const { study, key, rater } = form.dataset;
const stored = new Answers(`${key} ${rater}`, show);

const closed = () => stored.state.closed ?? 0;
const questions = (within) => [...(within?.querySelectorAll("fieldset") ?? [])];
const unanswered = (within) => questions(within).filter((one) => !one.querySelector(":checked"));
const whileOpen = (part, changes) => stored.synchronise(changes, () => part === closed());

function show() {
  for (const input of form.querySelectorAll("input")) {
    input.checked = stored.state[input.name] === input.value;
  }
  parts.forEach((part, number) => (part.hidden = number !== closed()));
  const part = parts[closed()];
  const total = questions(form).length;
  showProgress(total - unanswered(form).length, total);
  element("part").textContent = part ? `Part ${closed() + 1} of ${parts.length}` : "";
  element("next").disabled = !unanswered(part).length;
  element("close").disabled = !part;
  element("end").hidden = Boolean(part);
}

form.addEventListener("change", ({ target }) =>
  whileOpen(parts.indexOf(target.closest("section")), { [target.name]: target.value }),
);

element("close").addEventListener("click", () => {
  const part = closed();
  const left = unanswered(parts[part]).length;
  const warning = left ? `Still unanswered in this part: ${left}. ` : "";
  if (!confirm(`${warning}You cannot come back to this part. Finish it?`)) return;
  whileOpen(part, { closed: part + 1 });
  form.scrollIntoView();
});

element("next").addEventListener("click", () => {
  const [question] = unanswered(parts[closed()]);
  question.scrollIntoView();
  question.querySelector("input").focus({ preventScroll: true });
});

element("save").addEventListener("click", () => {
  const chosen = [...new FormData(form)].map(([item, choice]) => [item, Number(choice)]);
  const answers = Object.fromEntries(chosen);
  save(`${rater}_${key}`, { study, key, rater, answers }, unanswered(form).length);
});

stored.start();

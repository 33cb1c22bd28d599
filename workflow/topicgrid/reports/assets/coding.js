// A coder's form, which shows one text at a time. Its state has a category's name by a text's key,
// so answers outlast a larger sample.

const texts = [...form.querySelectorAll("blockquote")];
const options = [...form.querySelectorAll("input")];
const { study, coder } = form.dataset;
const categories = options.map((option) => option.value);
// A choice among other categories is no answer to this form.
const stored = new Answers(JSON.stringify([study, coder, ...[...categories].sort()]), show);
let place;

// What was chosen in this browser, or else in a file that the coder has sent.
const codeOf = ({ dataset }) =>
  [stored.state[dataset.key], dataset.sent].find((name) => categories.includes(name));

function firstUnanswered(from) {
  const open = [...texts.keys()].filter((number) => !codeOf(texts[number]));
  return open.find((number) => number >= from) ?? open[0];
}

function show() {
  place ??= firstUnanswered(0) ?? 0;
  texts.forEach((text, number) => (text.hidden = number !== place));
  for (const option of options) option.checked = option.value === codeOf(texts[place]);
  const done = texts.filter(codeOf).length;
  showProgress(done, texts.length);
  element("part").textContent = `Text ${place + 1}`;
  element("back").disabled = place === 0;
  element("forward").disabled = place === texts.length - 1;
  element("next").disabled = done === texts.length;
  element("end").hidden = done < texts.length;
}

function goTo(number) {
  if (!texts[number]) return;
  place = number;
  show();
  form.scrollIntoView();
  (form.querySelector(":checked") ?? options[0]).focus({ preventScroll: true });
}

form.addEventListener("change", ({ target }) =>
  stored.synchronise({ [texts[place].dataset.key]: target.value }),
);
form.addEventListener("keydown", ({ key, target }) => {
  if (key === "Enter" && options.includes(target) && codeOf(texts[place])) goTo(place + 1);
});
element("back").addEventListener("click", () => goTo(place - 1));
element("forward").addEventListener("click", () => goTo(place + 1));
element("next").addEventListener("click", () => goTo(firstUnanswered(place + 1)));

element("save").addEventListener("click", () => {
  const coded = texts.filter(codeOf);
  const codes = Object.fromEntries(coded.map((text) => [text.dataset.key, codeOf(text)]));
  save(`${coder}_codes_${coded.length}`, { coder, categories, codes }, texts.length - coded.length);
});

stored.start();

"use strict";

// What every form does: remember answers, show progress, and save them as a file.

const form = document.querySelector("form");
const element = (id) => document.getElementById(id);

class Answers {
  state = {};
  #isRemembered = true;

  // Local files may all share one storage, so `slot` must tell this form from all others.
  constructor(slot, show) {
    this.slot = `topicgrid ${slot}`;
    this.show = show;
  }

  // `changes` go on top of what is stored, so that a second tab loses none of the first one's
  // answers. They count only if `isAllowed` once that has been read.
  synchronise(changes = {}, isAllowed = () => true) {
    this.#whileRemembered(() => Object.assign(this.state, JSON.parse(localStorage.getItem(this.slot))));
    // A tab that only looks writes nothing: what it read may be older than another tab's answer.
    if (isAllowed() && Object.keys(changes).length) {
      Object.assign(this.state, changes);
      this.#whileRemembered(() => localStorage.setItem(this.slot, JSON.stringify(this.state)));
    }
    element("message").textContent = this.#isRemembered
      ? ""
      : "This browser cannot remember your answers. Save before you close it.";
    this.show();
  }

  #whileRemembered(use) {
    try {
      if (this.#isRemembered) use();
    } catch {
      this.#isRemembered = false;
    }
  }

  // Chromium may give a local file that asks too soon an empty storage, and forget what is put
  // there. It answers a question about databases only once it knows which file this is.
  async start() {
    try {
      await indexedDB.databases();
    } catch {
      // Only the wait matters.
    }
    window.addEventListener("storage", (event) => event.key === this.slot && this.synchronise());
    this.synchronise();
    form.hidden = false;
  }
}

function showProgress(done, total) {
  Object.assign(form.querySelector("progress"), { max: total, value: done });
  element("count").textContent = `${done} of ${total} answered`;
}

function save(name, fields, left) {
  const saved = new Date().toISOString();
  const content = { format_version: Number(form.dataset.version), saved, ...fields };
  const link = document.createElement("a");
  const file = new Blob([JSON.stringify(content, null, 1)], { type: "application/json" });
  link.href = URL.createObjectURL(file);
  link.download = `${name}.json`;
  link.click();
  element("message").textContent =
    `Look for ${link.download} in your downloads.` + (left ? ` Still unanswered: ${left}.` : "");
}

form.addEventListener("submit", (event) => event.preventDefault());

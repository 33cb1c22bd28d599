"use strict";

// What a person types in a page: remembering it in the browser, and saving it as a file.

class Remembered {
  state = {};
  isRemembered = true;

  // Local files may all share one storage, so `slot` must tell this page from all others.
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
    this.show();
  }

  #whileRemembered(use) {
    try {
      if (this.isRemembered) use();
    } catch {
      this.isRemembered = false;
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
  }
}

function download(name, text) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
}

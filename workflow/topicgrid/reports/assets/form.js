// What every form does: remember answers, show progress, and save them as a file.

const form = document.querySelector("form");
const element = (id) => document.getElementById(id);

class Answers extends Remembered {
  synchronise(...given) {
    element("message").textContent = "";
    super.synchronise(...given);
    if (!this.isRemembered) {
      element("message").textContent = "This browser cannot remember your answers. Save before you close it.";
    }
  }

  async start() {
    await super.start();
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
  download(`${name}.json`, JSON.stringify(content, null, 1));
  element("message").textContent =
    `Look for ${name}.json in your downloads.` + (left ? ` Still unanswered: ${left}.` : "");
}

form.addEventListener("submit", (event) => event.preventDefault());

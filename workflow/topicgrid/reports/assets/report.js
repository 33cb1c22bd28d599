"use strict";

document.querySelectorAll("h2").forEach((heading, i) => {
  heading.id ||= `section-${i + 1}`;
  const link = document.createElement("a");
  link.href = `#${heading.id}`;
  link.textContent = heading.textContent;
  document.querySelector("nav").append(link);
});

function compareCells(a, b) {
  if (a.dataset.value && b.dataset.value) return a.dataset.value - b.dataset.value;
  return a.textContent.localeCompare(b.textContent, undefined, { numeric: true });
}

for (const block of document.querySelectorAll(".table")) {
  const body = block.querySelector("tbody");
  const headers = block.querySelectorAll("th");
  block.querySelector("input")?.addEventListener("input", (event) => {
    const wanted = event.target.value.toLowerCase();
    for (const row of body.rows) row.hidden = !row.textContent.toLowerCase().includes(wanted);
  });
  headers.forEach((header, column) => {
    const sort = () => {
      const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      headers.forEach((other) => other.removeAttribute("aria-sort"));
      header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const rows = [...body.rows];
      body.append(...rows.sort((a, b) => sign * compareCells(a.cells[column], b.cells[column])));
    };
    header.addEventListener("click", sort);
    header.addEventListener("keydown", (event) => event.key === "Enter" && sort());
  });
}

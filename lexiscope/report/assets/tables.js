"use strict";
// Sorting and export. A number's cell has data-value, and data-low and data-high if it has an interval.

function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const numeric = heading.classList.contains("numeric");
  const previous = heading.getAttribute("aria-sort");
  const ascending = previous ? previous === "descending" : !numeric;
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
  const collator = new Intl.Collator("en", { numeric: true });
  const rows = [...body.rows].sort((first, second) => {
    const [a, b] = [first, second].map((row) => row.cells[heading.cellIndex]);
    if (!a.textContent || !b.textContent) return !a.textContent - !b.textContent; // empty cells go last
    const order = numeric ? a.dataset.value - b.dataset.value : collator.compare(a.textContent, b.textContent);
    return ascending ? order : -order;
  });
  body.append(...rows);
}

// A long cell is folded, and shows its start twice.
const textOf = (cell) => (cell.querySelector(".whole") ?? cell).textContent;

// As in core/spreadsheet.py: text that would run as a formula gets the apostrophe that marks it as text.
function csvText(text) {
  const safe = /^\s*[=+\-@]/.test(text) ? "'" + text : text;
  return /[",;\t\r\n]/.test(safe) ? '"' + safe.replaceAll('"', '""') + '"' : safe;
}

function toCsv(table) {
  const rows = [...table.tBodies[0].rows];
  const headings = [...table.tHead.rows[0].cells];
  const hasInterval = headings.map((_, column) => rows.some((row) => "low" in row.cells[column].dataset));
  const header = headings.flatMap(({ textContent: name }, column) =>
    (hasInterval[column] ? [name, name + " ci_low", name + " ci_high"] : [name]).map(csvText));
  const lines = rows.map((row) => [...row.cells].flatMap((cell, column) => {
    const { value = csvText(textOf(cell)), low = "", high = "" } = cell.dataset;
    return hasInterval[column] ? [value, low, high] : [value];
  }));
  return [header, ...lines].map((line) => line.join(",") + "\n").join("");
}

function save(button) {
  const figure = button.closest("figure");
  const extension = button.dataset.export;
  const [table, title] = [figure.querySelector("table"), figure.querySelector("figcaption span").textContent];
  const place = figure.closest("section, header");
  const subject = place.querySelector("h2 small")?.textContent;
  const text = extension === "csv" ? toCsv(table) : toLatex(table, subject ? `${subject}: ${title}` : title);
  const name = place.id + " " + title;
  const link = document.createElement("a");
  link.download = name.toLowerCase().match(/[a-z0-9]+/g).join("-") + "." + extension;
  link.href = "data:application/octet-stream," + encodeURIComponent(text);
  link.click();
}

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-export]")) save(target);
  else if (target.closest("th")) sortBy(target.closest("th"));
});

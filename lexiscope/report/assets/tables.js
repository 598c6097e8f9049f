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

// As lexiscope/spreadsheet.py: text that would run as a formula gets the apostrophe that marks it as text.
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
    const { value = csvText(cell.textContent), low = "", high = "" } = cell.dataset;
    return hasInterval[column] ? [value, low, high] : [value];
  }));
  return [header, ...lines].map((line) => line.join(",") + "\n").join("");
}

// A bracket or a star at the start of a row would be read as an argument of the line break before it.
const LATEX = new Map([
  ["\\", "\\textbackslash{}"], ["~", "\\textasciitilde{}"], ["^", "\\textasciicircum{}"],
  ["<", "\\textless{}"], [">", "\\textgreater{}"], ["|", "\\textbar{}"],
  ["[", "{[}"], ["*", "{*}"], ["−", "$-$"],
  ...[..."&%$#_{}"].map((sign) => [sign, "\\" + sign]),
]);

function latexCell(cell) {
  const interval = cell.querySelector("small");
  const text = interval ? `${cell.firstChild.textContent}(${interval.textContent})` : cell.textContent;
  return [...text.replace(/\s+/g, " ")].map((sign) => LATEX.get(sign) ?? sign).join("");
}

function toLatex(table) {
  const line = (row) => [...row.cells].map(latexCell).join(" & ") + " \\\\";
  const heading = table.tHead.rows[0];
  const alignment = [...heading.cells].map((cell) => (cell.classList.contains("numeric") ? "r" : "l")).join("");
  return [
    "\\begin{tabular}{" + alignment + "}", "\\hline", line(heading), "\\hline",
    ...[...table.tBodies[0].rows].map(line), "\\hline", "\\end{tabular}", "",
  ].join("\n");
}

function save(button) {
  const figure = button.closest("figure");
  const extension = button.dataset.export;
  const text = (extension === "csv" ? toCsv : toLatex)(figure.querySelector("table"));
  const name = figure.closest("section").id + " " + figure.querySelector("figcaption span").textContent;
  const link = document.createElement("a");
  link.download = name.toLowerCase().match(/[a-z0-9]+/g).join("-") + "." + extension;
  link.href = "data:application/octet-stream," + encodeURIComponent(text);
  link.click();
}

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-export]")) save(target);
  else if (target.closest("th")) sortBy(target.closest("th"));
});

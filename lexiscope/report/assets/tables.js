"use strict";
// Sorting and export of tables. A number's cell has data-value, and data-low and data-high if it has an interval.
// A long list is a <ul>.

const NATURAL_ORDER = new Intl.Collator("en", { numeric: true }); // knn-5 comes before knn-10

const BYTE_ORDER_MARK = "\ufeff"; // without it, Excel misreads letters outside ASCII

// The further columns that a column of numbers has in CSV, if any of its cells fills them.
const CSV_DETAILS = {
  ci_low: (cell) => cell.dataset.low,
  ci_high: (cell) => cell.dataset.high,
  mark: (cell) => cell.title,
  remark: (cell) => cell.querySelector(".remark")?.textContent,
};

const listedItems = (cell) => [...cell.querySelectorAll("li")].map((item) => item.textContent);

// Sort a table by a column: at first numbers downwards and text upwards, and at each further click the other way.
function sortByColumn(heading) {
  const isNumeric = heading.classList.contains("numeric");
  const previousOrder = heading.getAttribute("aria-sort");
  const isAscending = previousOrder ? previousOrder === "descending" : !isNumeric;
  for (const anyHeading of heading.parentNode.cells) anyHeading.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", isAscending ? "ascending" : "descending");

  const cellOf = (row) => row.cells[heading.cellIndex];
  const compareRows = (firstRow, secondRow) => {
    const order = compareCells(cellOf(firstRow), cellOf(secondRow), isNumeric);
    return isAscending ? order : -order;
  };
  const body = heading.closest("table").tBodies[0];
  const filledRows = [...body.rows].filter((row) => cellOf(row).textContent);
  const emptyRows = [...body.rows].filter((row) => !cellOf(row).textContent);
  body.append(...filledRows.sort(compareRows), ...emptyRows);
}

function compareCells(first, second, isNumeric) {
  if (isNumeric) return first.dataset.value - second.dataset.value;
  return NATURAL_ORDER.compare(first.textContent, second.textContent);
}

// Signs alone and signed numbers start like formulas, but leave nothing to work out.
function mayBeFormula(text) {
  const isSignsAlone = /^([-+][-+/ ]*|[=@])$/.test(text);
  const isSignedNumber = /^[-+]([0-9]*[.,])?[0-9]+([eE][-+]?[0-9]+)?%?$/.test(text);
  return /^\s*[=+\-@]/.test(text) && !isSignsAlone && !isSignedNumber;
}

// Quote a text for CSV. As in the queries' files, one that a spreadsheet would run as a formula gets an apostrophe.
function csvText(text) {
  const guarded = mayBeFormula(text) ? "'" + text : text;
  const needsQuotes = /[",;\t\r\n]/.test(guarded);
  return needsQuotes ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}

// Give the texts that a cell exports: one, or one for each item of a list, which could overflow a spreadsheet's cell.
function csvValues(cell) {
  if (cell.querySelector("li")) return listedItems(cell);
  return [cell.dataset.exported ?? cell.dataset.value ?? cell.textContent];
}

// Give the columns of a table's CSV. Each has a heading, and a function that gives a row's texts for it.
function csvColumns(headings, rows) {
  return headings.flatMap((heading, index) => {
    const details = Object.entries(CSV_DETAILS)
      .filter(([, read]) => rows.some((row) => read(row.cells[index])))
      .map(([name, read]) => ({ heading: `${heading} ${name}`, textsOf: (row) => [read(row.cells[index]) ?? ""] }));
    return [{ heading, textsOf: (row) => csvValues(row.cells[index]) }, ...details];
  });
}

// Turn an HTML table into CSV, in its present order. A warning goes in every row, so that it stays with any excerpt.
function toCsv(table, warning) {
  const [header, ...rows] = table.rows;
  const columns = csvColumns([...header.cells].map((cell) => cell.textContent), rows);
  if (warning) columns.push({ heading: "warning", textsOf: () => [warning] });
  const lines = [columns.map(({ heading }) => heading)];
  for (const row of rows) {
    const textsByColumn = columns.map(({ textsOf }) => textsOf(row));
    const lineCount = Math.max(...textsByColumn.map((texts) => texts.length));
    for (let line = 0; line < lineCount; line++) lines.push(textsByColumn.map((texts) => texts[line] ?? texts[0]));
  }
  return BYTE_ORDER_MARK + lines.map((texts) => texts.map(csvText).join(",") + "\n").join("");
}

function download(fileName, text) {
  const link = document.createElement("a");
  link.download = fileName;
  link.href = "data:application/octet-stream," + encodeURIComponent(text);
  link.click();
}

// Give the text of a figure's table in a format, "csv" or "tex".
function exportedTable(figure, format) {
  const table = figure.querySelector("table");
  const { warning } = document.querySelector("main").dataset;
  const { caption, note } = figure.dataset;
  return format === "csv" ? toCsv(table, warning) : toLatex(table, caption, [note, warning]);
}

document.addEventListener("click", ({ target }) => {
  const figure = target.closest("figure.table");
  if (!figure) return;
  const format = target.dataset.export;
  const heading = target.closest("th");
  if (format) download(`${figure.dataset.name}.${format}`, exportedTable(figure, format));
  else if (heading) sortByColumn(heading);
});

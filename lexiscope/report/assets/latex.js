"use strict";
// A table as LaTeX that needs no package and fits an A4 page: a wide or long one is cut into parts.

const LINE = 78; // characters of \footnotesize, in the text width of the article class
const PADDING = 1.4; // between columns
const WIDEST = 34;
const LONGEST_CELL = 400;
const LINES_PER_PAGE = 48;
const POINTS_PER_CHARACTER = 4.35;

// A bracket or a star at the start of a row would be read as an argument of the line break before it.
const LATEX = new Map([
  ["\\", "\\textbackslash{}"], ["~", "\\textasciitilde{}"], ["^", "\\textasciicircum{}"],
  ["<", "\\textless{}"], [">", "\\textgreater{}"], ["|", "\\textbar{}"], ['"', "''"],
  ["[", "{[}"], ["*", "{*}"], ["−", "$-$"], ["ρ", "$\\rho$"], ["×", "$\\times$"],
  ["▲", "$\\bigtriangleup$"], ["▼", "$\\bigtriangledown$"],
  ...[..."&%$#_{}"].map((sign) => [sign, "\\" + sign]),
]);

// Capitals and a few other letters are wider than a digit.
const widthOf = (text) => [...text].reduce((sum, sign) => sum + (/[A-Zmw−+%&@▲▼<]/.test(sign) ? 1.7 : 1.05), 0);

function escaped(text, width = Infinity) {
  return text.split(" ").map((word) => {
    const joint = widthOf(word) > width ? "\\allowbreak{}" : "";
    return [...word].map((sign) => LATEX.get(sign) ?? sign).join(joint);
  }).join(" ");
}

// A cell's lines: its text, and for a number its interval and remark.
function linesOf(cell) {
  const small = [...cell.querySelectorAll("small")].map((own) => own.textContent);
  const first = small.length ? cell.firstChild.textContent : textOf(cell);
  if ("low" in cell.dataset) small[0] = `(${small[0]})`;
  const cut = first.length > LONGEST_CELL ? first.slice(0, LONGEST_CELL) + " ..." : first;
  return [cut, ...small].map((line) => line.replace(/\s+/g, " ").trim());
}

// Each part repeats the leading columns of names.
function columnGroups(widths, numeric) {
  const total = (columns) => columns.reduce((sum, column) => sum + widths[column] + PADDING, 0);
  const keys = [];
  while (keys.length < widths.length - 1 && !numeric[keys.length] && total([...keys, keys.length]) <= LINE - WIDEST - PADDING) {
    keys.push(keys.length);
  }
  const groups = [[...keys]];
  for (let column = keys.length; column < widths.length; column++) {
    if (total([...groups.at(-1), column]) > LINE) groups.push([...keys]);
    groups.at(-1).push(column);
  }
  return groups;
}

function toLatex(table, title) {
  const [header, ...rows] = [...table.rows].map((row) => [...row.cells].map(linesOf));
  const numeric = [...table.tHead.rows[0].cells].map((cell) => cell.classList.contains("numeric"));
  const widths = header.map(([name], column) => {
    const texts = [...name.split(" "), ...rows.flatMap((row) => row[column])];
    return Math.min(Math.max(2, ...texts.map(widthOf)), WIDEST);
  });
  const parts = [];
  for (const columns of columnGroups(widths, numeric)) {
    const linesIn = (row, column) => row[column].reduce((sum, text) => sum + Math.ceil(widthOf(text) / widths[column] || 1), 0);
    const height = (row) => Math.max(...columns.map((column) => linesIn(row, column)));
    let room = 0;
    for (const row of rows) {
      if (height(row) > room) {
        parts.push({ columns, rows: [] });
        room = LINES_PER_PAGE - height(header);
      }
      parts.at(-1).rows.push(row);
      room -= height(row);
    }
  }
  return parts.map((part, place) => {
    const cell = (lines, column) =>
      (numeric[column] ? "\\raggedleft " : "\\raggedright ") + lines.map((text) => escaped(text, widths[column])).join("\\par ");
    const line = (row) => part.columns.map((column) => cell(row[column], column)).join(" & ") + " \\tabularnewline";
    const layout = part.columns.map((column) => `p{${(widths[column] * POINTS_PER_CHARACTER).toFixed(0)}pt}`).join("");
    const number = parts.length > 1 ? ` (part ${place + 1} of ${parts.length})` : "";
    const intervals = table.querySelector("[data-low]") ? " Brackets hold 95\\% intervals." : "";
    return [
      "\\begin{table}[htbp]", "\\centering\\footnotesize\\setlength{\\tabcolsep}{3pt}",
      `\\caption{${escaped(title, WIDEST)}${number}.${intervals}}`,
      `\\begin{tabular}{${layout}}`, "\\hline", line(header), "\\hline",
      ...part.rows.map(line), "\\hline", "\\end{tabular}", "\\end{table}", "",
    ].join("\n");
  }).join(parts.length > 4 ? "\\clearpage\n" : "\n");
}

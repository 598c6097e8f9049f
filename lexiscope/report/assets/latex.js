"use strict";
// A table as LaTeX that needs no package and fits a page of the article class. Its cells wrap to make it fit, and only
// a table that still does not is cut into parts, each with the columns that name the rows.
// Lengths are in points. A cell is an array of paragraphs, and a row is an array of cells.

const PAGE_WIDTH = 345;
const TABLE_HEIGHT = 460; // a page's, less the caption and the note
const FONT_SIZE = 8;
const LINE_HEIGHT = 9.5;
const ROW_GAP = 2;
const COLUMN_GAP = 6;
const NARROWEST_COLUMN = 8;
const WIDEST_UNBROKEN_WORD = 60;
const LONGEST_CELL = 400; // characters
const MOST_FLOATING_PARTS = 4; // more get a page each, since LaTeX can hold only so many floats

// Upper bounds on the widths of Computer Modern's characters at that size. The first pattern that matches counts.
const CHARACTER_WIDTHS = [
  [/[ijlf.,:;'!\[\]]/, 2.6], [/[ \-rst()]/, 3.4], [/[0-9acegoz/*]/, 4.3], [/[a-ln-vxy]/, 4.8], [/[MW]/, 8.8], [/./su, 7.6],
];

// Control characters, invisible formatting, lone surrogates and non-characters such as U+FFFF all stop LaTeX.
const UNPRINTABLE = /[\p{C}\ufffd]/gu;

// A bracket or a star at the start of a row would be read as an argument of the line break before it.
const LATEX_ESCAPES = new Map([
  ["\\", "\\textbackslash{}"], ["~", "\\textasciitilde{}"], ["^", "\\textasciicircum{}"],
  ["<", "\\textless{}"], [">", "\\textgreater{}"], ["|", "\\textbar{}"], ['"', "''"],
  ["[", "{[}"], ["*", "{*}"], ["−", "$-$"], ["ρ", "$\\rho$"], ["×", "$\\times$"],
  ["▲", "$\\bigtriangleup$"], ["▼", "$\\bigtriangledown$"],
  ...[..."&%$#_{}"].map((character) => [character, "\\" + character]),
]);

const sumOf = (numbers) => numbers.reduce((total, number) => total + number, 0);
const characterWidth = (character) => CHARACTER_WIDTHS.find(([pattern]) => pattern.test(character))[1];
const textWidth = (text) => sumOf([...text].map(characterWidth));

// Cut a text where a line may break: after a space, a hyphen, an underscore or a slash. Each piece keeps its end.
const piecesOf = (text) => text.split(/(?<=[ \-_/])/);

// Put a text on one line, and spell out each unprintable character, as in <U+001B>.
function printableLine(text) {
  const spellOut = (character) => `<U+${character.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}>`;
  return text.replace(/\s+/g, " ").trim().replace(UNPRINTABLE, spellOut);
}

// Escape a text for LaTeX. A piece that is wider than its column may break anywhere.
function escapeLatex(text, columnWidth) {
  const escapePiece = (piece) => {
    const characters = [...piece].map((character) => LATEX_ESCAPES.get(character) ?? character);
    const escaped = characters.join(textWidth(piece.trim()) > columnWidth ? "\\allowbreak{}" : "");
    return /[_/]$/.test(piece) ? escaped + "\\allowbreak{}" : escaped;
  };
  return piecesOf(text).map(escapePiece).join("");
}

// Read an HTML cell: a number with its interval and remark, a list or the start of a folded one, or a text.
function cellParagraphs(cell) {
  const textAt = (selector) => cell.querySelector(selector)?.textContent;
  if ("value" in cell.dataset) {
    const interval = textAt(".interval")?.replace(/(.*) to (.*)/, "[$1, $2]");
    return [cell.firstChild.textContent.trim(), interval, textAt(".remark")].filter(Boolean);
  }
  const text = textAt("summary") ?? (listedItems(cell).join(", ") || cell.textContent);
  return [printableLine(text.length > LONGEST_CELL ? text.slice(0, LONGEST_CELL) + " ..." : text)];
}

// Describe each column: the `least` width that it can wrap to, and the `most` that it can use.
function measureColumns(headings, header, rows) {
  const widest = (texts) => texts.reduce((width, text) => Math.max(width, textWidth(text.trim())), NARROWEST_COLUMN);
  return headings.map((heading, index) => {
    const isNumeric = heading.classList.contains("numeric");
    const paragraphs = [header, ...rows].flatMap((row) => row[index]);
    const numbers = isNumeric ? rows.map((row) => row[index][0]) : [];
    const least = Math.max(Math.min(widest(paragraphs.flatMap(piecesOf)), WIDEST_UNBROKEN_WORD), widest(numbers));
    return { index, isNumeric, least, most: widest(paragraphs) };
  });
}

const spareWidth = (columns) => PAGE_WIDTH - sumOf(columns.map(({ least }) => least + COLUMN_GAP));

// Group the columns so that each group fits the page. Every group starts with the text columns that name a row.
function columnGroups(columns) {
  const firstNumeric = columns.findIndex(({ isNumeric }) => isNumeric);
  const names = columns.slice(0, firstNumeric < 0 ? 1 : firstNumeric);
  const groups = [[...names]];
  for (const column of columns.slice(names.length)) {
    const group = groups.at(-1);
    if (group.length > names.length && spareWidth([...group, column]) < 0) groups.push([...names, column]);
    else group.push(column);
  }
  return groups;
}

function lineCount(paragraph, columnWidth) {
  let lines = 1;
  let filled = 0;
  for (const piece of piecesOf(paragraph)) {
    const width = textWidth(piece.trim());
    if (filled > 0 && filled + width > columnWidth + 1) {
      lines += 1;
      filled = 0;
    }
    lines += Math.floor(width / (columnWidth + 1)); // a piece that has to break
    filled += textWidth(piece);
  }
  return lines;
}

// Give each column its `width`. The spare width goes first to the columns that it unwraps most cheaply, and what is
// then left is shared by those that still wrap.
function withWidths(columns, rows) {
  const linesAt = (index, width) => sumOf(rows.flatMap((row) => row[index].map((text) => lineCount(text, width))));
  const savingPerPoint = ({ index, least, most }) => (linesAt(index, least) - linesAt(index, most)) / (1 + most - least);
  const sized = columns.map((column) => ({ ...column, width: column.least, saving: savingPerPoint(column) }));
  let spare = Math.max(spareWidth(columns), 0);
  for (const column of [...sized].sort((first, second) => second.saving - first.saving)) {
    if (column.most - column.least > spare) continue;
    spare -= column.most - column.least;
    column.width = column.most;
  }
  const wrapping = sized.filter(({ width, most }) => width < most);
  const unmetWidth = sumOf(wrapping.map(({ width, most }) => most - width));
  for (const column of wrapping) column.width += (spare * (column.most - column.least)) / unmetWidth;
  return sized;
}

function rowHeight(row, columns) {
  const cellLines = ({ index, width }) => sumOf(row[index].map((paragraph) => lineCount(paragraph, width)));
  return LINE_HEIGHT * Math.max(...columns.map(cellLines)) + ROW_GAP;
}

// Group the rows so that each group fits the page's height, under the header.
function rowGroups(header, rows, columns) {
  const groups = [];
  let heightLeft = 0;
  for (const row of rows) {
    const height = rowHeight(row, columns);
    if (height > heightLeft) {
      groups.push([]);
      heightLeft = TABLE_HEIGHT - rowHeight(header, columns);
    }
    groups.at(-1).push(row);
    heightLeft -= height;
  }
  return groups;
}

function latexRow(row, columns) {
  const cells = columns.map(({ index, width, isNumeric }) => {
    const alignment = isNumeric ? "\\raggedleft " : "\\raggedright ";
    return alignment + row[index].map((paragraph) => escapeLatex(paragraph, width)).join("\\par ");
  });
  return `\\noalign{\\vskip ${ROW_GAP}pt}${cells.join(" & ")} \\tabularnewline`;
}

function latexTable(caption, note, header, { columns, rows }) {
  const layout = columns.map(({ width }) => `p{${(Math.floor(width * 10) / 10).toFixed(1)}pt}`).join("");
  return [
    "\\begin{table}[htbp]",
    `\\caption{${escapeLatex(caption, PAGE_WIDTH)}}`,
    `\\smallskip\\centering\\fontsize{${FONT_SIZE}}{${LINE_HEIGHT}}\\selectfont\\setlength{\\tabcolsep}{${COLUMN_GAP / 2}pt}`,
    `\\begin{tabular}{${layout}}`,
    "\\hline",
    latexRow(header, columns),
    "\\hline",
    ...rows.map((row) => latexRow(row, columns)),
    "\\hline",
    "\\end{tabular}",
    ...(note ? [`\\par\\smallskip ${escapeLatex(note, PAGE_WIDTH)}`] : []),
    "\\end{table}",
    "",
  ].join("\n");
}

// Turn an HTML table into one or more LaTeX tables. Each has the caption above it, and the notes below.
function toLatex(table, caption, notes) {
  const [header, ...rows] = [...table.rows].map((row) => [...row.cells].map(cellParagraphs));
  const parts = columnGroups(measureColumns([...table.rows[0].cells], header, rows))
    .map((columns) => withWidths(columns, rows))
    .flatMap((columns) => rowGroups(header, rows, columns).map((group) => ({ columns, rows: group })));
  const intervalNote = table.querySelector(".interval") ? "Brackets hold 95% intervals." : "";
  const note = printableLine([intervalNote, ...notes].join(" "));
  const tables = parts.map((part, index) => {
    const partNumber = parts.length > 1 ? ` (part ${index + 1} of ${parts.length})` : "";
    return latexTable(`${printableLine(caption)}${partNumber}.`, note, header, part);
  });
  return tables.join(parts.length > MOST_FLOATING_PARTS ? "\\clearpage\n" : "\n");
}

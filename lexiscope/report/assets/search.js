"use strict";
// The search box. It finds places in the report, and rows in an index of each data set's held-out predictions
// (SearchIndex in report/search.py). It matches only the very words typed, and offers commands for all else.
// Users' text is only ever added as text nodes, so it cannot become markup.

const ROWS_AT_FIRST = 10;
const CUE_OR_SENSE_NUMBER = /\s*\(.*\)$|\.[nvasr]\.\d+$/; // as in "bat (animal)" and "bat.n.01"
const LIST_WITH_OR = new Intl.ListFormat("en-GB", { type: "disjunction" });

const indexes = [];
const queryBox = document.getElementById("query");
const storedIndexes = document.getElementById("predictions");

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

// Drop case, and put one space for each run of separators.
function normalised(text) {
  return text.normalize().toLowerCase().replace(/[\s_,]+/g, " ").trim();
}

// Places in the report

// Find the part of a section that a query names: its heading, or a row of one of its tables.
function partNamed(section, query) {
  const heading = section.querySelector("summary");
  if (` ${normalised(heading.textContent)} `.includes(` ${query} `)) return heading;
  return [...section.querySelectorAll("tbody tr")].find((row) => normalised(row.cells[0].textContent) === query);
}

function linkTo(section, part) {
  const chapter = section.parentNode;
  const link = element("a", "", `${chapter.querySelector("h2").textContent}: ${section.querySelector("h3").textContent}`);
  link.href = `#${chapter.id}`;
  link.addEventListener("click", (event) => {
    event.preventDefault();
    section.open = true;
    document.querySelector(".found")?.classList.remove("found");
    part.classList.add("found");
    section.querySelector("summary").focus();
    part.scrollIntoView({ block: "center" });
  });
  return link;
}

function placesInReport(query) {
  const links = [...document.querySelectorAll("main > section > details")].flatMap((section) => {
    const part = partNamed(section, query);
    return part ? [element("li", "", linkTo(section, part))] : [];
  });
  return links.length ? [element("div", "places", element("p", "", "In this report:"), element("ul", "", ...links))] : [];
}

// Held-out predictions

// Map each text that finds rows to their positions: a name, its word without the cue, or all of a row's names.
function rowsByQuery(index) {
  const namesByColumn = index.columns.filter(({ isName }) => isName).map(({ values }) => values.map(normalised));
  const wordsByColumn = namesByColumn.map((names) => names.map((name) => name.replace(CUE_OR_SENSE_NUMBER, "")));
  const joined = (columns) => columns[0].map((_, row) => columns.map((texts) => texts[row]).join(" "));
  const rows = new Map();
  for (const texts of [...namesByColumn, ...wordsByColumn, joined(namesByColumn), joined(wordsByColumn)]) {
    texts.forEach((text, row) => rows.set(text, (rows.get(text) ?? new Set()).add(row)));
  }
  return rows;
}

function matchingRows(index, query) {
  index.rowsByQuery ??= rowsByQuery(index);
  return [...(index.rowsByQuery.get(query) ?? [])];
}

function predictionCell(index, { values, decimals, isName }, row) {
  const value = values[row];
  if (decimals !== null) return element("td", "numeric", value?.toFixed(decimals).replace("-", "−") ?? "");
  const hasGloss = isName && Object.hasOwn(index.glosses, value);
  return element("td", "", value, hasGloss ? element("small", "", index.glosses[value]) : "");
}

// Show some rows of an index in a table that can be folded. A long one starts with its first rows alone.
function predictionTable(index, rows) {
  const columns = index.columns.filter(({ values }) => rows.some((row) => values[row] !== ""));
  const headings = columns.map(({ heading, decimals }) => element("th", decimals === null ? "" : "numeric", heading));
  const tableRow = (row) => element("tr", "", ...columns.map((column) => predictionCell(index, column, row)));
  const body = element("tbody", "", ...rows.slice(0, ROWS_AT_FIRST).map(tableRow));
  const table = element("table", "", element("thead", "", element("tr", "", ...headings)), body);
  const title = element("h3", "", `${index.title} `, element("small", "", `${index.dataset}, by ${index.model}`));
  const group = element("details", "", element("summary", "", title), element("p", "", index.note), element("div", "scroll", table));
  group.open = true;
  if (rows.length > ROWS_AT_FIRST) {
    const moreButton = element("button", "more", `Show all ${rows.length} rows`);
    moreButton.addEventListener("click", () => {
      body.replaceChildren(...rows.map(tableRow));
      moreButton.remove();
    });
    group.append(moreButton);
  }
  return group;
}

// Show the rows that match, and say which data sets have none and which are not in the page.
function heldOutPredictions(query, typed) {
  const tables = [];
  const withoutMatch = [];
  for (const index of indexes.filter(({ columns }) => columns.length)) {
    const rows = matchingRows(index, query);
    if (rows.length) tables.push(predictionTable(index, rows));
    else withoutMatch.push(index.dataset);
  }
  const sentences = indexes
    .filter(({ columns }) => !columns.length)
    .map(({ dataset, file }) => `The predictions for ${dataset} are too many for this page, and are in ${file}.`);
  if (withoutMatch.length) {
    sentences.unshift(`“${typed}” is not among the held-out items of ${LIST_WITH_OR.format(withoutMatch)}.`);
  }
  return sentences.length ? [...tables, element("p", "absent", sentences.join(" "))] : tables;
}

// Commands

function shellQuoted(word) {
  const isSafe = /^[\p{L}\p{N}_./-]+$/u.test(word);
  return isSafe ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

// Find this page's run: the folder that the file is in or, for a page on the web, the run's usual place.
function resultsFolder() {
  if (location.protocol !== "file:") return `results/${storedIndexes.dataset.run}`;
  return decodeURIComponent(location.pathname.slice(0, location.pathname.lastIndexOf("/")));
}

function commandLine(command, words = []) {
  const endOfOptions = words.some((word) => word.startsWith("-")) ? ["--"] : [];
  return ["lexiscope", command, "--results", resultsFolder(), ...endOfOptions, ...words].map(shellQuoted).join(" ");
}

const commandsTaking = (wordCount) => new Set(indexes.flatMap(({ commands }) => commands[wordCount] ?? []));

// Give the names of a held-out item that was typed in full, as in "penguin can fly", if there is one.
function namesOfItem(query) {
  for (const index of indexes.filter(({ columns }) => columns.length)) {
    const nameColumns = index.columns.filter(({ isName }) => isName);
    const namesByRow = matchingRows(index, query).map((row) => nameColumns.map(({ values }) => values[row]));
    const names = namesByRow.find((rowNames) => normalised(rowNames.join(" ")) === query);
    if (names) return names;
  }
  return undefined;
}

// Read what was typed as a command's words. Commas separate them. Without any, three words are a triple, unless they name
// a held-out item.
function wordsOf(typed) {
  const betweenCommas = typed.split(/,(?![^()]*\))/).map((word) => word.trim()).filter(Boolean);
  const betweenSpaces = typed.split(/\s+/);
  if (betweenCommas.length > 1 || betweenSpaces.length < 3 || typed.includes("(")) return betweenCommas;
  const mayBeTriple = betweenSpaces.length === 3 && commandsTaking(3).size > 0;
  return namesOfItem(normalised(typed)) ?? (mayBeTriple ? betweenSpaces : betweenCommas);
}

function commandsFor(typed) {
  const words = wordsOf(typed);
  const lines = [...commandsTaking(words.length)].map((command) => commandLine(command, words));
  const codes = [commandLine("serve"), ...lines].map((line) => element("li", "", element("code", "", line)));
  const lead = element("p", "", "For the best answer that these results have, run one of:");
  return element("div", "commands", lead, element("ul", "", ...codes));
}

// Starting

function showResults() {
  const typed = queryBox.value.trim();
  const query = normalised(typed);
  const results = query ? [...placesInReport(query), ...heldOutPredictions(query, typed), commandsFor(typed)] : [];
  document.getElementById("matches").replaceChildren(...results);
}

// Read the indexes, which the page holds as gzipped JSON in base 64.
function readIndexes() {
  const gzipped = Uint8Array.from(atob(storedIndexes.textContent), (character) => character.charCodeAt(0));
  const json = new Blob([gzipped]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(json).json();
}

async function enableSearch() {
  document.getElementById("serve").textContent = commandLine("serve");
  indexes.push(...(await readIndexes()));
  queryBox.addEventListener("input", showResults);
  queryBox.disabled = false;
}

enableSearch();

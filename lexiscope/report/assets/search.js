"use strict";
// The search box. Each task's report.py describes the items. Their text is only ever added as text nodes.

const indexes = [];
const queryBox = document.getElementById("query");

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

// A small grid. Each row is [class of its first cell, ...cells].
function lines(header, rows) {
  const grid = element("div", "lines", ...header.map((name, column) => element("small", column && "number", name)));
  grid.style.gridTemplateColumns = `minmax(0, 1fr) repeat(${header.length - 1}, auto)`;
  for (const [mark, ...cells] of rows) {
    grid.append(...cells.map((cell, column) => element("span", column ? "number" : mark, String(cell))));
  }
  return grid;
}

function conceptCard([concept, predicted, listed], index) {
  const [isListed, isPredicted] = [listed, predicted].map((pairs) => new Set(pairs.map(([name]) => name)));
  const guesses = predicted.map(([name, score]) =>
    isListed.has(name) ? ["match", name, score.toFixed(3)] : ["miss", name + "*", score.toFixed(3)]);
  const norms = listed.map(([name, count]) => [isPredicted.has(name) ? "match" : "", name, +count.toPrecision(4)]);
  return [
    element("h4", "", concept),
    element("div", "columns",
      predicted.length
        ? lines(["predicted (* not listed)", index.unit], guesses)
        : element("p", "", "It was in none of the test splits. For a prediction, run ", command(index, concept)),
      lines([index.labels + " properties", "frequency"], norms)),
  ];
}

function cueCard([cue, pairs], index) {
  const named = (word) => (index.glosses[word] ? `${word}: ${index.glosses[word]}` : word);
  const rows = pairs.map(([target, strength, score]) => ["", named(target), decimals(strength), score === null ? "in training" : decimals(score)]);
  return [
    element("h4", "", cue),
    element("small", "", `${index.glosses[cue] ?? ""} Strengths are ${index.unit}.`.trim()),
    lines([`strongest ${index.labels} responses`, "strength", "predicted"], rows),
    element("p", "", "For the model's own top responses, run ", command(index, cue)),
  ];
}

function tripleCard([pivot, comparison, attribute, label, answer, split, explanation], index) {
  const word = (isYes) => (isYes ? "yes" : "no");
  return [
    element("h4", "", `Does “${attribute}” tell ${pivot} from ${comparison}?`),
    element("span", answer === label ? "match" : "miss", `Answer: ${word(answer)}`),
    element("small", "", ` (${index.labels}: ${word(label)}; ${split} triple)`),
    element("p", "", explanation),
  ];
}

function ratingCard([word, scales], index) {
  const rows = scales.map(([scale, rating, score, low, high]) => ["", scale, rating.toFixed(2), score.toFixed(2), `${low.toFixed(2)} to ${high.toFixed(2)}`]);
  return [element("h4", "", word), lines(["scale", index.labels, "predicted", "90% interval"], rows)];
}

const VIEWS = {
  norms: { title: "Concepts", card: conceptCard, words: 1, shown: 2, query: "properties" },
  ratings: { title: "Words", card: ratingCard, words: 1, shown: 1, query: "ratings" },
  association: { title: "Cues", card: cueCard, words: 1, shown: 1, query: "evoke" },
  attributes: { title: "Triples", card: tripleCard, words: 3, shown: 3, query: "explain" },
};

const decimals = (value) => value.toFixed(3).replace(/^-(?=0\.0+$)/, "").replace("-", "−");

// The words are quoted, so that a shell takes them as text.
function command(index, ...words) {
  const quoted = words.map((word) => (/^[\p{L}\p{N}_.-]+$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`));
  const guard = words.some((word) => word.startsWith("-")) ? ["--"] : [];
  return element("code", "", ["lexiscope", VIEWS[index.task].query, ...guard, ...quoted].join(" "));
}

const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replace(/[\s_,.()]+/g, " ").trim();
const nameOf = (item, index) => item.slice(0, VIEWS[index.task].words).join(" ");

// A word as typed, and its likely singulars or plural.
const formsOf = (word) => [word, word + "s", word.replace(/s$/, ""), word.replace(/es$/, ""), word.replace(/ies$/, "y")];

// The whole name, then whole words from its start or anywhere, then other forms of them. -1 is no match.
function closeness(name, query, words) {
  const padded = ` ${name} `;
  return [
    name === query,
    padded.startsWith(` ${query} `),
    words.every((word) => padded.includes(` ${word} `)),
    words.every((word) => formsOf(word).some((form) => form && padded.includes(` ${form} `))),
  ].indexOf(true);
}

function matching(index, query) {
  index.names ??= index.items.map((item) => plain(nameOf(item, index)));
  const words = query.split(" ");
  return index.names
    .map((name, place) => [closeness(name, query, words), index.items[place]])
    .filter(([rank]) => rank >= 0)
    .sort(([first], [second]) => first - second)
    .map(([, item]) => item);
}

function suggestion(text) {
  const button = element("button", "more", text);
  button.addEventListener("click", () => {
    queryBox.value = text;
    search();
  });
  return button;
}

// Where a word is missing, and how to get an answer for it all the same.
function absence(absent, typed) {
  const isSample = ({ items, total }) => items.length < total;
  const names = (listed) => listed.map(({ dataset }) => dataset).join(", ");
  const [whole, sampled] = [absent.filter((index) => !isSample(index)), absent.filter(isSample)];
  const where = [names(whole), sampled.length && `this page's samples of ${names(sampled)}, which may have it`].filter(Boolean);
  const words = typed.split(/[\s,]+/);
  const asked = (index) => (VIEWS[index.task].words === 1 ? [typed] : words.length === 3 ? words : [typed, "OTHER", "ATTRIBUTE"]);
  const tasks = new Map(absent.map((index) => [index.task, command(index, ...asked(index))]));
  return element("div", "absent",
    element("p", "", `“${typed}” is not in ${where.join(", nor in ")}. For a prediction, run:`),
    ...[...tasks.values()].map((code) => element("p", "", code)));
}

function completions(query) {
  const singles = indexes.filter((index) => VIEWS[index.task].words === 1);
  const names = new Set(singles.flatMap((index) => index.names.filter((name) => name.startsWith(query))));
  return names.size ? [element("p", "", "Did you mean ", ...[...names].sort().slice(0, 8).map(suggestion))] : [];
}

function resultGroup(index, items) {
  const { title, card, shown } = VIEWS[index.task];
  const more = element("button", "more");
  const heading = element("h3", "", `${title} in ${index.dataset} `, element("small", "", "by " + index.model));
  const group = element("div", "", heading, more);
  const show = (count) => {
    more.before(...items.splice(0, count).map((item) => element("div", "card", ...card(item, index))));
    more.textContent = `Show more (${items.length} left)`;
    more.hidden = !items.length;
  };
  more.addEventListener("click", () => show(10));
  show(shown);
  return group;
}

function search() {
  const query = plain(queryBox.value);
  const [results, absent] = [[], []];
  for (const index of query ? indexes : []) {
    const items = matching(index, query);
    if (items.length) results.push(resultGroup(index, items));
    else absent.push(index);
  }
  const isNowhere = absent.length && !results.length;
  if (absent.length) results.push(absence(absent, queryBox.value.trim()));
  if (isNowhere) results.push(...completions(query));
  document.getElementById("matches").replaceChildren(...results);
}

async function start() {
  const packed = Uint8Array.from(atob(document.getElementById("predictions").textContent), (byte) => byte.charCodeAt(0));
  const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  indexes.push(...(await new Response(unpacked).json()));
  for (const index of indexes.filter(({ items }) => items.length)) {
    document.getElementById("suggestions").append(suggestion(nameOf(index.items[index.items.length >> 1], index)));
  }
  queryBox.addEventListener("input", search);
  queryBox.disabled = false;
}

start();

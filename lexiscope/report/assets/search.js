"use strict";
// The search box. Each task's report.py describes the items. Their text is only ever added as text nodes.

const indexes = JSON.parse(document.getElementById("predictions").textContent);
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
        ? lines(["predicted (* not listed)", "score"], guesses)
        : element("p", "", "This model was never tested on it."),
      lines([index.labels + " properties", "frequency"], norms)),
  ];
}

function cueCard([cue, total, pairs], index) {
  const count = pairs.length < total ? `the strongest ${pairs.length} of ${total}` : total;
  const rows = pairs.map(([target, gold, score, split]) => ["", target, gold.toFixed(3), score.toFixed(3), split]);
  return [
    element("h4", "", cue + " ", element("small", "", `test pairs: ${count}`)),
    lines(["target", index.labels, "predicted", "split"], rows),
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
  const rows = scales.map(([scale, rating, score, low, high]) => ["", scale, rating, score, `${low} to ${high}`]);
  return [element("h4", "", word), lines(["scale", index.labels, "predicted", "90% interval"], rows)];
}

const VIEWS = {
  ratings: { title: "Words", card: ratingCard, words: 1, shown: 1 },
  norms: { title: "Concepts", card: conceptCard, words: 1, shown: 2 },
  association: { title: "Cues", card: cueCard, words: 1, shown: 2 },
  attributes: { title: "Triples", card: tripleCard, words: 3, shown: 4 },
};

const plain = (text) => text.toLowerCase().replace(/[\s_,.()]+/g, " ").trim();
const nameOf = (item, index) => item.slice(0, VIEWS[index.task].words).join(" ");

// The whole name, then its first words, then whole words anywhere, then parts of words. -1 is no match.
function closeness(name, query, words) {
  const padded = ` ${name} `;
  return [
    name === query,
    padded.startsWith(` ${query} `),
    words.every((word) => padded.includes(` ${word} `)),
    words.every((word) => padded.includes(` ${word}`)),
    words.every((word) => name.includes(word)),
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
  const results = [];
  for (const index of query ? indexes : []) {
    const items = matching(index, query);
    if (items.length) results.push(resultGroup(index, items));
  }
  if (query && !results.length) {
    results.push(element("p", "", "No test item matches. The lexiscope command answers for any known word."));
  }
  for (const { dataset, items, total } of indexes) {
    if (query && items.length < total) {
      results.push(element("p", "lead", `This page holds ${items.length} of the ${total} items of ${dataset}.`));
    }
  }
  document.getElementById("matches").replaceChildren(...results);
}

queryBox.addEventListener("input", search);
for (const index of indexes.filter(({ items }) => items.length)) {
  const suggestion = element("button", "", nameOf(index.items[index.items.length >> 1], index));
  suggestion.addEventListener("click", () => {
    queryBox.value = suggestion.textContent;
    search();
  });
  document.getElementById("suggestions").append(suggestion);
}

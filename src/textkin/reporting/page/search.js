// Finds texts by their names and metadata, and then by their words.
import { askAfresh, corpus, factsOf } from "page/data.js";
import { byId, element, folded, formatted, isolated, patternsOf } from "page/dom.js";
import { choosing, link } from "page/state.js";

const [input, list] = [byId("search"), byId("matches")];
const AT_A_TIME = 100;
const described = new WeakMap();
let partner = null; // the text that the one found is to be compared with

function lookFor(id) {
  partner = id;
  input.placeholder = id === null ? "Find a text or a word (/)" : "Find the text to compare";
}

export function searchForAnother(id) {
  lookFor(id);
  input.value = "";
  input.focus();
}

function byName(typed) {
  if (!described.has(corpus)) described.set(corpus, corpus.ids.map((id, row) => folded([corpus.names[row], id, ...factsOf(row)].join(" "))));
  const [entries, words] = [described.get(corpus), typed.split(/\s+/)];
  const rows = [...entries.keys()].filter((row) => words.every((word) => entries[row].includes(word)));
  const rank = (row) => entries[row].startsWith(typed) + entries[row].includes(typed);
  return rows.sort((a, b) => rank(b) - rank(a));
}

function matches(rows, heading, further = {}) {
  const items = element("div", {}, element("p", {}, `${heading}: ${formatted(rows.length)}`));
  const more = element("button", { class: "more", onclick: extend });
  function extend() {
    const shown = items.querySelectorAll("a").length;
    const chosen = (row) => (partner === null ? choosing(corpus.ids[row]) : choosing(partner, corpus.ids[row]));
    items.append(...rows.slice(shown, shown + AT_A_TIME).map((row) => link({ ...chosen(row), ...further }, { title: corpus.ids[row] }, isolated(corpus.names[row]))), more);
    more.hidden = shown + AT_A_TIME >= rows.length;
    more.textContent = `Show more (${formatted(rows.length - shown - AT_A_TIME)} left)`;
  }
  extend();
  return items;
}

async function search() {
  const typed = input.value;
  list.hidden = !typed.trim() || !corpus;
  if (list.hidden) return;
  list.replaceChildren(matches(byName(folded(typed).replace(/["“”„«»]/g, "").trim()), "In titles and metadata"));
  const rows = corpus.hasTexts && await askAfresh("holders", patternsOf(typed).map(({ source }) => source));
  const heading = corpus.leftOut.some((each) => each.includes("opening")) ? "In the parts of the texts that this page holds" : "In the texts";
  if (rows && input.value === typed && list.children.length === 1) {
    list.append(matches(rows, heading, { view: "read", find: typed }), !rows.length ? element("p", {}, "Words must be whole. For any ending, add *.") : "");
  }
}

export function startSearch() {
  lookFor(null);
  input.addEventListener("input", search);
  input.parentElement.addEventListener("keydown", (event) => {
    const stops = [input, ...list.querySelectorAll("a, button:not([hidden])")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      stops[stops.indexOf(document.activeElement) + step]?.focus();
    }
    if (event.key === "Enter" && event.target === input && !list.hidden) stops[1]?.click();
    if (event.key === "Escape") {
      list.hidden = true;
      lookFor(null);
    }
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input, textarea")) return;
    event.preventDefault();
    input.focus();
    input.select();
  });
  document.addEventListener("click", ({ target }) => {
    if (target === input || target.matches("#matches .more")) return;
    if (!list.hidden) lookFor(null);
    list.hidden = true;
  });
}

// The chosen text, or the chosen pair.
import { ask, askAfresh, corpus, factsOf, nameOf } from "page/data.js";
import { element, formatted, isolated, section } from "page/dom.js";
import { figureButtons } from "page/figures.js";
import { passages } from "page/passages.js";
import { searchForAnother } from "page/search.js";
import { ask as askSource, isLive } from "page/source.js";
import { choosing, link, settings, textLink } from "page/state.js";
import { cellContent, csvButton, table } from "page/tables.js";
import { repeating } from "page/views.js";

const closeness = (percentile) => (percentile < 0.01 ? "top 0.01%" : `top ${percentile}%`);
const percent = (share) => (share === null ? "" : `${Math.round(share * 100)}%`);

function wordList(kind, title, [words, values], { rows, counts, now, about }, how) {
  const often = words.map((word) => counts.map((own) => own.get(word) ?? 0));
  const struck = settings().exclude?.split("\n") ?? [];
  const items = words.map((word, i) => element("li", {}, link(
    { word, at: null },
    { style: `--share: ${(100 * values[i]) / values[0]}%`, title: formatted(values[i]), "aria-current": word === now.word && "true" },
    isolated(word.replace(/^ | $/g, "␣")), element("small", {}, often[i].map(formatted).join(" · ")),
  ), isLive && about.wordsExplain && link({ exclude: [...struck, word].join("\n"), word: null }, { class: "strike", title: "Strike out", "aria-label": `Strike out ${word}` }, "×")));
  const figure = () => ({ ...corpus.theme.bars, data: { values: words.map((name, i) => ({ name, value: values[i] })) } });
  const columns = ["term", kind === "terms" ? "weight" : kind, ...rows.map((row) => corpus.ids[row])];
  const name = [...rows.map((row) => corpus.ids[row]), now.space, title].join(" ");
  const described = { title, how: rows.map((row) => corpus.names[row]).join(" and "), caption: about.caption };
  const buttons = element("div", { class: "heading" }, element("span"), figureButtons(name, described, figure)[0], csvButton(name, { columns, rows: words.map((word, i) => [word, values[i], ...often[i]]) }));
  const list = words.length ? element("ul", { class: `words ${kind}` }, items) : element("p", { class: "how" }, "None.");
  return section("h3", title, how, null, list, words.length > 0 && buttons);
}

/** With words struck out: each text's place among the neighbors before that. */
async function placesBefore(space, row) {
  const { exclude, ...others } = settings();
  return exclude && (await askSource("text", others, space, row)).neighbors.map(([other]) => other);
}

async function neighborList(now, about, neighbors) {
  const id = corpus.ids[now.text];
  const before = isLive && await placesBefore(now.space, now.text);
  const listed = {
    columns: ["neighbor", "distance", "closeness", "stability", ...before ? ["was"] : []],
    rows: neighbors.map(([row, ...numbers]) => [corpus.ids[row], ...numbers, ...before ? [before.indexOf(row) + 1 || "new"] : []]),
  };
  const cells = { neighbor: (other) => link(choosing(id, other), { title: other }, isolated(nameOf(other))), closeness, stability: percent };
  const shown = table(listed, cells);
  // The live page gets these later, since they take long.
  askAfresh("stability", now.space, now.text).then((shares) => shares && listed.rows.forEach((row, i) => {
    row[3] = shares[i];
    shown.querySelector("tbody").rows[i].cells[3].textContent = percent(shares[i]);
  }));
  const drawn = about.wordsExplain ? "words" : "dimensions";
  const how = neighbors.length
    ? `Closeness is a pair's place among all pairs; stability is how often a text stays among the ${about.reach} nearest when half the ${drawn} are dropped at random.`
    : "None: this text shares no word with another.";
  const was = before ? " “Was” is its place before any word was struck out." : "";
  return section("h3", "Nearest texts", how + was, csvButton(`${id} ${now.space} neighbors`, listed), shown);
}

async function textPanel(now, about) {
  const [row, id] = [now.text, corpus.ids[now.text]];
  const text = await ask("text", now.space, row);
  const own = { rows: [row], counts: [new Map(text.counts)], now, about };
  const facts = [["id", id], ...factsOf(row).map((value, column) => [corpus.metadata.columns[column], value]), [corpus.unit, corpus.lengths?.[row]]];
  const known = facts.filter(([, value]) => value && value !== corpus.names[row]).flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, cellContent(value))]);
  const sharers = (text.sharers ?? []).map((other) => element("li", {}, link({ ...choosing(id, corpus.ids[other]), view: "read" }, {}, isolated(corpus.names[other]))));
  return [
    element("h2", {}, isolated(corpus.names[row])),
    element("p", { class: "tools" },
      corpus.hasTexts && link({ view: "read", at: null }, {}, "Read it"),
      (isLive || corpus.hasTexts) && element("button", { onclick: () => searchForAnother(id) }, "Compare with…"),
      isLive && corpus.lengths && link({ view: "ask" }, {}, "Who wrote it?")),
    element("dl", { class: "facts" }, known),
    await neighborList(now, about, text.neighbors),
    sharers.length > 0 && section("h3", "Shares passages with", null, null, element("ul", { class: "sharers" }, sharers)),
    wordList("terms", "Top terms", text.terms, own, `A longer bar is a heavier word; the number is its count.${isLive && about.wordsExplain ? " Strike one out with × to see what moves." : ""}`),
    now.word !== null && own.counts[0].has(now.word) && await passages(now.space, own.rows, own.counts, now.word),
  ];
}

async function pairPanel(now, about) {
  const rows = [now.text, now.other];
  const [id, otherId] = rows.map((row) => corpus.ids[row]);
  const pair = await ask("pair", now.space, ...rows);
  const heading = [
    link(choosing(id), {}, "← All its neighbors"),
    element("h2", {}, textLink(id), " and ", textLink(otherId)),
    corpus.hasTexts && element("p", { class: "tools" }, link({ view: "read", at: null }, {}, "Read them side by side")),
  ];
  if (!pair.numbers) return [...heading, element("p", { class: "how" }, "This page holds the numbers of near neighbors only. textkin explore has those of any pair.")];
  const [distance, percentile, joins, parts] = pair.numbers;
  const own = { rows, counts: pair.counts.map((counts) => new Map(counts)), now, about };
  const how = [
    `Distance ${formatted(distance)}: in the ${closeness(percentile)} of all pairs.`,
    about.wordsExplain ? "A longer bar counts for more;" : "That is the distance of their vectors, which these words describe but do not add up to;",
    "the numbers are the word's count in each text.",
    about.isStandardized && "A word also joins them if both use it less than most texts do, or not at all.",
  ];
  return [
    ...heading,
    element("p", { class: "how" }, how.filter(Boolean).join(" ")),
    element("div", { class: "pair" }, wordList("joins", "What joins them", joins, own), wordList("parts", "What parts them", parts, own)),
    [joins, parts].some(([words]) => words.includes(now.word)) && await passages(now.space, rows, own.counts, now.word),
    repeating("", pair),
  ];
}

export async function panelContent(now) {
  const close = link(choosing(null), { class: "close", "aria-label": "Close" }, "×");
  if (now.missing) return [element("p", {}, isolated(now.missing), " is not among these texts. A filter may leave it out."), close];
  if (now.text === undefined) return [];
  const parts = await (now.other === undefined ? textPanel : pairPanel)(now, await ask("about", now.space));
  return [...parts, close].filter(Boolean);
}

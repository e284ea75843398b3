// The chosen text, or the chosen pair.
import { corpus, detailsOf, titleOf } from "page/data.js";
import { element, formatted, isolated, section } from "page/dom.js";
import { figureButtons } from "page/figures.js";
import { passages } from "page/passages.js";
import { choosing, link, textLink } from "page/state.js";
import { cellContent, csvButton, table } from "page/tables.js";

const closeness = (percentile) => (percentile < 0.01 ? "top 0.01%" : `top ${percentile}%`);
const percent = (share) => `${Math.round(share * 100)}%`;

function wordList(kind, title, [words, values], texts, chosen, how) {
  const counts = words.map((word) => texts.map((text) => text.words.get(word)?.count ?? 0));
  const items = words.map((word, i) => element("li", {}, link(
    { word },
    { style: `--share: ${(100 * values[i]) / values[0]}%`, title: formatted(values[i]), "aria-current": word === chosen && "true" },
    isolated(word.replace(/^ | $/g, "␣")), element("small", {}, counts[i].map(formatted).join(" · ")),
  )));
  const rows = words.map((word, i) => [word, values[i], ...counts[i]]);
  const figure = () => ({ ...corpus.theme.bars, title, data: { values: rows.map(([name, value]) => ({ name, value })) } });
  const columns = ["term", kind === "terms" ? "weight" : kind, ...texts.map(({ row }) => corpus.ids[row])];
  const buttons = element("div", { class: "heading" }, element("span"), figureButtons(title, figure)[0], csvButton(title, { columns, rows }));
  const list = words.length ? element("ul", { class: `words ${kind}` }, items) : element("p", { class: "how" }, "None.");
  return section("h3", title, how, null, list, words.length > 0 && buttons);
}

function textPanel(text, word, { drawn }) {
  const id = corpus.ids[text.row];
  const facts = corpus.metadata.columns.map((name, column) => [name, corpus.metadata.rows[text.row][column]]);
  if (corpus.lengths) facts.push(["words", corpus.lengths[text.row]]);
  const known = facts.filter(([, value]) => value !== null).flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, cellContent(value))]);
  const neighbors = {
    columns: ["neighbor", "distance", "closeness", "stability"],
    rows: text.neighbors.map(({ row, distance, percentile, stability }) => [corpus.ids[row], distance, percentile, stability]),
  };
  const titles = new Map(text.neighbors.map(({ row }) => [corpus.ids[row], titleOf(row)]));
  const neighbor = (other) => link(choosing(id, other), { title: titles.get(other) }, isolated(other));
  const how = text.neighbors.length
    ? `Closeness is a pair's place among all pairs; stability is how often a text stays among the ${corpus.reach} nearest when half the ${drawn} are dropped at random.`
    : "None: this text shares no word with another.";
  return [
    element("h2", {}, isolated(id)),
    element("dl", { class: "facts" }, known),
    section("h3", "Nearest texts", how, csvButton(`neighbors of ${id}`, neighbors), table(neighbors, { neighbor, closeness, stability: percent })),
    wordList("terms", "Top terms", text.terms, [text], word, "A longer bar is a heavier word; the number is its count."),
    word !== null && text.words.has(word) && passages([text], word),
  ];
}

function pairPanel(text, other, pair, word, { drawn, wordsExplain }) {
  const [id, otherId] = [corpus.ids[text.row], corpus.ids[other.row]];
  const summary = `Distance ${formatted(pair.distance)}: in the ${closeness(pair.percentile)} of all pairs, and among the ${corpus.reach} nearest in ${percent(pair.stability)} of ${corpus.draws} draws of half the ${drawn}.`;
  const caveat = wordsExplain ? "" : " The distance is that of their vectors, which these words describe but do not add up to.";
  const lists = [["joins", "What joins them"], ["parts", "What parts them"]].map(([kind, title]) => wordList(kind, title, pair[kind], [text, other], word));
  return [
    link(choosing(id), {}, "← All its neighbors"),
    element("h2", {}, textLink(id), " and ", textLink(otherId)),
    element("p", { class: "how" }, `${summary}${caveat} A longer bar counts for more; the numbers are the word's count in each text.`),
    element("div", { class: "pair" }, lists),
    [pair.joins, pair.parts].some(([words]) => words.includes(word)) && passages([text, other], word),
  ];
}

export async function panelContent({ space, text: row, other, word }) {
  if (row === undefined) {
    const starts = corpus.ids.slice(0, 3).map((id) => element("li", {}, textLink(id)));
    return [element("h2", {}, "Choose a text"), element("p", { class: "how" }, "Click one in any view, or search above. For example:"), element("ul", {}, starts)];
  }
  const text = await detailsOf(row, space);
  const view = corpus.spaces[space];
  const pair = text.neighbors.find((each) => each.row === other);
  return (pair ? pairPanel(text, await detailsOf(other, space), pair, word, view) : textPanel(text, word, view)).filter(Boolean);
}

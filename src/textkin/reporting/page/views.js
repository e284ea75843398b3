// The views of the whole corpus. Each fills `main`, and returns its charts and how to show a selection.
import { corpus } from "page/data.js";
import { downloadButton, element, formatted, section } from "page/dom.js";
import { draw, figureButtons, highlight } from "page/figures.js";
import { showMap } from "page/map.js";
import { csvButton, table } from "page/tables.js";

const SUMMARY = { documents: "texts", tokens: "words in all", types: "distinct terms", median: "words in a typical text", columns: "features" };

async function showBlocks(main, blocks) {
  const drawing = blocks.map(async ({ title, how, figure, table: rows, dense }) => {
    const buttons = figure ? figureButtons(title, () => figure) : rows && csvButton(title, rows);
    const container = rows ? table(rows) : element("div", { class: "scroll" });
    main.append(section("h2", title, how, buttons, container));
    return figure && { figure, view: await draw(container, figure, dense) };
  });
  const charts = (await Promise.all(drawing)).filter(Boolean);
  function select({ text }) {
    const id = corpus.ids[text] ?? null;
    for (const { view, figure } of charts) highlight(view, figure, id);
    for (const each of main.querySelectorAll("[data-text]")) each.closest("tr").classList.toggle("chosen", each.dataset.text === id);
  }
  return { views: charts.map(({ view }) => view), select };
}

function showOverview(main, { space }) {
  const numbers = Object.keys(SUMMARY).filter((name) => name in corpus.summary).map((name) => (
    element("div", {}, element("dt", {}, SUMMARY[name]), element("dd", {}, Math.round(corpus.summary[name]).toLocaleString("en")))
  ));
  const how = "Choose a text here or on the map, then a neighbor, then a word, to see why two texts are alike.";
  const notes = corpus.notes.map((note) => element("p", { class: "note" }, note));
  main.append(section("h2", "The corpus", how, null, element("dl", { class: "numbers" }, numbers), notes));
  const lengths = corpus.lengths ? ["words"] : [];
  const texts = {
    columns: ["document", ...lengths, ...corpus.metadata.columns],
    rows: corpus.ids.map((id, row) => [id, ...lengths.map(() => corpus.lengths[row]), ...(corpus.metadata.rows[row] ?? [])]),
  };
  const list = { title: "The texts", how: `All ${formatted(corpus.ids.length)} texts, with what is known of them.`, table: texts };
  return showBlocks(main, [...corpus.spaces[space].spread, ...corpus.findings, list]);
}

function showMethods(main, { space }) {
  const { name, methods, recipe } = corpus.spaces[space];
  main.append(
    section("h2", "Methods", "How these numbers were made, in words for a paper.", downloadButton("methods", "txt", () => methods),
      element("p", { class: "prose" }, methods)),
    section("h2", "Recipe", "Give this file to any textkin command, with --recipe, to use the same settings.",
      downloadButton(name, "toml", () => recipe), element("pre", {}, recipe)),
  );
  return { views: [], select() {} };
}

const ofSpace = (name) => (main, { space }) => showBlocks(main, corpus.spaces[space][name]);

export const VIEWS = new Map([
  ["overview", showOverview],
  ["map", showMap],
  ...["tree", "heatmap", "groups", "outliers"].map((name) => [name, ofSpace(name)]),
  ...(corpus.authorship ? [["attribution", (main) => showBlocks(main, corpus.authorship)]] : []),
  ["methods", showMethods],
]);

// A view is the library's list of blocks. Showing one gives what must follow the selection, and what must be closed.
import { ask, corpus, factsOf } from "page/data.js";
import { downloadButton, element, formatted, section } from "page/dom.js";
import { draw, figureButtons, highlight } from "page/figures.js";
import { mapBlock } from "page/map.js";
import { pairLink, textLink } from "page/state.js";
import { csvButton, table } from "page/tables.js";
import { treeBlock } from "page/tree.js";

function figureBlock({ figure, csv }, _state, name, described) {
  const container = element("div", { class: "figure" });
  let drawn;
  return {
    buttons: [...figureButtons(name, described, () => figure), csv && csvButton(name, csv)],
    content: container,
    select: async ({ text }) => highlight(await (drawn ??= draw(container, figure)), figure, corpus.ids[text] ?? null),
    close: async () => (await drawn)?.finalize(),
  };
}

function tableBlock(block, _state, name) {
  const content = table(block.table);
  function select({ text }) {
    for (const each of content.querySelectorAll("[data-text]")) each.closest("tr").classList.toggle("chosen", each.dataset.text === corpus.ids[text]);
  }
  return { buttons: csvButton(name, block.table), content, select };
}

const linked = (part) => (typeof part === "string" ? part : part.length === 2 ? pairLink(...part) : textLink(part[0]));
const KINDS = {
  map: mapBlock,
  tree: treeBlock,
  figure: figureBlock,
  table: tableBlock,
  sentences: ({ sentences }) => ({ content: element("ul", { class: "found" }, sentences.map((each) => element("li", {}, each.map(linked)))) }),
  prose: ({ prose }, _state, name) => ({ buttons: downloadButton(name, "txt", () => prose), content: element("p", { class: "prose" }, prose) }),
};

export const notesOf = (notes) => notes.map((note) => element("p", { class: "note" }, note));

export function repeating(name, { command, recipe }, isOpen = false) {
  const save = recipe && element("p", { class: "heading" }, "Or give this recipe to any command, with --recipe.", downloadButton(name, "toml", () => recipe));
  return command ? element("details", { open: isOpen }, element("summary", {}, "The command that repeats this"), element("pre", {}, command), save) : "";
}

export function showBlocks(container, view, now) {
  const parts = view.blocks.map((block) => {
    const name = `${corpus.title} ${now.space} ${block.title}`;
    const part = KINDS[Object.keys(KINDS).find((kind) => block[kind])]?.(block, now, name, { ...block, caption: view.caption }) ?? {};
    return { ...part, shown: section("h2", block.title, block.how, part.buttons, part.content) };
  });
  const [first, ...rest] = parts.map(({ shown }) => shown);
  container.replaceChildren(first, ...notesOf(view.notes), ...rest, repeating(`${corpus.title} ${now.space}`, view, now.view === "methods"));
  return {
    select: (chosen) => Promise.all(parts.map(({ select }) => select?.(chosen))),
    close: () => parts.forEach(({ close }) => close?.()),
  };
}

function listOfTexts() {
  const lengths = corpus.lengths ? [corpus.unit] : [];
  const rows = corpus.ids.map((id, row) => [id, ...lengths.map(() => corpus.lengths[row]), ...factsOf(row)]);
  const total = corpus.lengths ? `, of ${formatted(corpus.lengths.reduce((sum, length) => sum + length))} ${corpus.unit} in all` : "";
  return { title: "The texts", how: `All ${formatted(rows.length)} texts${total}.`, table: { columns: ["document", ...lengths, ...corpus.metadata.columns], rows } };
}

/** Fetches a view, and gives the function that shows it. */
export async function libraryView(now) {
  let view = await ask("view", now.space, now.view);
  if (now.view === "overview") view = { ...view, blocks: [...view.blocks, listOfTexts()], notes: [...new Set([...corpus.notes, ...view.notes])] };
  return (main) => showBlocks(main, view, now);
}

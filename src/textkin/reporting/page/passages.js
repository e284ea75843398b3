// Where a word stands in a text. Places count bytes of UTF-8, and a NUL stands for what the page does not hold.
import { ask, corpus } from "page/data.js";
import { element, formatted, isolated, section } from "page/dom.js";
import { link } from "page/state.js";

const QUOTED = 3;

export const decoded = (bytes, from, to) => new TextDecoder().decode(bytes.subarray(Math.max(from, 0), to)).replace(/^\ufffd+|\ufffd+$/g, "");

function quotation(bytes, [start, end], source) {
  const before = decoded(bytes, start - corpus.context, start).split("\0").at(-1);
  const after = decoded(bytes, end, end + corpus.context).split("\0")[0];
  const opening = start > corpus.context ? `…${before.replace(/^\S{0,40}\s+/, "")}` : before.trimStart();
  const closing = end + corpus.context < bytes.length ? `${after.replace(/\s+\S{0,40}$/, "")}…` : after.trimEnd();
  return element("blockquote", { dir: "auto" }, opening, element("mark", {}, decoded(bytes, start, end)), closing, element("footer", {}, source));
}

async function column(space, row, side, word, count) {
  const often = !corpus.lengths ? formatted(count) : count === 0 ? "Never" : count === 1 ? "Once" : `${formatted(count)} times`;
  const { text, marks } = corpus.hasTexts ? await ask("reading", space, row, word) : { text: "", marks: [] };
  const bytes = new TextEncoder().encode(text);
  const shown = Math.min(QUOTED, marks.length);
  const quotations = Array.from({ length: shown }, (_, i) => Math.floor((i + 0.5) * marks.length / shown)).map((nth) => (
    quotation(bytes, marks[nth], link({ view: "read", at: `${side}-${nth}` }, {}, `${nth + 1} of ${formatted(count)}: read on`))
  ));
  const lacking = corpus.hasTexts && count > 0 && !shown ? ". This page had no room for the passages." : "";
  return section("h3", isolated(corpus.names[row]), often + lacking, null, quotations);
}

export async function passages(space, rows, counts, word) {
  const how = corpus.hasTexts ? "Where the word stands, as it was written." : "This page holds no passages.";
  const columns = await Promise.all(rows.map((row, side) => column(space, row, side, word, counts[side].get(word) ?? 0)));
  const shown = section("h3", ["“", isolated(word), "”"], how, null, element("div", { class: rows.length > 1 && "pair" }, columns));
  shown.id = "passages";
  return shown;
}

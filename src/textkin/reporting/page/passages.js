import { corpus } from "page/data.js";
import { element, formatted, isolated, section } from "page/dom.js";

/** Places count bytes of UTF-8, and a NUL parts one stretch of the excerpt from the next. */
function quotation(bytes, start, length) {
  const read = (from, to) => new TextDecoder().decode(bytes.subarray(Math.max(from, 0), to)).replace(/^\ufffd+|\ufffd+$/g, "");
  const end = start + length;
  let before = read(start - corpus.context, start).split("\0").at(-1);
  let after = read(end, end + corpus.context).split("\0")[0];
  if (start > corpus.context) before = `…${before.replace(/^\S{0,20}\s+/, "")}`;
  if (end + corpus.context <= bytes.length) after = `${after.replace(/\s+\S{0,20}$/, "")}…`;
  return element("blockquote", { dir: "auto" }, before, element("mark", {}, read(start, end)), after);
}

function column(text, word) {
  const { count = 0, places = [] } = text.words.get(word) ?? {};
  const bytes = new TextEncoder().encode(text.excerpt ?? "");
  const quotations = places.flatMap((start, i) => (i % 2 ? [] : [quotation(bytes, start, places[i + 1])]));
  const often = !corpus.lengths ? formatted(count) : count === 0 ? "Never" : count === 1 ? "Once" : `${formatted(count)} times`;
  return section("h3", isolated(corpus.ids[text.row]), often, null, ...quotations);
}

export function passages(texts, word) {
  const how = corpus.hasExcerpts ? "Where the word stands, as it was written." : "This page holds no passages.";
  const columns = element("div", { class: texts.length > 1 && "pair" }, texts.map((text) => column(text, word)));
  const shown = section("h3", ["“", isolated(word), "”"], how, null, columns);
  shown.id = "passages";
  return shown;
}

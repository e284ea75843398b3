// One text to read, or two side by side, with the chosen word and the passages that they share marked.
import { ask, corpus } from "page/data.js";
import { element, folded, formatted, isolated, patternsOf, section, WORD } from "page/dom.js";
import { decoded } from "page/passages.js";
import { go, link, state } from "page/state.js";

const BLOCK = 20000; // bytes: a browser lays out only the blocks that are in sight

/** A text in blocks, with each of the `spans` marked. They may overlap. */
function marked(text, spans) {
  const bytes = new TextEncoder().encode(text);
  const breaks = [0];
  while (breaks.at(-1) < bytes.length) breaks.push(bytes.indexOf(10, breaks.at(-1) + BLOCK) + 1 || bytes.length);
  const cuts = [...new Set([...breaks, ...spans.flatMap(({ start, end }) => [start, end])])].sort((a, b) => a - b);
  const starting = Map.groupBy(spans, ({ start }) => start);
  const blocks = [];
  let within = [];
  cuts.slice(0, -1).forEach((cut, i) => {
    if (cut === breaks[blocks.length]) blocks.push(element("div", { dir: "auto" }));
    within = [...within.filter(({ end }) => end > cut), ...starting.get(cut) ?? []];
    const piece = decoded(bytes, cut, cuts[i + 1]).replaceAll("\0", "\n\n[…]\n\n");
    const kinds = [...new Set(within.map(({ kind }) => kind))].join(" ");
    blocks.at(-1).append(kinds ? element("mark", { class: kinds, "data-at": starting.get(cut)?.map(({ at }) => at).join(" ") }, piece) : piece);
  });
  return blocks;
}

/** Where a text has the words or phrases of a search. */
function found(text, typed) {
  const [encoder, places] = [new TextEncoder(), []];
  let [reached, bytes, plain] = [0, 0, ""];
  for (const { 0: word, index } of text.matchAll(WORD)) {
    bytes += encoder.encode(text.slice(reached, index)).length;
    reached = index;
    plain += `${folded(word)} `;
    places.push({ start: bytes, end: bytes + encoder.encode(word).length, plainEnd: plain.length });
  }
  const sought = new RegExp(patternsOf(typed).map(({ source }) => source).join("|") || "(?!)", "gu");
  let at = 0;
  const wordAt = (index) => {
    while (places[at].plainEnd <= index) at += 1;
    return places[at];
  };
  return [...plain.matchAll(sought)].map(({ 0: match, index }) => [wordAt(index).start, wordAt(index + match.length - 1).end]);
}

function column(row, side, reading, { word, find }, shared) {
  const { text, isWhole } = reading;
  const marks = word === null && find ? found(text, find) : reading.marks;
  const [sought, count] = word === null ? [find, marks.length] : [word, reading.count];
  const next = () => go({ at: `${side}-${(Number(state().at?.split("-")[1] ?? 0) + 1) % marks.length || 0}` });
  const spans = marks.map(([start, end], nth) => ({ start, end, kind: "word", at: `${side}-${nth}` }));
  if (isWhole) spans.push(...shared.map(([start, end], nth) => ({ start, end, kind: "shared", at: `shared-${nth}` })));
  const first = marks.length < count ? `, and the first ${marks.length} are marked` : "";
  const how = [!isWhole && "This page holds only parts of it.", count > 0 && `“${sought.replace(/^["“](.*)["”]$/, "$1")}” is in it ${count === 1 ? "once" : `${formatted(count)} times`}${first}.`];
  return section("h2", isolated(corpus.names[row]), how.filter(Boolean).join(" "), null,
    marks.length > 1 && element("button", { class: "next", onclick: next }, "Next ↓"), element("article", { tabindex: 0 }, marked(text, spans)));
}

function sharedList(shared, sides) {
  const items = shared.map(([words, same], nth) => element("li", {},
    link({ at: `shared-${nth}` }, {}, `${formatted(words)} words, ${Math.floor(100 * same)}% the same`),
    element("div", { class: "pair" }, sides.map((own) => element("span", { dir: "auto" }, own[nth][2])))));
  const how = items.length ? "As textkin reuse finds them. Choose one to see it in both texts." : ["None was found.", ...corpus.leftOut.filter((each) => each.includes("shared"))].join(" ");
  return section("h2", "Shared passages", how, null, element("ol", { class: "shared-list" }, items));
}

export async function readerView(now) {
  const { space, text, other, word } = now;
  const rows = [text, other].filter((row) => row !== undefined);
  const why = !corpus.hasTexts ? "This page holds no texts." : !rows.length && "Choose a text, in any view or by searching.";
  const readings = why ? [] : await Promise.all(rows.map((row) => ask("reading", space, row, word)));
  const shared = readings.length === 2 ? await ask("shared", ...rows) : [];
  // A passage has its place in the earlier row first.
  const sides = rows.map((row) => shared.map((each) => each[row === Math.min(...rows) ? 2 : 3]));
  return (main) => {
    const columns = readings.map((reading, side) => column(rows[side], side, reading, now, sides[side]));
    main.replaceChildren(why ? section("h2", "Read", why) : element("div", { class: rows.length > 1 ? "reader pair" : "reader" }, columns));
    if (readings.length === 2) main.append(sharedList(shared, sides));
    function select({ at }) {
      for (const each of main.querySelectorAll(".sought")) each.classList.remove("sought");
      const sought = [...main.querySelectorAll("[data-at]")].filter((each) => each.dataset.at.split(" ").some((own) => (at ? own === at : /^\d-0$/.test(own))));
      for (const each of sought) {
        each.classList.add("sought");
        each.parentElement.style.contentVisibility = "visible";
        each.scrollIntoView({ block: "center" });
      }
    }
    return { select };
  };
}

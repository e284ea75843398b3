import { corpus, titleOf } from "page/data.js";
import { byId, element, isolated } from "page/dom.js";
import { choosing, link } from "page/state.js";

const MOST_MATCHES = 8;
const folded = (text) => text.normalize("NFKD").replace(/\p{Diacritic}/gu, "").toLowerCase();

export function startSearch() {
  const [input, list] = [byId("search"), byId("matches")];
  let entries;
  input.addEventListener("input", () => {
    entries ??= corpus.ids.map((id, row) => folded([id, ...(corpus.metadata.rows[row] ?? [])].join(" ")));
    const typed = folded(input.value).trim();
    const words = typed.split(/\s+/);
    const rows = [...entries.keys()].filter((row) => words.every((word) => entries[row].includes(word)));
    rows.sort((a, b) => entries[b].startsWith(typed) - entries[a].startsWith(typed));
    const matches = rows.slice(0, MOST_MATCHES).map((row) => (
      link(choosing(corpus.ids[row]), { title: titleOf(row) }, isolated(corpus.ids[row]))
    ));
    list.replaceChildren(...(matches.length ? matches : [element("span", {}, "No text matches.")]).map((each) => element("li", {}, each)));
    list.hidden = !typed;
  });
  input.parentElement.addEventListener("keydown", (event) => {
    const stops = [input, ...list.querySelectorAll("a")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      stops[stops.indexOf(document.activeElement) + step]?.focus();
    }
    if (event.key === "Enter" && event.target === input && !list.hidden) stops[1]?.click();
    if (event.key === "Escape") list.hidden = true;
  });
  document.addEventListener("click", (event) => {
    if (event.target !== input) list.hidden = true;
  });
}

// All that the reader has chosen is in the address, so Back and bookmarks work.
import { corpus, rowOf } from "page/data.js";
import { element, isolated } from "page/dom.js";

export function state() {
  const chosen = new URLSearchParams(location.hash.slice(1));
  return {
    view: chosen.get("view") ?? "overview",
    space: Math.max(corpus.spaces.findIndex(({ name }) => name === chosen.get("space")), 0),
    color: chosen.get("color") ?? corpus.by,
    text: rowOf.get(chosen.get("text")),
    other: rowOf.get(chosen.get("with")),
    word: chosen.get("word"),
  };
}

function address(changes) {
  const chosen = new URLSearchParams(location.hash.slice(1));
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) chosen.delete(name);
    else chosen.set(name, value);
  }
  return `#${chosen}`;
}

export function go(changes) {
  location.hash = address(changes);
}

/** A link that changes part of the state and keeps the rest, as it is at the time of the click. */
export function link(changes, attributes, ...children) {
  const refresh = (event) => event.currentTarget.setAttribute("href", address(changes));
  const events = { onclick: refresh, onpointerdown: refresh, onfocus: refresh };
  return element("a", { href: address(changes), ...events, ...attributes }, ...children);
}

export const choosing = (id, other = null) => ({ text: id, with: other, word: null });

export const textLink = (id) => link(choosing(id), { "data-text": id }, isolated(id));

// All that the reader has chosen is in the address, so Back and bookmarks work.
import { corpus, nameOf, rowOf } from "page/data.js";
import { element, isolated } from "page/dom.js";

const chosenNow = () => new URLSearchParams(location.hash.slice(1));
export const SETTINGS = ["where", "preset", "metric", "mfw", "stop_words", "exclude"];

/** Those that the live page can change. */
export const settings = () => Object.fromEntries([...chosenNow()].filter(([name, value]) => SETTINGS.includes(name) && value).sort());

export function state() {
  const chosen = chosenNow();
  const text = rowOf.get(chosen.get("text"));
  const other = rowOf.get(chosen.get("with"));
  return {
    view: [...corpus.views, "read"].includes(chosen.get("view")) ? chosen.get("view") : "overview",
    space: corpus.spaces.includes(chosen.get("space")) ? chosen.get("space") : corpus.spaces[0],
    color: chosen.get("color") ?? corpus.by,
    text,
    missing: text === undefined ? chosen.get("text") : null,
    other: text === undefined || other === text ? undefined : other,
    word: chosen.get("word"),
    find: chosen.get("find"),
    at: chosen.get("at"),
  };
}

function address(changes) {
  const chosen = chosenNow();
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

export const choosing = (id, other = null) => ({ text: id, with: other, word: null, find: null, at: null });

export const textLink = (id) => link(choosing(id), { "data-text": id, title: id }, isolated(nameOf(id)));

export const pairLink = (id, other) => link(choosing(id, other), {}, isolated(nameOf(id)), element("i", {}, " and "), isolated(nameOf(other)));

const SVG = ["svg", "g", "path", "text", "circle", "title"];

/** Build an element. Children that are strings become text nodes, so a user's text is never markup. */
export function element(tag, attributes = {}, ...children) {
  const node = SVG.includes(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== null && value !== undefined && value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat(2).filter((child) => child !== null && child !== undefined && child !== false));
  return node;
}

export const byId = (id) => document.getElementById(id);

/** Text that may run in either direction without disturbing its surroundings. */
export const isolated = (text) => element("bdi", {}, text);

/** A titled part of the page, with one sentence on how to read it. */
export function section(level, title, how, buttons, ...content) {
  const heading = element("div", { class: "heading" }, element(level, {}, title), buttons);
  return element("section", {}, heading, how && element("p", { class: "how" }, how), ...content);
}

/** Show what went wrong, or with no error take the message away. */
export function say(error) {
  byId("message").textContent = error?.message ?? "";
  byId("message").hidden = !error;
}

export function download(name, extension, content) {
  const url = URL.createObjectURL(new Blob([content]));
  element("a", { href: url, download: `${name.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 120)}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(url), 10000);
}

export function downloadButton(name, extension, makeContent) {
  const onclick = async () => download(name, extension, await makeContent());
  const kind = extension.toUpperCase();
  return element("button", { onclick, "aria-label": `Download ${name} as ${kind}` }, `↓ ${kind}`);
}

export function formatted(value) {
  if (typeof value !== "number") return value ?? "";
  if (Number.isInteger(value)) return Math.abs(value) < 10000 ? String(value) : value.toLocaleString("en");
  return Math.abs(value) >= 1000 ? value.toFixed(0) : String(Number(value.toPrecision(4)));
}

export const extent = (numbers) => numbers.reduce(([low, high], each) => [Math.min(low, each), Math.max(high, each)], [Infinity, -Infinity]);

export const shortened = (text, most) => (text.length > most ? `${text.slice(0, most - 1).trimEnd()}…` : text);

// Scripts that are written without spaces have no edges to their words.
const LETTER = String.raw`[\p{N}\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}]`;

export const WORD = /[\p{L}\p{M}\p{N}]+/gu;
const GAP = String.raw`[^\p{L}\p{M}\p{N}]+`;

/** For each word or "quoted phrase" of a search, what finds it in folded text. A * stands for any letters. */
export function patternsOf(typed) {
  const wordsIn = (part) => (part.match(/[\p{L}\p{M}\p{N}*]+/gu) ?? []).map((word) => word.replace(/\*+/g, "*"));
  const phrases = folded(typed).split(/["“”„«»]/).flatMap((part, i) => (i % 2 ? [wordsIn(part)] : wordsIn(part).map((word) => [word])));
  return phrases.filter((words) => words.some((word) => word !== "*"))
    .map((words) => new RegExp(`(?<!${LETTER})${words.join(GAP).replaceAll("*", "\\p{L}*")}(?!${LETTER})`, "u"));
}

const LIGATURES = { œ: "oe", æ: "ae", ß: "ss", ø: "o", ł: "l", đ: "d", "’": "'" };

/** For searching: without capitals, accents and ligatures. The server folds its texts alike, in search.py. */
export const folded = (text) => text.toLowerCase().normalize("NFKD").replace(/[\u0300-\u036f]|[œæßøłđ’]/g, (letter) => LIGATURES[letter] ?? "");

/** Build an element. Children that are strings become text nodes, so a user's text is never markup. */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== null && value !== undefined && value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child !== null && child !== undefined && child !== false));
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

export function downloadButton(name, extension, makeContent) {
  async function onclick() {
    const url = URL.createObjectURL(new Blob([await makeContent()]));
    element("a", { href: url, download: `${name.replace(/[^\p{L}\p{N}]+/gu, "-")}.${extension}` }).click();
    setTimeout(() => URL.revokeObjectURL(url), 10000);
  }
  const kind = extension.toUpperCase();
  return element("button", { onclick, "aria-label": `Download ${name} as ${kind}` }, `↓ ${kind}`);
}

export function formatted(value) {
  if (typeof value !== "number") return value ?? "";
  if (Number.isInteger(value)) return Math.abs(value) < 10000 ? String(value) : value.toLocaleString("en");
  return Math.abs(value) >= 1000 ? value.toFixed(0) : value.toPrecision(3);
}

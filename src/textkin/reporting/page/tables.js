import { rowOf } from "page/data.js";
import { downloadButton, element, formatted, isolated } from "page/dom.js";
import { textLink } from "page/state.js";

const ROWS_AT_FIRST = 30;

addEventListener("beforeprint", () => document.querySelectorAll("main .more:not([hidden])").forEach((more) => more.click()));

/** Only http and https addresses become links. */
export function cellContent(value) {
  if (typeof value === "string" && /^https?:\/\/\S+$/i.test(value)) {
    return element("a", { href: value, rel: "noopener noreferrer", target: "_blank" }, value);
  }
  return isolated(formatted(value));
}

/** `show` may give a column's cells their content. */
export function table({ columns, rows }, show = {}) {
  const kinds = columns.map((_, column) => (rows.slice(0, 500).some((row) => typeof row[column] === "number") ? "number" : null));
  function cell(value, column) {
    const name = columns[column];
    const isText = name === "document" && rowOf.has(String(value));
    const content = Object.hasOwn(show, name) ? show[name](value) : isText ? textLink(String(value)) : cellContent(value);
    return element("td", { class: kinds[column] ?? (value?.length > 40 && "long") }, content);
  }
  const body = element("tbody");
  const more = element("button", { class: "more", onclick: () => extend(500) });
  function extend(count) {
    const shown = body.children.length;
    body.append(...rows.slice(shown, shown + count).map((row) => element("tr", {}, row.map(cell))));
    more.hidden = body.children.length === rows.length;
    more.textContent = `Show more (${formatted(rows.length - body.children.length)} left)`;
  }
  extend(ROWS_AT_FIRST);
  const headings = columns.map((name, column) => element("th", { class: kinds[column], scope: "col" }, name === "document" ? "text" : name.replaceAll("_", " ")));
  return element("div", { class: "scroll" }, element("table", {}, element("thead", {}, element("tr", {}, headings)), body), more);
}

function csvCell(value) {
  if (typeof value !== "string") return value ?? "";
  const inert = /^(\s*[=+\-@].|[\t\r])/s.test(value) && !/^-[\d.]+$/.test(value) ? `'${value}` : value; // or a spreadsheet would run it
  return `"${inert.replaceAll('"', '""')}"`;
}

export function csvButton(name, { columns, rows }) {
  const lines = () => [columns, ...rows].map((row) => row.map(csvCell).join(","));
  return downloadButton(name, "csv", () => `\ufeff${lines().join("\r\n")}\r\n`);
}

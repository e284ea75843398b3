// The live page's settings, and its buttons to save a report or open other texts.
import { askAfresh, corpus } from "page/data.js";
import { byId, download, element, isolated, say } from "page/dom.js";
import { go, link, settings } from "page/state.js";

function menu(name, label, usual, choices) {
  const options = [["", usual], ...choices].map(([value, text]) => element("option", { value, selected: value === (settings()[name] ?? "") }, text));
  return element("label", {}, label, element("select", { name, onchange: ({ target }) => target.form.requestSubmit() }, options));
}

const field = (name, label, attributes) => element("label", {}, label, element("input", { name, value: settings()[name], ...attributes }));

function apply(event) {
  event.preventDefault();
  go(Object.fromEntries([...new FormData(event.target)].map(([name, value]) => [name, value.trim() || null])));
}

async function save(withoutTexts) {
  await askAfresh("report", withoutTexts).then((page) => download(`${corpus.title} ${withoutTexts ? "without" : "with"} texts`, "html", page), say);
}

/** Conditions to choose from, for the columns that have few values. */
function conditions() {
  return corpus.metadata.columns.flatMap((column, i) => {
    const values = [...new Set(corpus.metadata.values[i])].filter((value) => value && !/[,;]/.test(value));
    return values.length > 60 ? [] : values.sort().map((value) => element("option", { value: `${column}=${value}` }));
  });
}

export function showControls(openOthers) {
  const { preset, metric, stop_words: languages } = corpus.choices;
  const struck = settings().exclude?.split("\n") ?? [];
  const restore = (word) => link({ exclude: struck.filter((each) => each !== word).join("\n") || null }, { title: "Bring it back" }, element("s", {}, isolated(word)));
  const isOpen = byId("controls").firstChild?.open ?? innerWidth > 990;
  byId("controls").replaceChildren(element("details", { open: isOpen && "" }, element("summary", {}, "Settings"), element("form", { onsubmit: apply },
    field("where", "Only texts with", { list: "conditions", placeholder: "year<1900; genre=ode", autocomplete: "off" }),
    element("datalist", { id: "conditions" }, conditions()),
    menu("preset", "Preset", "as started", preset.map((name) => [name, name])),
    menu("metric", "Metric", "as started", metric.map((name) => [name, name])),
    field("mfw", "Most frequent words", { inputmode: "numeric", size: 6 }),
    menu("stop_words", "Leave out stop words", "as started", Object.entries(languages)),
    element("button", {}, "Apply"),
    element("span", { class: "tools" },
      element("button", { type: "button", onclick: () => save(false) }, "Save as a report"),
      element("button", { type: "button", onclick: () => save(true) }, "Save without texts"),
      element("button", { type: "button", onclick: openOthers }, "Open…")),
    struck.length > 0 && element("p", { class: "tools struck" }, "Struck out:", struck.map(restore)))));
}

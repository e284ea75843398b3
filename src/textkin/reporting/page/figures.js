// Shows the library's chart definitions, and links their marks to the selection.
import { corpus, nameOf, rowOf } from "page/data.js";
import { downloadButton, element } from "page/dom.js";
import { choosing, go } from "page/state.js";

export const darkScheme = matchMedia("(prefers-color-scheme: dark)");

export const inTheme = (color) => (darkScheme.matches && Object.hasOwn(corpus.theme.dark, color) ? corpus.theme.dark[color] : color);

function darkened(part) {
  if (Array.isArray(part)) return part.map(darkened);
  if (typeof part !== "object" || part === null) return inTheme(part);
  const isData = (key) => ["data", "domain", "params", "condition"].includes(key);
  return Object.fromEntries(Object.entries(part).map(([key, value]) => [key, isData(key) ? value : darkened(value)]));
}

const themed = (spec) => ({ config: corpus.theme.config, ...spec });

export async function draw(container, spec) {
  const shown = darkScheme.matches ? darkened(themed(spec)) : themed(spec);
  const tooltip = { formatTooltip: (hints, escaped) => Object.entries(hints).map(([name, value]) => escaped(`${name}: ${nameOf(value)}`)).join("<br>") };
  const { view } = await vegaEmbed(container.appendChild(element("div")), shown, { actions: false, renderer: "svg", tooltip });
  view.addEventListener("click", (_, item) => {
    const { id, other } = item?.datum ?? {};
    if (rowOf.has(id)) go(choosing(id, other ?? null));
  });
  return view;
}

export function highlight(view, spec, id) {
  if (spec.params?.some(({ name, value }) => name === "chosen" && (view.signal(name) ?? value) !== id)) view.signal("chosen", id).runAsync();
}

const lines = (text) => text.match(/\S.{0,109}(?=\s|$)|\S{110}/gu) ?? [];

/** Downloads are drawn afresh in the light theme, and say what they show and how it was made. */
export function figureButtons(name, { title, how = "", caption = "" }, currentSpec) {
  async function rendered(convert) {
    const heading = { text: lines(`${corpus.title}: ${title}`), subtitle: [...lines(how), ...lines(caption)] };
    const { view } = await vegaEmbed(element("div"), themed({ ...currentSpec(), title: heading }), { actions: false });
    const content = await convert(view);
    view.finalize();
    return content;
  }
  const png = async (view) => {
    const canvas = await view.toCanvas(3);
    return new Promise((resolve) => canvas.toBlob(resolve));
  };
  return [
    downloadButton(name, "svg", () => rendered((view) => view.toSVG())),
    downloadButton(name, "png", () => rendered(png)),
  ];
}

// Shows the library's chart definitions, and links their marks to the selection.
import { corpus, rowOf } from "page/data.js";
import { downloadButton, element } from "page/dom.js";
import { choosing, go } from "page/state.js";

export const darkScheme = matchMedia("(prefers-color-scheme: dark)");
const dark = new Map(Object.entries(corpus.theme.dark));

function darkened(part) {
  if (Array.isArray(part)) return part.map(darkened);
  if (typeof part !== "object" || part === null) return dark.get(part) ?? part;
  const isData = (key) => ["data", "domain", "params", "condition"].includes(key);
  return Object.fromEntries(Object.entries(part).map(([key, value]) => [key, isData(key) ? value : darkened(value)]));
}

const themed = (spec) => ({ config: corpus.theme.config, ...spec });

export async function draw(container, spec, isDense) {
  const shown = darkScheme.matches ? darkened(themed(spec)) : themed(spec);
  const tooltip = { theme: darkScheme.matches ? "dark" : "light" };
  const { view } = await vegaEmbed(container.appendChild(element("div")), shown, { actions: false, renderer: isDense ? "canvas" : "svg", tooltip });
  view.addEventListener("click", (_, item) => {
    const { id, other } = item?.datum ?? {};
    if (rowOf.has(id)) go(choosing(id, other ?? null));
  });
  return view;
}

export function highlight(view, spec, id) {
  if (spec.params?.some(({ name }) => name === "chosen")) view.signal("chosen", id).runAsync();
}

/** Downloads are drawn afresh, in the light theme. */
export function figureButtons(name, currentSpec) {
  async function rendered(convert) {
    const { view } = await vegaEmbed(element("div"), themed(currentSpec()), { actions: false });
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

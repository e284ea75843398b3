import { corpus, detailsOf } from "page/data.js";
import { element, section } from "page/dom.js";
import { draw, figureButtons } from "page/figures.js";
import { go } from "page/state.js";
import { csvButton } from "page/tables.js";

const LEGEND_WIDTH = 150;

function colored(figure, name) {
  if (!Object.hasOwn(corpus.colorings, name)) return figure;
  const { values, encoding } = corpus.colorings[name];
  const layer = figure.layer.map((each) => each.name !== "texts" ? each : {
    ...each,
    data: { values: each.data.values.map((point, row) => ({ ...point, shade: values[row] })) },
    encoding: { ...encoding, tooltip: [...each.encoding.tooltip, { field: "shade", title: encoding.color.title }] },
  });
  return { ...figure, layer };
}

/** The library placed the labels for its own size, so a much smaller map goes without them. */
function fitted(figure, room) {
  const { color } = figure.layer.find(({ name }) => name === "texts").encoding;
  const isBelow = room < 700 || color?.legend.columns > 1;
  const scale = Math.min((room - 90 - (color && !isBelow ? LEGEND_WIDTH : 0)) / figure.width, 1.2);
  const columns = isBelow ? Math.floor(room / LEGEND_WIDTH) : 1;
  const layer = figure.layer.filter((each) => scale > 0.95 || each.mark.type !== "text").map((each) => {
    if (each.name !== "texts" || !color) return each;
    const legend = { ...color.legend, columns, labelLimit: LEGEND_WIDTH - 40, orient: isBelow ? "bottom" : "right" };
    return { ...each, encoding: { ...each.encoding, color: { ...color, legend } } };
  });
  return { ...figure, layer, width: figure.width * scale, height: figure.height * scale };
}

export async function showMap(main, { space, color }) {
  const [{ how, figure }] = corpus.spaces[space].map;
  const points = figure.layer.find(({ name }) => name === "texts").data.values;
  const names = Object.keys(corpus.colorings);
  const options = ["", ...names].map((name) => element("option", { value: name, selected: name === color }, name || "nothing"));
  const menu = element("select", { id: "color", onchange: (event) => go({ color: event.target.value }) }, options);
  const spec = colored(figure, color);
  const places = { columns: ["document", "x", "y"], rows: points.map(({ id, x, y }) => [id, x, y]) };
  const container = element("div", { class: "scroll" });
  main.append(section(
    "h2", "Map", `${how} Scroll to zoom, and drag to move.`, [...figureButtons("map", () => spec), csvButton("map", places)],
    names.length > 0 && element("label", {}, "Color by ", menu), container,
  ));
  const view = await draw(container, fitted(spec, container.clientWidth), true);

  async function select({ text, other }) {
    const near = text === undefined ? [] : (await detailsOf(text, space)).neighbors.slice(0, 5).map(({ row }) => row);
    const ends = other === undefined || text === undefined ? near : [other];
    const { id, x, y } = points[text] ?? {};
    view.data("links", ends.map((row) => ({ x, y, x2: points[row].x, y2: points[row].y })));
    await view.data("chosen", text === undefined ? [] : [{ id, x, y }]).runAsync();
  }
  return { views: [view], select };
}

// The color and shape of each text, as the library chose them, for the views that the page draws itself.
import { element, formatted } from "page/dom.js";
import { inTheme } from "page/figures.js";

const [PLAIN, NO_VALUE] = ["#0072B2", "#C4C4C4"];

/** An SVG path around the origin. */
export function symbol(shape, area) {
  const context = vega.path();
  vega.pathSymbols(shape).draw(context, area);
  return context.toString();
}

const swatch = ({ color, shape }) => element("svg", { viewBox: "-7 -7 14 14", width: 14, height: 14 }, element("path", { d: symbol(shape, 110), fill: color }));

/** `of(row)` gives a text's color and shape. */
export function looks(coloring) {
  if (!coloring) return { of: () => ({ color: inTheme(PLAIN), shape: "circle" }), legend: null };
  const { values, encoding: { color, shape } } = coloring;
  const key = (entries) => element("ul", { class: "legend", "aria-label": color.title }, entries.map(([name, look]) => element("li", {}, swatch(look), name)));
  if (shape) {
    const byName = new Map(color.scale.domain.map((name, i) => [name, { color: inTheme(color.scale.range[i]), shape: shape.scale.range[i] }]));
    return { of: (row) => byName.get(values[row]), legend: key([...byName]) };
  }
  const [low, high] = vega.extent(values);
  const ramp = vega.scheme(color.scale.scheme.name);
  const look = (value) => ({ color: value === null ? inTheme(NO_VALUE) : ramp(color.scale.scheme.extent[1] * (value - low) / (high - low)), shape: "circle" });
  const steps = vega.scale("linear")().domain([low, high]).ticks(5).map((value) => [formatted(value), look(value)]);
  return { of: (row) => look(values[row]), legend: key(values.includes(null) ? [...steps, ["(no value)", look(null)]] : steps) };
}

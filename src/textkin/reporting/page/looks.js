// The color and shape of each text, as the library chose them, for the views that the page draws itself.
import { element, extent, formatted } from "page/dom.js";
import { inTheme } from "page/figures.js";

const [PLAIN, NO_VALUE] = ["#0072B2", "#C4C4C4"];
const VIRIDIS = ["#440154", "#482374", "#404387", "#345e8d", "#29788e", "#20908c", "#22a784", "#44be70", "#79d151", "#bdde26"];
const polygon = (corners, turn) => Array.from({ length: corners }, (_, i) => 2 * Math.PI * (i / corners + turn)).map((angle) => [Math.sin(angle), -Math.cos(angle)]);
const CORNERS = {
  "circle": polygon(20, 0).map((corner) => corner.map((length) => 0.8 * length)),
  "square": polygon(4, 1 / 8),
  "diamond": polygon(4, 0),
  "cross": [[1, 3], [1, 1], [3, 1], [3, -1], [1, -1], [1, -3], [-1, -3], [-1, -1], [-3, -1], [-3, 1], [-1, 1], [-1, 3]].map(([x, y]) => [0.3 * x, 0.3 * y]),
  ...Object.fromEntries(["up", "right", "down", "left"].map((way, i) => [`triangle-${way}`, polygon(3, i / 4)])),
};

/** An SVG path around the origin. */
export const symbol = (shape, radius) => `M${CORNERS[shape].map(([x, y]) => `${x * radius},${y * radius}`).join("L")}Z`;

export const swatch = ({ color, shape }) => element("svg", { viewBox: "-7 -7 14 14", width: 14, height: 14 }, element("path", { d: symbol(shape, 6), fill: color }));

/** `of(row)` gives a text's color and shape. */
export function looks(coloring) {
  if (!coloring) return { of: () => ({ color: inTheme(PLAIN), shape: "circle" }), legend: null };
  const { values, encoding: { color, shape } } = coloring;
  const key = (entries) => element("ul", { class: "legend", "aria-label": color.title }, entries.map(([name, look]) => element("li", {}, swatch(look), name)));
  if (shape) {
    const byName = new Map(color.scale.domain.map((name, i) => [name, { color: inTheme(color.scale.range[i]), shape: shape.scale.range[i] }]));
    return { of: (row) => byName.get(values[row]), legend: key([...byName]) };
  }
  const [low, high] = extent(values.filter((value) => value !== null));
  const look = (value) => ({ color: value === null ? inTheme(NO_VALUE) : VIRIDIS[Math.round((VIRIDIS.length - 1) * (value - low) / (high - low))], shape: "circle" });
  const steps = [0, 1, 2, 3].map((third) => low + (high - low) * third / 3).map((value) => [formatted(value), look(value)]);
  return { of: (row) => look(values[row]), legend: key(values.includes(null) ? [...steps, ["(no value)", look(null)]] : steps) };
}

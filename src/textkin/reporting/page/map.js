// The map. Dots are drawn on a canvas, and names are laid over it wherever there is room at the present zoom.
import { ask, corpus, nameOf } from "page/data.js";
import { element, extent, shortened } from "page/dom.js";
import { figureButtons } from "page/figures.js";
import { looks, symbol } from "page/looks.js";
import { choosing, go, link } from "page/state.js";
import { csvButton } from "page/tables.js";

const [MARGIN, LINE, MOST_TRIED, NEAR_ENOUGH] = [30, 14, 500, 16]; // pixels, but for the number of names
const zooms = new WeakMap(); // so that a map is found as it was left

function colored(figure, coloring) {
  if (!coloring) return figure;
  const shaded = ({ values }) => ({ values: values.map((point, row) => ({ ...point, shade: coloring.values[row] })) });
  return { ...figure, layer: figure.layer.map((each) => (each.name === "texts" ? { ...each, data: shaded(each.data), encoding: coloring.encoding } : each)) };
}

/** The labels that fit, in their order, with their places. Only an urgent one may cover the `dots`. */
function fitting(labels, dots, width, height) {
  const taken = [];
  // An urgent one may also stand a line above or below its place.
  const tries = labels.flatMap((label) => (label.isUrgent ? [0, -LINE, LINE] : [0]).map((shift) => ({ ...label, y: label.y + shift, first: label })));
  for (const label of tries) {
    if (taken.at(-1)?.first === label.first) continue;
    const lefts = label.isRegion ? [Math.min(Math.max(label.x - label.width / 2, 0), width - label.width)] : [label.x + 9, label.x - 9 - label.width];
    const isFree = (left) => left >= 0 && left + label.width <= width
      && taken.every((other) => Math.abs(other.y - label.y) > LINE + 2 || left > other.left + other.width + 6 || other.left > left + label.width + 6);
    const level = dots.filter(({ y }) => Math.abs(y - label.y) < LINE * 0.6);
    const hidesNothing = (left) => level.every(({ x }) => x < left - 3 || x > left + label.width + 3);
    const left = lefts.find((each) => isFree(each) && hidesNothing(each)) ?? (label.isUrgent ? lefts.find(isFree) : undefined);
    if (left !== undefined && label.y > LINE / 2 && label.y < height - LINE / 2) taken.push({ ...label, left });
  }
  return taken;
}

/** One finger or the mouse drags, and two fingers or the wheel zoom. A press that hardly moves is a click. */
function steer(frame, { pan, zoom, click }) {
  const pointers = new Map();
  const place = (event) => [event.clientX - frame.getBoundingClientRect().left, event.clientY - frame.getBoundingClientRect().top];
  let travelled = 0;
  frame.addEventListener("pointerdown", (event) => {
    const isOnName = event.target.closest("a") !== null; // which takes its own clicks, though a finger may start there
    if (isOnName && event.pointerType === "mouse") return;
    if (!isOnName) frame.setPointerCapture(event.pointerId);
    travelled = pointers.size || isOnName ? Infinity : 0;
    pointers.set(event.pointerId, place(event));
  });
  frame.addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId)) return;
    const [[x, y], [oldX, oldY]] = [place(event), pointers.get(event.pointerId)];
    const pivot = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (pivot) zoom(Math.hypot(x - pivot[0], y - pivot[1]) / (Math.hypot(oldX - pivot[0], oldY - pivot[1]) || 1), ...pivot);
    else pan(x - oldX, y - oldY);
    travelled += Math.hypot(x - oldX, y - oldY);
    pointers.set(event.pointerId, [x, y]);
  });
  frame.addEventListener("pointerup", (event) => pointers.delete(event.pointerId) && travelled < 6 && click(...place(event)));
  frame.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  frame.addEventListener("wheel", (event) => {
    event.preventDefault();
    zoom(Math.exp(-Math.sign(event.deltaY) * Math.min(Math.abs(event.deltaY) / 300, 0.4)), ...place(event));
  }, { passive: false });
}

export function mapBlock({ map }, { space, color }, name, described) {
  const points = map.places.rows.map(([id, x, y]) => ({ id, x, y }));
  const placeOf = new Map(points.map(({ id }, place) => [id, place]));
  const coloring = Object.hasOwn(map.colorings, color) ? map.colorings[color] : null;
  const { of: lookOf, legend } = looks(coloring);
  const [canvas, names] = [element("canvas"), element("div", { class: "names" })];
  const frame = element("div", { class: "map" }, canvas, names);
  const context = canvas.getContext("2d");
  const [[left, right], [bottom, top]] = ["x", "y"].map((axis) => extent(points.map((point) => point[axis])));
  const whole = { x: (left + right) / 2, y: (bottom + top) / 2, times: 1 };
  if (!zooms.has(map)) zooms.set(map, { ...whole });
  const view = zooms.get(map);
  let chosen = []; // the chosen text, and then those that it has lines to
  let [width, height, isDue] = [0, 0, false];
  const scale = () => view.times * Math.min((width - 2 * MARGIN) / (right - left || 1e-9), (height - 2 * MARGIN) / (top - bottom || 1e-9));
  const pixel = ({ x, y }) => ({ x: width / 2 + (x - view.x) * scale(), y: height / 2 - (y - view.y) * scale() });
  const isInSight = ({ x, y }) => x >= 0 && x <= width && y >= 0 && y <= height;

  function label(text, isRegion, at, id) {
    context.font = `${isRegion ? "bold 12px" : "11px"} system-ui, sans-serif`;
    return { ...at, text, isRegion, id, width: context.measureText(text).width };
  }

  function paintNames(inSight, pixels) {
    const named = (place) => label(shortened(nameOf(points[place].id), width < 500 ? 22 : 34), false, pixel(points[place]), points[place].id);
    const above = ({ x, y }) => ({ x, y: y - LINE }); // or it would hide the dot that it stands at
    const regions = map.regions.map(([text, x, y]) => label(text, true, above(pixel({ x, y })))).filter(isInSight);
    // Among many dots, a few names are enough. A fixed shuffle spreads them, and keeps them from flickering.
    const most = inSight.length > 300 ? 100 * (view.times - 1) : MOST_TRIED;
    const some = inSight.toSorted((a, b) => (a * 7919 % 1009) - (b * 7919 % 1009)).slice(0, Math.min(most, MOST_TRIED));
    const own = chosen.filter((place) => isInSight(pixel(points[place])));
    const urgent = [...own.map(named), ...regions].map((each) => ({ ...each, isUrgent: true }));
    const labels = fitting([...urgent, ...some.filter((place) => !own.includes(place)).map(named)], inSight.map((place) => pixels[place]), width, height);
    names.replaceChildren(...labels.map(({ text, isRegion, id, left: x, y }) => {
      const style = `left: ${x}px; top: ${y - LINE / 2}px`;
      return isRegion ? element("b", { style, dir: "auto" }, text) : link(choosing(id), { style, dir: "auto", title: nameOf(id), tabindex: -1 }, text);
    }));
  }

  function paint() {
    [width, height, isDue] = [frame.clientWidth, frame.clientHeight, false];
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    const pixels = points.map(pixel);
    const inSight = [...pixels.keys()].filter((place) => isInSight(pixels[place]));
    const radius = Math.min(Math.max(130 / Math.sqrt(inSight.length), 3.2), 7);
    const shapes = new Map();
    const moveTo = ({ x, y }) => context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, x * devicePixelRatio, y * devicePixelRatio);
    context.globalAlpha = inSight.length > 500 ? 0.7 : 0.9;
    for (const place of inSight) {
      const { color: fill, shape } = lookOf(place);
      if (!shapes.has(shape)) shapes.set(shape, new Path2D(symbol(shape, radius)));
      moveTo(pixels[place]);
      context.fillStyle = fill;
      context.fill(shapes.get(shape));
    }
    if (chosen.length) {
      const [from, ...ends] = chosen.map((place) => pixels[place]);
      moveTo(from);
      Object.assign(context, { strokeStyle: getComputedStyle(frame).color, lineWidth: 1.5 });
      context.stroke(new Path2D(symbol("circle", 13) + ends.map(({ x, y }) => `M0,0L${x - from.x},${y - from.y}`).join("")));
    }
    paintNames(inSight, pixels);
  }

  function change(changes) {
    Object.assign(view, changes);
    if (!isDue) requestAnimationFrame(paint);
    isDue = true;
  }
  const pan = (dx, dy) => change({ x: view.x - dx / scale(), y: view.y + dy / scale() });
  function zoom(factor, x = width / 2, y = height / 2) {
    pan(width / 2 - x, height / 2 - y);
    change({ times: Math.min(Math.max(view.times * factor, 1), 500) });
    pan(x - width / 2, y - height / 2);
  }
  function nearest(x, y) {
    const gaps = points.map(pixel).map((at) => Math.hypot(at.x - x, at.y - y));
    const place = gaps.reduce((best, gap, i) => (gap < gaps[best] ? i : best), 0);
    return gaps[place] < NEAR_ENOUGH ? points[place].id : null;
  }
  steer(frame, { pan, zoom, click: (x, y) => nearest(x, y) !== null && go(choosing(nearest(x, y))) });
  frame.addEventListener("mousemove", ({ offsetX, offsetY }) => frame.setAttribute("title", nameOf(nearest(offsetX, offsetY)) ?? ""));
  const resized = new ResizeObserver(() => (frame.clientWidth !== width || frame.clientHeight !== height) && change({}));
  resized.observe(frame);

  const options = ["", ...Object.keys(map.colorings)].map((column) => element("option", { value: column, selected: column === color }, column || "nothing"));
  const tools = element("div", { class: "tools" },
    options.length > 1 && element("label", {}, "Color by ", element("select", { id: "color", onchange: (event) => go({ color: event.target.value }) }, options)),
    element("button", { onclick: () => zoom(2), "aria-label": "Zoom in" }, "+"),
    element("button", { onclick: () => zoom(0.5), "aria-label": "Zoom out" }, "−"),
    element("button", { onclick: () => change(whole) }, "Reset"));

  async function select({ text, other }) {
    const near = async () => (await ask("text", space, text)).neighbors.slice(0, 5).map(([row]) => row);
    const rows = text === undefined || !placeOf.has(corpus.ids[text]) ? [] : [text, ...other === undefined ? await near() : [other]];
    chosen = rows.map((row) => placeOf.get(corpus.ids[row])).filter((place) => place !== undefined);
    paint();
  }
  const buttons = [...figureButtons(name, described, () => colored(map.figure, coloring)), csvButton(name, map.places)];
  return { buttons, content: [tools, frame, legend], select, close: () => resized.disconnect() };
}

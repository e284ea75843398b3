// A tree whose branches open and fold. The first nodes are the texts, and each later one joins two earlier ones.
import { corpus, nameOf } from "page/data.js";
import { downloadButton, element, formatted, shortened } from "page/dom.js";
import { figureButtons } from "page/figures.js";
import { looks, swatch } from "page/looks.js";
import { textLink } from "page/state.js";

const [ROW, OPEN_UP_TO, OPEN_AT_FIRST, OPENED_WHOLE] = [20, 200, 40, 30]; // pixels, and then texts or branches
const opened = new WeakMap();

export function treeBlock({ tree }, _state, name, described) {
  const leaves = tree.ids.length;
  const root = 2 * leaves - 2;
  const childrenOf = (node) => tree.children[node - leaves] ?? [];
  const [sizes, parents, firsts] = [tree.ids.map(() => 1), [], [...tree.ids.keys()]];
  tree.children.forEach(([left, right], join) => {
    sizes.push(sizes[left] + sizes[right]);
    firsts.push(firsts[left]);
    parents[left] = parents[right] = leaves + join;
  });
  if (!opened.has(tree)) opened.set(tree, new Set([...sizes.keys()].slice(leaves <= OPEN_UP_TO ? leaves : -OPEN_AT_FIRST)));
  const open = opened.get(tree);
  const { of: lookOf, legend } = looks(tree.coloring);
  const frame = element("div", { class: "tree" });
  let chosen = -1;

  function toggle(node) {
    if (!open.delete(node)) {
      // A large branch opens at its highest joins, and a small one shows all its texts.
      const closed = [node];
      for (let joins = sizes[node] <= OPENED_WHOLE ? OPENED_WHOLE : 7; joins > 0 && Math.max(...closed) >= leaves; joins--) {
        const highest = closed.sort((a, b) => a - b).pop();
        open.add(highest);
        closed.push(...childrenOf(highest));
      }
    }
    paint();
    frame.querySelector(`[data-node="${node}"]`)?.focus({ preventScroll: true });
  }

  function tip(node) {
    if (node < leaves) return element("li", { class: node === chosen && "chosen" }, swatch(lookOf(node)), textLink(tree.ids[node]));
    const words = tree.labels[node] || `such as ${shortened(nameOf(tree.ids[firsts[node]]), 40)}`;
    return element("li", {}, element("button", { "data-node": node, "aria-expanded": "false", onclick: () => toggle(node) }, `▸ ${formatted(sizes[node])} texts: ${words}`));
  }

  function paint() {
    const [order, pending] = [[], [root]];
    while (pending.length) {
      order.push(pending.pop());
      if (open.has(order.at(-1))) pending.push(...childrenOf(order.at(-1)).toReversed());
    }
    const tips = order.filter((node) => !open.has(node));
    const width = Math.min(frame.clientWidth * 0.42, 460);
    const y = new Map(tips.map((node, row) => [node, (row + 0.5) * ROW]));
    const x = (node) => (open.has(node) ? 6 + (width - 8) * (1 - tree.heights[node - leaves] / (tree.heights.at(-1) || 1)) : width);
    const joins = order.filter((node) => open.has(node)).reverse();
    const lines = joins.map((node) => {
      const [a, b] = childrenOf(node);
      y.set(node, (y.get(a) + y.get(b)) / 2);
      return `M${x(a)},${y.get(a)}H${x(node)}V${y.get(b)}H${x(b)}`;
    });
    const knobs = joins.map((node) => element("circle", {
      cx: x(node), cy: y.get(node), r: 4, tabindex: sizes[node] > OPENED_WHOLE && 0, role: "button", "aria-expanded": "true", "data-node": node,
      onclick: () => toggle(node), onkeydown: ({ key }) => key === "Enter" && toggle(node),
    }, element("title", {}, `Fold these ${sizes[node]} texts, which join at ${tree.heights[node - leaves]}`)));
    frame.replaceChildren(element("svg", { width, height: tips.length * ROW }, element("path", { d: lines.join("") }), knobs), element("ul", {}, tips.map(tip)));
  }

  function select({ text }) {
    const before = chosen;
    chosen = tree.ids.indexOf(corpus.ids[text]);
    for (let node = parents[chosen]; node !== undefined; node = parents[node]) open.add(node);
    paint();
    if (chosen !== before && frame.closest("main").scrollHeight > frame.closest("main").clientHeight) frame.querySelector(".chosen")?.scrollIntoView({ block: "nearest" });
  }
  const buttons = [...figureButtons(name, described, () => tree.figure), downloadButton(name, "nwk", () => tree.newick)];
  return { buttons, content: [element("p", { class: "how" }, "Click a folded branch to open it, and a join to fold it."), frame, legend], select };
}

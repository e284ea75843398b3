import { corpus } from "page/data.js";
import { byId } from "page/dom.js";
import { darkScheme } from "page/figures.js";
import { panelContent } from "page/panel.js";
import { startSearch } from "page/search.js";
import { link, state } from "page/state.js";
import { VIEWS } from "page/views.js";

const [main, panel] = [byId("view"), byId("panel")];
let before = null;
let current = { views: [] };
let drawnFor = null;

function markCurrent(container, name) {
  for (const each of container.children) {
    if (each.dataset.name === name) each.setAttribute("aria-current", "true");
    else each.removeAttribute("aria-current");
  }
}

/** Keep the keyboard's place, and bring what was asked for into sight. */
function follow(now) {
  if (now.text !== before.text || now.other !== before.other) {
    panel.scrollTop = 0;
    panel.focus({ preventScroll: true });
    if (panel.offsetLeft === 0) panel.scrollIntoView(); // on a phone it lies below the view
  } else if (now.word !== before.word) {
    panel.querySelector(".words [aria-current]")?.focus({ preventScroll: true });
    byId("passages")?.scrollIntoView({ block: "nearest" });
  }
}

async function render() {
  const now = state();
  const view = VIEWS.has(now.view) ? now.view : "overview";
  markCurrent(byId("views"), view);
  markCurrent(byId("spaces"), corpus.spaces[now.space].name);
  panel.replaceChildren(...await panelContent(now));
  if (before) follow(now);
  const needs = JSON.stringify([view, now.space, now.color, darkScheme.matches, view === "map" && main.clientWidth]);
  if (needs !== drawnFor) {
    for (const each of current.views) each.finalize();
    main.replaceChildren();
    current = await VIEWS.get(view)(main, now);
    if (before && now.color !== before.color) byId("color")?.focus();
    drawnFor = needs;
  }
  await current.select(now);
  before = now;
  document.body.dataset.shown = location.hash;
}

let rendering = Promise.resolve();
function update() {
  rendering = rendering.then(render).catch(console.error);
}

byId("title").textContent = corpus.title;
byId("views").append(...[...VIEWS.keys()].map((view) => link({ view }, { "data-name": view }, view[0].toUpperCase() + view.slice(1))));
byId("spaces").append(...corpus.spaces.map(({ name }) => link({ space: name, word: null }, { "data-name": name }, name)));
startSearch();
addEventListener("hashchange", update);
darkScheme.addEventListener("change", update);
let width = innerWidth;
addEventListener("resize", () => {
  if (Math.abs(innerWidth - width) < 40) return;
  width = innerWidth;
  update();
});
update();

import { corpus, open } from "page/data.js";
import { byId, say } from "page/dom.js";
import { darkScheme } from "page/figures.js";
import { panelContent } from "page/panel.js";
import { readerView } from "page/reader.js";
import { startSearch } from "page/search.js";
import { isLive } from "page/source.js";
import { link, settings, state } from "page/state.js";
import { libraryView } from "page/views.js";

const live = isLive && Object.assign({}, ...await Promise.all(["controls", "questions", "welcome"].map((name) => import(`page/${name}.js`))));
const [main, panel] = [byId("view"), byId("panel")];
const shown = { corpus: null, state: {}, hash: "", needs: null, view: null };
let turn = 0; // an answer that comes after a later click is dropped

function showFrame(now) {
  if (shown.corpus !== corpus) {
    byId("title").textContent = corpus.title;
    document.title = `${corpus.title} · textkin`;
    const views = corpus.hasTexts ? corpus.views.toSpliced(1, 0, "read") : corpus.views;
    byId("views").replaceChildren(...views.map((view) => link({ view, at: null }, { "data-name": view }, view[0].toUpperCase() + view.slice(1))));
    byId("spaces").replaceChildren(...corpus.spaces.map((name) => link({ space: name, word: null }, { "data-name": name }, name)));
    if (live) live.showControls(showWelcome);
    Object.assign(shown, { corpus, needs: null });
  }
  for (const [id, name] of [["views", now.view], ["spaces", now.space]]) {
    for (const each of byId(id).children) each.ariaCurrent = each.dataset.name === name ? "true" : null;
  }
}

async function showPanel(now, before, isStale) {
  const content = await panelContent(now);
  if (isStale()) return;
  panel.replaceChildren(...content);
  panel.hidden = !content.length;
  // Keep the keyboard's place, and bring what was asked for into sight.
  if (now.text !== before.text || now.other !== before.other) {
    panel.scrollTop = 0;
    panel.focus({ preventScroll: true });
    if (panel.offsetLeft === 0 && now.view !== "read") panel.scrollIntoView(); // on a phone it lies below the view
  }
  if (now.word !== before.word) {
    panel.querySelector(".words [aria-current]")?.focus({ preventScroll: true });
    byId("passages")?.scrollIntoView({ block: "nearest" });
  }
}

async function showView(now, before, isStale) {
  const needs = JSON.stringify([now.view, now.space, now.color, darkScheme.matches, now.view === "read" && [now.text, now.other, now.word, now.find]]);
  if (needs !== shown.needs) {
    const show = await ({ read: readerView, ask: live.questionsView }[now.view] ?? libraryView)(now);
    if (isStale()) return;
    shown.view?.close?.();
    Object.assign(shown, { view: show(main), needs });
    if (now.view !== before.view) {
      main.scrollTop = 0;
      scrollTo(0, 0);
    }
    if (before.view && now.color !== before.color) byId("color")?.focus();
  }
}

function showWelcome() {
  shown.view?.close?.();
  Object.assign(shown, { view: null, needs: null });
  panel.hidden = true;
  main.replaceChildren(live.welcome(() => {
    history.pushState(null, "", "#");
    return update(true);
  }, corpus && (() => update())));
}

async function render(isNew, isStale) {
  await open(live ? settings() : {}, isNew);
  if (isStale()) return;
  document.body.classList.toggle("empty", !corpus);
  if (!corpus) return showWelcome();
  const [now, before] = [state(), shown.state];
  showFrame(now);
  await Promise.all([showPanel(now, before, isStale), showView(now, before, isStale)]);
  if (isStale()) return;
  shown.state = now;
  await shown.view.select(now);
}

/** After a mistake, the page goes back to what it last showed. */
async function update(isNew = false, mistake = null) {
  const own = ++turn;
  const isStale = () => own !== turn;
  say(mistake);
  try {
    await render(isNew, isStale);
    if (!isStale()) shown.hash = location.hash;
  } catch (error) {
    if (isStale()) return;
    say(error);
    if (location.hash !== shown.hash) {
      history.replaceState(null, "", shown.hash || "#");
      return update(false, error);
    }
  }
  if (!isStale()) document.body.dataset.shown = location.hash;
}

startSearch();
addEventListener("hashchange", () => update());
darkScheme.addEventListener("change", () => update());
update();

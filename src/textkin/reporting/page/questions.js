// The live page's questions about a new text: what is near it, and who wrote it.
import { askAfresh, corpus, factsOf } from "page/data.js";
import { element, say, section } from "page/dom.js";
import { state } from "page/state.js";
import { showBlocks } from "page/views.js";

// It outlives the view, so that a change of settings keeps what was pasted.
const pasted = element("textarea", { rows: 7, dir: "auto", "aria-label": "Your text", placeholder: "Paste a text, or type some words" });

export async function questionsView() {
  return (main) => {
    const answer = element("div", { id: "answer" });
    const { columns } = corpus.metadata;
    const usual = columns.find((name) => /^(author|auteur|creator)$/i.test(name)) ?? corpus.by;
    const label = element("select", { "aria-label": "The column of authors" }, columns.map((name) => element("option", { value: name, selected: name === usual }, name)));
    let shown;
    let about = null; // the chosen text, if the answer is about that
    async function show(question, ...given) {
      say(null);
      if (given.includes(pasted.value) && !pasted.value.trim()) return say(new Error("Paste or type a text first."));
      about = question === "author" && given[1] === null ? state().text : null;
      const view = await askAfresh(question, ...given).catch(say);
      if (!view) return;
      shown?.close();
      shown = showBlocks(answer, view, state());
      await shown.select(state());
    }
    const ofChosen = element("button", { onclick: () => show("author", label.value, null, state().text) });
    // Other disputed texts must not stand as a candidate's.
    const labelOf = (row) => factsOf(row)[columns.indexOf(label.value)];
    const ofItsLabel = element("button", { onclick: () => show("author", label.value, null, null, labelOf(state().text)) });
    label.addEventListener("change", () => select(state()));
    const authors = columns.length > 0 && [element("button", { onclick: () => show("author", label.value, pasted.value, null) }, "Who wrote it?"), ofChosen, ofItsLabel, element("label", {}, "Authors are in ", label)];
    const how = columns.length ? "Who wrote a text is weighed by its style. Of the settings above, only the filter bears on that." : "To ask who wrote a text, open the corpus with a table that names the authors.";
    main.replaceChildren(section("h2", "Ask about a text", how, null, pasted,
      element("p", { class: "tools" }, element("button", { onclick: () => show("query", state().space, pasted.value) }, "Find its neighbors"), authors)), answer);
    function select(now) {
      if (about !== null && about !== now.text) answer.replaceChildren();
      ofChosen.hidden = now.text === undefined;
      ofChosen.textContent = `Who wrote “${corpus.names[now.text]}”?`;
      ofItsLabel.hidden = ofChosen.hidden || !labelOf(now.text);
      ofItsLabel.textContent = `Who wrote all that are marked “${labelOf(now.text)}”?`;
      return shown?.select(now);
    }
    return { select, close: () => shown?.close() };
  };
}

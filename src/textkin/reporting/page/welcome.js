// The live page's way in: files, a folder or a zip, and a table of metadata; or the example.
import { element, say, section } from "page/dom.js";
import { cancellable, post, showProgress } from "page/source.js";

const AT_ONCE = 6; // uploads
const isHidden = (path) => path.split("/").some((part) => part.startsWith("."));

/** Each file of what was dropped, with its path inside that. */
async function filesIn(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((resolve, reject) => entry.file(resolve, reject))]];
  const [reader, found] = [entry.createReader(), []];
  for (;;) {
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!entries.length) return found.flat();
    found.push((await Promise.all(entries.map(filesIn))).flat());
  }
}

function upload(files, options) {
  return cancellable(async (job, signal) => {
    const batch = files && job.replaceAll("-", "");
    const waiting = [...files ?? []];
    await Promise.all(Array.from({ length: AT_ONCE }, async () => {
      while (waiting.length) {
        const [name, file] = waiting.pop();
        showProgress("Taking the files", files.length - waiting.length, files.length);
        await post("/upload", file, { batch, name, signal }).catch((error) => {
          waiting.length = 0;
          throw error;
        });
      }
    }));
    showProgress("Reading");
    await post("/open", { job, batch, ...options }, { signal });
  });
}

/** A place to drop files or to pick them. `files` holds them, under the name of their kind. */
function zone(kind, invitation, pickers) {
  const status = element("p", { class: "how", role: "status" });
  const own = { files: [] };
  function take(files) {
    const added = files.filter(([path]) => !isHidden(path)).map(([path, file]) => [`${kind}/${path}`, file]);
    hold(kind === "metadata" ? added.slice(0, 1) : [...new Map([...own.files, ...added])]);
  }
  function hold(files) {
    say(null);
    own.files = files;
    const held = files.length === 1 ? files[0][1].name : `${files.length} files`;
    status.replaceChildren(...files.length ? [held, " ", element("button", { class: "more", onclick: () => hold([]) }, "Clear")] : []);
  }
  const picked = ({ target }) => take([...target.files].map((file) => [file.webkitRelativePath || file.name, file]));
  async function ondrop(event) {
    event.preventDefault();
    const items = [...event.dataTransfer.items].map((item) => [item.webkitGetAsEntry(), item.getAsFile()]).filter(([, file]) => file);
    take((await Promise.all(items.map(([entry, file]) => (entry ? filesIn(entry) : [[file.name, file]])))).flat());
  }
  const inputs = pickers.map(([label, attributes]) => element("label", {}, label, element("input", { type: "file", onchange: picked, ...attributes })));
  own.shown = element("div", { class: "drop", id: `drop-${kind}`, ondrop, ondragover: (event) => event.preventDefault() }, element("p", {}, invitation), element("p", { class: "tools" }, inputs), status);
  return own;
}

export function welcome(opened, back) {
  const texts = zone("texts", "Drop your texts here: files, a folder, a zip, or a table with a text in each row.", [["Choose files", { multiple: "" }], ["Choose a folder", { webkitdirectory: "" }]]);
  const metadata = zone("metadata", "If you have one, drop a table of authors, dates or genres here, with a column of file names (--metadata).", [["Choose a table", {}]]);
  const [textColumn, idColumn, skipBad] = [{}, {}, { type: "checkbox" }].map((attributes) => element("input", attributes));
  const options = element("details", { id: "options" }, element("summary", {}, "If a message asks for more"),
    element("p", {}, element("label", {}, "The column of texts (--text-column) ", textColumn)),
    element("p", {}, element("label", {}, "The column of names (--id-column) ", idColumn)),
    element("p", {}, element("label", {}, skipBad, " Go on past files that cannot be read (--skip-bad)")));
  function start(files) {
    upload(files, { text_column: textColumn.value, id_column: idColumn.value, skip_bad: skipBad.checked }).then(opened, (error) => {
      options.open ||= /--(text-column|id-column|skip-bad)/.test(error.message);
      say(error);
    });
  }
  return section("h2", "Which of your texts are alike?", "Nothing leaves this computer. The copies that textkin makes are removed when you stop it.", null,
    texts.shown, metadata.shown, options,
    element("p", { class: "tools" },
      element("button", { id: "start", onclick: () => start([...texts.files, ...metadata.files]) }, "Explore them"),
      element("button", { onclick: () => start(null) }, "Open the example"),
      back && element("button", { onclick: back }, "Back")));
}

// The live page's source: it asks the library, shows the progress of long work, and can cancel it.
import { byId } from "page/dom.js";

const PATIENCE = 400; // milliseconds
const pending = new Map();
const IN_PASSING = ["stability", "holders"];

export async function post(path, body, { signal, ...query } = {}) {
  const address = `${path}${location.search}&${new URLSearchParams(query)}`;
  const response = await fetch(address, { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body), signal }).catch(() => {
    throw signal?.aborted ? signal.reason : new Error("textkin does not answer. If you stopped it, start it again.");
  });
  if (response.ok) return response.json();
  throw new Error(response.status < 500 && response.status !== 403 ? (await response.json()).error : "textkin could not do this. Its terminal may say why.");
}

export function showProgress(label, done, total) {
  byId("busy").hidden = false;
  byId("doing").textContent = `${label}…`;
  if (total) byId("progress").value = done / total;
  else byId("progress").removeAttribute("value");
}

/** Run `work(job, signal)` so that the Cancel button can stop it. */
export async function cancellable(work) {
  const [job, controller] = [crypto.randomUUID(), new AbortController()];
  pending.set(job, controller);
  const watch = setInterval(async () => {
    const progress = await post("/progress", { jobs: [...pending.keys()] }).catch(() => null);
    if (pending.has(job) && (progress || byId("busy").hidden)) showProgress(...progress ?? ["Working"]);
  }, PATIENCE);
  try {
    return await work(job, controller.signal);
  } finally {
    clearInterval(watch);
    pending.delete(job);
    byId("busy").hidden ||= pending.size === 0;
  }
}

byId("cancel").addEventListener("click", () => {
  post("/cancel", { jobs: [...pending.keys()] }).catch(() => null);
  for (const controller of pending.values()) controller.abort(new Error("Cancelled."));
});

const passing = new Map();
let serial; // of the corpus that this tab shows

export const isLive = true;
export function ask(question, settings, ...given) {
  async function send(job, signal) {
    const answer = await post("/ask", { job, serial, question, settings, arguments: given }, { signal });
    if (question === "corpus") serial = answer?.serial;
    return answer;
  }
  if (!IN_PASSING.includes(question)) return cancellable(send);
  // Only the newest of these is wanted.
  if (passing.has(question)) post("/cancel", { jobs: [passing.get(question)] }).catch(() => null);
  passing.set(question, crypto.randomUUID());
  return send(passing.get(question)).catch(() => null);
}

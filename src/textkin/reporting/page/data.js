// The open corpus, from either source.
import { ask as askSource } from "page/source.js";

export let corpus = null;
export let rowOf = new Map();
let settings = {};
let answers = new Map();

/** If this fails, what was open stays so. */
export async function open(wanted, isNew = false) {
  if (corpus && !isNew && JSON.stringify(wanted) === JSON.stringify(settings)) return;
  corpus = await askSource("corpus", wanted);
  [settings, answers] = [wanted, new Map()];
  rowOf = new Map(corpus?.ids.map((id, row) => [id, row]));
}

export const askAfresh = (question, ...given) => askSource(question, settings, ...given);

const REMEMBERED = 200;

export function ask(question, ...given) {
  const [key, known] = [JSON.stringify([question, given]), answers];
  if (known.size > REMEMBERED) known.delete(known.keys().next().value);
  if (!known.has(key)) known.set(key, askAfresh(question, ...given));
  known.get(key).catch(() => known.delete(key));
  return known.get(key);
}

export const factsOf = (row) => corpus.metadata.values.map((column) => column[row]);
export const nameOf = (id) => corpus.names[rowOf.get(id)] ?? id;

// The offline page's source: it answers from what the library packed into the file.
import { folded } from "page/dom.js";

const shards = document.querySelectorAll(".shard");
const unpacked = new Map();

function unpack(number) {
  if (!unpacked.has(number)) {
    const bytes = Uint8Array.from(atob(shards[number].textContent), (letter) => letter.charCodeAt(0));
    unpacked.set(number, new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json());
  }
  return unpacked.get(number);
}

const corpus = await unpack(0);
const numberOf = (space) => corpus.spaces.indexOf(space);
const held = async (row) => (await unpack(1 + corpus.viewShards.length + Math.floor(row / corpus.shardSize)))[row % corpus.shardSize];
const wordsOf = (text, space) => text.counted[text.spaces[numberOf(space)].counted];
const countsOf = (text, space) => wordsOf(text, space).words.map((word, i) => [word, wordsOf(text, space).counts[i]]);
let searched;

const answers = {
  corpus: () => corpus,
  about: (space) => corpus.about[numberOf(space)],
  view: (space, name) => unpack(1 + corpus.viewShards.indexOf(`${space}/${name}`)),
  stability: () => null,
  async text(space, row) {
    const text = await held(row);
    return { ...text.spaces[numberOf(space)], counts: countsOf(text, space), sharers: text.sharers };
  },
  async pair(space, ...rows) {
    const numbers = (await held(Math.min(...rows))).spaces[numberOf(space)].pairs[Math.max(...rows)];
    return { numbers, counts: (await Promise.all(rows.map(held))).map((text) => countsOf(text, space)) };
  },
  async reading(space, row, word) {
    const text = await held(row);
    const { words, counts, marks: [gaps, lengths, terms] } = wordsOf(text, space);
    const wanted = words.indexOf(word);
    let start = 0;
    const places = gaps.map((gap, i) => [start += gap, start + lengths[i]]);
    return { text: text.text, isWhole: text.isWhole, marks: places.filter((_, i) => terms[i] === wanted), count: counts[wanted] ?? 0 };
  },
  shared: async (...rows) => (await held(Math.min(...rows))).shared[Math.max(...rows)] ?? [],
  async holders(sources) {
    searched ??= Promise.all(corpus.ids.map(async (_, row) => folded((await held(row)).text)));
    const patterns = sources.map((source) => new RegExp(source, "u"));
    const hasAll = (text) => patterns.length > 0 && patterns.every((pattern) => pattern.test(text));
    return (await searched).flatMap((text, row) => (hasAll(text) ? [row] : []));
  },
};

export const isLive = false;
export const ask = async (question, _settings, ...given) => answers[question](...given);

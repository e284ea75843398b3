const shards = document.querySelectorAll(".shard");
const unpacked = new Map();

async function unpack(number) {
  const packed = atob(shards[number].textContent);
  const bytes = new Uint8Array(packed.length);
  for (let i = 0; i < packed.length; i++) bytes[i] = packed.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

export const corpus = await unpack(0);
export const rowOf = new Map(corpus.ids.map((id, row) => [id, row]));

const titleColumn = corpus.metadata.columns.findIndex((name) => name.toLowerCase() === "title");
export const titleOf = (row) => (titleColumn < 0 ? null : corpus.metadata.rows[row][titleColumn]);

/** One text in one space: its terms, neighbors, counts and the places of its words. */
export async function detailsOf(row, space) {
  const number = 1 + Math.floor(row / corpus.shardSize);
  if (!unpacked.has(number)) unpacked.set(number, unpack(number));
  const text = (await unpacked.get(number))[row % corpus.shardSize];
  const { terms, neighbors, words } = text.spaces[space];
  return {
    row,
    terms,
    excerpt: text.excerpt,
    words: new Map(words.map(([term, count, ...places]) => [term, { count, places }])),
    neighbors: neighbors.map(([other, distance, percentile, stability, joins, parts]) => (
      { row: other, distance, percentile, stability, joins, parts }
    )),
  };
}

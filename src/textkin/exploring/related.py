"""`related`: for each post, the others that a reader might want next."""

from collections import Counter
from dataclasses import replace
from itertools import chain, pairwise
from typing import Any, NamedTuple, Unpack, cast

import numpy as np
import pandas as pd
from scipy import sparse

from textkin.core import arrays, parsers
from textkin.core.arrays import Array, Matrix
from textkin.core.door import door
from textkin.core.keywords import (
    Keywords,
    Unparsed,
)
from textkin.core.languages import LANGUAGES
from textkin.core.notices import notice, silenced
from textkin.core.recipe import Recipe, parse_as
from textkin.core.results import labelled
from textkin.core.settings import CHUNKING, OF_MEANING, Measuring, Reading, Stage
from textkin.core.weights import WEIGHTS
from textkin.core.wording import listing, option
from textkin.counting.count import Texts, corpus_of, count_corpus, counted
from textkin.counting.counts import Counts
from textkin.counting.embed import with_vectors
from textkin.counting.tags import count_tags
from textkin.counting.wordlists import likely_function_words
from textkin.measuring.measure import bind
from textkin.measuring.search import nearest
from textkin.reading.batches import map_texts
from textkin.reading.corpus import Corpus
from textkin.reading.documents import Document, remarks_on
from textkin.reading.grid import cell_text, find_name
from textkin.reading.read import Readable
from textkin.reading.remarks import announce
from textkin.reading.tags import tag_sets
from textkin.sites.gather import Site, published, read_posts
from textkin.sites.languages import languages_of
from textkin.sites.links import checked, harmless, link_by
from textkin.weighting.meaning import pinned
from textkin.weighting.weigh import fit

SHOWN_WORDS = 5
COLUMNS = ["document", "rank", "neighbor", "score", "title", "link", "words", "tags"]
_NOT_FOR_POSTS = dict.fromkeys(
    ["features", *CHUNKING, "preset", "lsa", "lsa_unscaled", *OF_MEANING],
    "related compares whole posts by their words or their meaning, and their tags",
)
LEAST_SCORE, LEAST_SCORE_BY_MEANING = 0.06, 0.15
# A post's row, the rank, the other's row, the score, and the words and tags that they share.
type _Match = tuple[int, int, int, float, list[str], list[str]]


class _Vectors(NamedTuple):
    matrix: Matrix
    names: list[str]

    def shared(self, ones: Array, others: Array, most: int) -> list[list[str]]:
        """For each pair of rows, the columns that add most to their cosine."""
        products = sparse.csr_array(self.matrix[ones].multiply(self.matrix[others]))
        products.eliminate_zeros()
        products.sort_indices()
        sizes = np.diff(products.indptr)
        pair = np.repeat(np.arange(len(ones)), sizes)
        # One key orders by pair and then by product, which is at most 1.
        best_first = np.argsort(2.0 * pair - products.data, kind="stable")
        is_shown = np.arange(len(pair)) - products.indptr[pair] < most
        names = [self.names[column] for column in products.indices[best_first[is_shown]].tolist()]
        return [names[start:end] for start, end in pairwise([0, *np.minimum(sizes, most).cumsum().tolist()])]


@door(Stage.WEIGHTING)
def related(
    source: Texts,
    *,
    k: int = 5,
    min_score: float | None = None,
    tag_weight: float = 0.3,
    link_pattern: str | None = None,
    **settings: Unpack[Keywords],
) -> pd.DataFrame:
    """Related posts for each post, with `score`, `title`, `link`, and the shared `words` and `tags`.

    Only published posts are named, each among those of its own language. `.attrs["posts"]` lists every post, also those
    with nothing related.

    Args:
        source: A Hugo, Jekyll or Eleventy project; a built site or its sitemap; or anything else that `read` takes.
        k: At most this many for each post.
        min_score: The least score that counts as related. If not given, 0.06, and 0.15 under the meaning preset.
        tag_weight: The tags' share of the score, from 0 to 1.
        link_pattern: The link of a post that has none of its own. If not given, a project's template makes the links,
            and other posts get "/{slug}/".

    Example:
        >>> posts = {"rye": "Baking rye bread", "spelt": "Baking spelt bread", "bikes": "Mending a chain"}
        >>> tk.related(posts)[["document", "link"]].values.tolist()
        [['rye', '/spelt/'], ['spelt', '/rye/']]
    """
    k = parse_as("k", parsers.whole(1), k)
    min_score = None if min_score is None else parse_as("min_score", parsers.share, min_score)
    tag_weight = parse_as("tag_weight", parsers.share, tag_weight)
    link_pattern = None if link_pattern is None else checked(link_pattern)
    site = Site(has_own_keys=link_pattern is None)
    corpus, texts = _published_posts(source, settings, site)
    is_by_meaning = corpus.recipe.preset_in_force == "meaning"
    of_meaning = ("preset", *OF_MEANING) if is_by_meaning else ()
    idle = {name: why for name, why in _NOT_FOR_POSTS.items() if name not in of_meaning}
    recipe = corpus.recipe.without([*idle, "metric", "p"])
    if min_score is None:
        min_score = LEAST_SCORE_BY_MEANING if is_by_meaning else LEAST_SCORE
    ran = corpus.ran.using(recipe, Stage.COUNTING, Stage.SELECTING, Stage.WEIGHTING).without(idle)
    ran = ran.finished("related", k=k, min_score=min_score, tag_weight=tag_weight, link_pattern=link_pattern)
    ids, metadata = corpus.ids, corpus.metadata
    titles, links = _first_of(metadata, "title"), _links(corpus, site, link_pattern)
    titled = [Document(id, f"{title}\n{text}", Reading()) for id, title, text in zip(ids, titles, texts, strict=True)]
    counts = count_corpus(replace(corpus, recipe=recipe, documents=titled))
    if is_by_meaning:
        counts = with_vectors(counts)
        assert counts.vectors is not None
        ran = replace(ran, used={**pinned(counts.vectors), **ran.used})
    of_words = replace(counts, recipe=replace(recipe, weight=recipe.weight or "tfidf-shared"))
    languages = np.array(languages_of(counts, _first_of(metadata, "lang", "language")))
    by_id = np.array(sorted(range(len(ids)), key=ids.__getitem__))  # which settles ties
    found: list[_Match] = []
    common: list[str] = []
    for language in dict.fromkeys(languages.tolist()):
        rows = by_id[languages[by_id] == language]
        words, left_out = _word_vectors(of_words.take(rows), language)
        common += filter(None, [left_out])
        content = _vectors(counts.take(rows))[0] if is_by_meaning else words.matrix
        tags = _tag_vectors(metadata.iloc[rows], recipe)
        found += _matches(rows, content, words, tags, recipe, links, k, min_score, tag_weight)
    table = pd.DataFrame(
        [
            (ids[post], rank, ids[other], score, titles[other] or ids[other], links[other], words, tags)
            for post, rank, other, score, words, tags in sorted(found)
        ],
        columns=COLUMNS,
    )
    if len(sizes := Counter(languages.tolist())) > 1:
        sized = [f"{code or 'unnamed'} ({size:,})" for code, size in sizes.most_common()]
        notice(f"Posts are related within their language: {listing(sized)}.")
    left_out = f", but for numbers and the common words of {listing(dict.fromkeys(common))}" if common else ""
    ran = ran.then(
        *_of_source(site),
        f"Words were those of title and text{left_out}, "
        f"weighted as {WEIGHTS[str(of_words.recipe.weight)].description}.",
        *(_of_meaning(counts) if is_by_meaning else ()),
        f"Two posts in one language scored {1 - tag_weight:g} × the cosine of their "
        f"{'vectors' if is_by_meaning else 'words'} + {tag_weight:g} × that of their tags.",
    )
    return labelled(table, ran, posts=ids)


def by_post(table: pd.DataFrame) -> dict[str, list[dict[str, Any]]]:
    """The form that a site generator loads: each post's id, with its related posts."""
    posts: dict[str, list[dict[str, Any]]] = {id: [] for id in table.attrs["posts"]}
    for post, _, id, score, title, link, words, tags in table.itertuples(index=False):
        posts[post].append(
            {
                "id": id,
                "title": title,
                "link": link if isinstance(link, str) else None,
                "score": round(score, 4),
                "words": words,
                "tags": tags,
            }
        )
    return posts


def _published_posts(source: Texts, settings: Unparsed, site: Site) -> tuple[Corpus, list[str]]:
    """With their texts, each read once."""
    if isinstance(source, Corpus) or (counted(source, settings)) is not None:
        corpus = corpus_of(source, settings, "related")
    else:
        corpus = corpus_of(read_posts(cast(Readable, source), Recipe().updated(settings), site), {}, "related")
    batches = map_texts(lambda _, texts: texts, corpus.documents, "Reading", corpus.recipe.threads)
    texts = dict(zip(corpus.ids, chain.from_iterable(batches), strict=True))
    corpus = published(corpus)
    announce(remarks_on(corpus.documents))
    return corpus, [texts[id].decode() for id in corpus.ids]


def _of_meaning(counts: Counts) -> tuple[str, ...]:
    with silenced():
        return "The words are only shown.", *fit(counts).weighed.steps


def _of_source(site: Site) -> list[str]:
    if site.is_built:
        return ["The posts were the main parts of a built site's pages, without lists, redirects and noindex pages."]
    return [f"The posts were those that the {site.generator} project publishes."] if site.generator else []


def _links(corpus: Corpus, site: Site, pattern: str | None) -> list[str | None]:
    """None where the generator will make them."""
    if site.is_whole and pattern is None:
        return [None] * len(corpus)
    metadata = corpus.metadata
    own_links = _first_of(metadata, "link", "url", "permalink")
    if pattern and all(own_links):
        notice(f"Every post has a link of its own, so {option('link_pattern')} makes none.")
    elif not pattern and not all(own_links) and any(each.held for each in corpus.documents):
        notice("The links are guesses. For true ones, give the built site, or a whole project with its template.")
    facts = zip(
        own_links,
        corpus.ids,
        _first_of(metadata, "slug"),
        _first_of(metadata, "date"),
        strict=True,
    )
    return [
        harmless(own.strip() or link_by(pattern or "/{slug}/", str(id), slug, date)) for own, id, slug, date in facts
    ]


def _matches(
    rows: Array,
    content: Matrix,
    words: _Vectors,
    tags: _Vectors,
    recipe: Recipe,
    links: list[str | None],
    k: int,
    min_score: float,
    tag_weight: float,
) -> list[_Match]:
    """The best for each of these posts, among themselves."""
    # The cosine of these rows is the weighted mean of the two cosines; a post without tags goes by its words.
    blend = sparse.hstack([content * np.sqrt(1 - tag_weight), tags.matrix * np.sqrt(tag_weight)], "csr")
    if len(rows) < 2 or not blend.nnz:
        return []
    measure = bind(arrays.unit_rows(blend), Measuring("cosine"), recipe.running)
    order = np.arange(len(rows))
    nearby, distances = nearest(measure, measure.rows, order, min(k + 3, len(rows) - 1), (order, order))
    pairs, places = [], rows.tolist()
    for post, (near, scores) in enumerate(zip(nearby.tolist(), (1 - distances).tolist(), strict=True)):
        seen = [links[places[post]]]  # one post may be in several feeds
        for other, score in zip(near, scores, strict=True):
            link = links[places[other]]
            if score >= max(min_score, 1e-9) and len(seen) <= k and (link not in seen or not link):
                pairs.append((post, len(seen), other, score))
                seen.append(link)
    ones, others = np.array([(post, other) for post, _, other, _ in pairs], np.int64).reshape(-1, 2).T
    shared = zip(words.shared(ones, others, SHOWN_WORDS), tags.shared(ones, others, len(tags.names)), strict=True)
    return [
        (places[post], rank, places[other], score, *own)
        for (post, rank, other, score), own in zip(pairs, shared, strict=True)
    ]


def _first_of(metadata: pd.DataFrame, *names: str) -> list[str]:
    found = [metadata[name].tolist() for each in names if (name := find_name(each, metadata.columns)) is not None]
    return [next(filter(None, map(cell_text, cells)), "") for cells in zip(*found, [None] * len(metadata), strict=True)]


def _word_vectors(counts: Counts, language: str) -> tuple[_Vectors, str]:
    """Also the name of the language whose common words were left out, if any were."""
    left_out = ""
    if counts.recipe.stop_words is None and counts.matrix.nnz:
        code, common = likely_function_words(counts, language.partition("-")[0])
        is_kept = [term not in common and not term.isdecimal() for term in counts.terms]
        counts, left_out = counts.take_columns(np.flatnonzero(is_kept)), LANGUAGES.get(code, code).title()
    return _Vectors(*_vectors(replace(counts, whole=None))), left_out


def _tag_vectors(metadata: pd.DataFrame, recipe: Recipe) -> _Vectors:
    counts = count_tags(tag_sets(metadata), metadata, recipe)
    held = arrays.document_frequencies(counts.matrix)
    # A tag on nearly every post, such as "post" or "Uncategorized", relates none of them.
    telling = ((held < 0.8 * len(counts)) | (held < 3)) & np.array(
        [tag != "uncategorized" for tag in counts.terms], bool
    )
    weights = arrays.scaled_columns(counts.matrix, telling * np.log((len(counts) + 1) / held))
    return _Vectors(arrays.unit_rows(weights), counts.terms)


def _vectors(counts: Counts) -> tuple[Matrix, list[str]]:
    """Unit rows, and a row of zeros for a post without words."""
    filled = np.flatnonzero(counts.lengths)
    if not len(filled):
        return sparse.csr_array((len(counts), 1)), [""]
    with silenced():
        space = fit(counts)
    placing = sparse.csr_array((np.ones(len(filled)), (filled, np.arange(len(filled)))), (len(counts), len(filled)))
    rows = space.directions() if space.recipe.preset == "meaning" else arrays.unit_rows(space.matrix)
    return placing @ sparse.csr_array(rows), space.terms

"""`related`: for each post, the others that a reader might want next."""

import re
from dataclasses import replace
from typing import Any, Unpack

import numpy as np
import pandas as pd
from scipy import sparse

from textkin.core import arrays, parsers
from textkin.core.arrays import Matrix
from textkin.core.door import door
from textkin.core.errors import TextkinError
from textkin.core.keywords import (
    Keywords,
)
from textkin.core.languages import LANGUAGES
from textkin.core.notices import notice, silenced
from textkin.core.recipe import parse_as
from textkin.core.results import labelled
from textkin.core.settings import CHUNKING, Measuring, Stage
from textkin.core.weights import WEIGHTS
from textkin.core.wording import listing, plural
from textkin.counting.count import Texts, corpus_of, count_corpus
from textkin.counting.counts import Counts
from textkin.counting.tags import count_tags
from textkin.counting.wordlists import likely_function_words
from textkin.measuring.measure import bind
from textkin.measuring.search import nearest
from textkin.reading.content import Content
from textkin.reading.corpus import Corpus
from textkin.reading.documents import Document
from textkin.reading.grid import cell_text, find_name
from textkin.reading.tags import tag_sets
from textkin.weighting.weigh import fit

SHOWN_WORDS = 5
COLUMNS = ["document", "rank", "neighbor", "score", "title", "link", "words", "tags"]
_NOT_FOR_POSTS = dict.fromkeys(
    ["features", *CHUNKING, "preset", "lsa", "lsa_unscaled"], "related compares whole posts by their words and tags"
)


@door(Stage.WEIGHTING)
def related(
    source: Texts,
    *,
    k: int = 5,
    min_score: float = 0.06,
    tag_weight: float = 0.3,
    link_pattern: str | None = None,
    **settings: Unpack[Keywords],
) -> pd.DataFrame:
    """Related posts for each post, with `score`, `title`, `link`, and the shared `words` and `tags`.

    Drafts are left out. `.attrs["posts"]` lists every post, also those with nothing related.

    Args:
        source: A folder of posts, a feed, or anything else that `read` takes.
        k: At most this many for each post.
        min_score: The least score that counts as related.
        tag_weight: The tags' share of the score, from 0 to 1.
        link_pattern: The link of a post that has none of its own. "/{slug}/" if not given.

    Example:
        >>> posts = {"rye": "Baking rye bread", "spelt": "Baking spelt bread", "bikes": "Mending a chain"}
        >>> tk.related(posts)[["document", "link"]].values.tolist()
        [['rye', '/spelt/'], ['spelt', '/rye/']]
    """
    k = parse_as("k", parsers.whole(1), k)
    min_score = parse_as("min_score", parsers.share, min_score)
    tag_weight = parse_as("tag_weight", parsers.share, tag_weight)
    corpus = _published(corpus_of(source, settings, "related"))
    recipe = corpus.recipe.without([*_NOT_FOR_POSTS, "metric", "p"])
    ran = corpus.ran.using(recipe, Stage.COUNTING, Stage.SELECTING, Stage.WEIGHTING).without(_NOT_FOR_POSTS)
    ran = ran.finished("related", k=k, min_score=min_score, tag_weight=tag_weight, link_pattern=link_pattern)
    corpus = replace(corpus, recipe=replace(recipe, weight=recipe.weight or "tfidf-shared"))
    ids, metadata = corpus.ids, corpus.metadata
    titles = _first_of(metadata, "title")
    links = [
        _link(link, str(id), slug, link_pattern or "/{slug}/")
        for link, id, slug in zip(
            _first_of(metadata, "link", "url", "permalink"), ids, _first_of(metadata, "slug"), strict=True
        )
    ]
    words, word_names, language = _word_vectors(corpus, titles)
    tags, tag_names = _tag_vectors(corpus)
    # The cosine of these rows is the weighted mean of the two cosines; a post without tags goes by its words.
    blend = arrays.unit_rows(sparse.hstack([words * np.sqrt(1 - tag_weight), tags * np.sqrt(tag_weight)], "csr"))
    rows = []
    if len(ids) > 1 and blend.nnz:
        measure = bind(blend, Measuring("cosine"), corpus.recipe.running)
        order = np.array(sorted(range(len(ids)), key=ids.__getitem__))
        found, distances = nearest(measure, measure.rows, order, min(k + 3, len(ids) - 1), (order, order))
        for post, (others, scores) in enumerate(zip(found.tolist(), (1 - distances).tolist(), strict=True)):
            seen = [links[post]]  # one post may be in several feeds
            for other, score in zip(others, scores, strict=True):
                if score >= max(min_score, 1e-9) and len(seen) <= k and (links[other] not in seen or not links[other]):
                    shared = (
                        _shared(words, word_names, post, other)[:SHOWN_WORDS],
                        _shared(tags, tag_names, post, other),
                    )
                    rows.append(
                        (ids[post], len(seen), ids[other], score, titles[other] or ids[other], links[other], *shared)
                    )
                    seen.append(links[other])
    left_out = (
        f", but for numbers and the common words of {LANGUAGES.get(language, language).title()}" if language else ""
    )
    ran = ran.then(
        f"Words were those of title and text{left_out}, weighted as {WEIGHTS[str(corpus.recipe.weight)].description}.",
        f"Two posts scored {1 - tag_weight:g} × the cosine of their words + {tag_weight:g} × that of their tags.",
    )
    return labelled(pd.DataFrame(rows, columns=COLUMNS), ran, posts=ids)


def by_post(table: pd.DataFrame) -> dict[str, list[dict[str, Any]]]:
    """The form that a site generator loads: each post's id, with its related posts."""
    posts: dict[str, list[dict[str, Any]]] = {id: [] for id in table.attrs["posts"]}
    for post, _, id, score, title, link, words, tags in table.itertuples(index=False):
        posts[post].append(
            {"id": id, "title": title, "link": link, "score": round(score, 4), "words": words, "tags": tags}
        )
    return posts


def _published(corpus: Corpus) -> Corpus:
    """Naming a draft among the related posts would publish its title."""
    flags = zip(corpus.ids, _first_of(corpus.metadata, "draft"), _first_of(corpus.metadata, "published"), strict=True)
    hidden = np.array(
        [
            draft.lower() in ("true", "yes", "1")
            or published.lower() in ("false", "no", "0")
            or bool(re.search(r"(^|/)(_drafts/|_index$)", str(id)))
            for id, draft, published in flags
        ]
    )
    if hidden.all():
        raise TextkinError("Every post is a draft, so there is nothing to relate. Publish some first.")
    if hidden.any():
        names = corpus.listed.index[hidden]
        notice(f"Left out {plural(len(names), 'draft or list page')}: {listing(names)}.")
    return corpus.take(np.flatnonzero(~hidden))


def _first_of(metadata: pd.DataFrame, *names: str) -> list[str]:
    found = [metadata[name].tolist() for each in names if (name := find_name(each, metadata.columns)) is not None]
    return [next(filter(None, map(cell_text, cells)), "") for cells in zip(*found, [None] * len(metadata), strict=True)]


def _link(own: str, id: str, slug: str, pattern: str) -> str:
    """A link that would run a script is left blank."""
    path = re.sub(r"(^|/)_posts/|(?<=.)/index$", lambda found: found[1] or "", id)
    dated = re.search(r"(?:^|/)(\d{4})-(\d\d)-(\d\d)-(?=[^/]+$)", path)
    folder, _, name = path.rpartition("/")
    parts = dict(zip(("year", "month", "day"), dated.groups() if dated else ("",) * 3, strict=True))
    parts |= {"id": id, "slug": (folder and folder + "/") + (slug or name[11 if dated else 0 :])}
    link = own.strip() or re.sub(r"\{(\w+)\}", lambda found: parts.get(found[1], found[0]), pattern)
    return link if re.match(r"https?://|[^:]*([/?#]|$)", link, re.IGNORECASE) else ""


def _word_vectors(corpus: Corpus, titles: list[str]) -> tuple[Matrix, list[str], str]:
    """Also the language whose common words were left out, if any were."""
    language = ""
    titled = [
        _Titled(each.id, each.source, each.reading, each.format, title=title)
        for each, title in zip(corpus.documents, titles, strict=True)
    ]
    counts = count_corpus(replace(corpus, documents=titled))
    if corpus.recipe.stop_words is None and counts.terms:
        language, common = likely_function_words(counts)
        counts = counts.take_columns(
            np.flatnonzero([term not in common and not term.isdecimal() for term in counts.terms])
        )
    return *_vectors(replace(counts, whole=None)), language


class _Titled(Document):
    def __init__(self, *fields: Any, title: str) -> None:
        super().__init__(*fields)
        self.title, self.fields = title, {}

    def utf8(self, content: Content | None = None) -> bytes:
        return self.title.replace("\0", " ").encode(errors="replace") + b"\n" + super().utf8(content)


def _tag_vectors(corpus: Corpus) -> tuple[Matrix, list[str]]:
    counts = count_tags(tag_sets(corpus.metadata), corpus.metadata, corpus.recipe)
    held = arrays.document_frequencies(counts.matrix)
    # A tag on nearly every post, such as "post" or "Uncategorized", relates none of them.
    telling = ((held < 0.8 * len(counts)) | (held < 3)) & np.array(
        [tag != "uncategorized" for tag in counts.terms], bool
    )
    return arrays.unit_rows(
        arrays.scaled_columns(counts.matrix, telling * np.log((len(counts) + 1) / held))
    ), counts.terms


def _vectors(counts: Counts) -> tuple[Matrix, list[str]]:
    """Unit rows, and a row of zeros for a post without words."""
    filled = np.flatnonzero(counts.lengths)
    if not len(filled):
        return sparse.csr_array((len(counts), 1)), [""]
    with silenced():
        space = fit(counts)
    placing = sparse.csr_array((np.ones(len(filled)), (filled, np.arange(len(filled)))), (len(counts), len(filled)))
    return placing @ arrays.unit_rows(sparse.csr_array(space.matrix)), space.terms


def _shared(vectors: Matrix, names: list[str], a: int, b: int) -> list[str]:
    one, other = (slice(vectors.indptr[row], vectors.indptr[row + 1]) for row in (a, b))
    columns, in_one, in_other = np.intersect1d(vectors.indices[one], vectors.indices[other], True, return_indices=True)
    products = vectors.data[one][in_one] * vectors.data[other][in_other]
    return [names[columns[place]] for place in np.argsort(-products, kind="stable") if products[place] > 0]

"""`related`: for each post, the others that a reader might want next."""

from collections import Counter
from dataclasses import replace
from itertools import chain
from typing import Any, Unpack, cast

import numpy as np
import pandas as pd

from textkin.core import parsers
from textkin.core.door import door, say_unused
from textkin.core.errors import TextkinError
from textkin.core.keywords import (
    Keywords,
    Unparsed,
)
from textkin.core.languages import LANGUAGES, language_code
from textkin.core.notices import notice, silenced
from textkin.core.recipe import Recipe, parse_as
from textkin.core.results import labelled
from textkin.core.settings import CHUNKING, OF_MEANING, Reading, Stage
from textkin.core.weights import WEIGHTS
from textkin.core.wording import listing, option
from textkin.counting.count import Texts, corpus_of, count_corpus, counted
from textkin.counting.counts import Counts
from textkin.counting.embed import with_vectors
from textkin.exploring.post_scores import Match, matches, tag_vectors, unit_vectors, word_vectors
from textkin.reading.batches import map_texts
from textkin.reading.corpus import Corpus
from textkin.reading.documents import Document, remarks_on
from textkin.reading.grid import cell_text, find_name
from textkin.reading.read import Readable
from textkin.reading.remarks import announce
from textkin.sites.gather import Site, published, read_posts
from textkin.sites.languages import languages_of
from textkin.sites.links import checked, harmless, link_by
from textkin.weighting.meaning import pinned
from textkin.weighting.weigh import fit

COLUMNS = ["document", "rank", "neighbor", "score", "title", "link", "words", "tags"]
_NOT_FOR_POSTS = dict.fromkeys(
    ["features", *CHUNKING, "preset", "lsa", "lsa_unscaled", *OF_MEANING],
    "related compares whole posts by their words or their meaning, and their tags",
)
_OF_ONE_LANGUAGE = ("language", "stem", "lemmas", "stop_words")
TAG_WEIGHT = 0.3
LEAST_SCORE, LEAST_SCORE_BY_MEANING = 0.06, 0.15


@door(Stage.WEIGHTING)
def related(
    source: Texts,
    *,
    k: int = 5,
    min_score: float | None = None,
    tag_weight: float = TAG_WEIGHT,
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
        tag_weight: The tags' share of the score of two posts that have tags, from 0 to 1.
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
    posts = replace(corpus, recipe=recipe, documents=titled)
    plain = recipe.without(_OF_ONE_LANGUAGE)
    counts = count_corpus(replace(posts, recipe=plain))
    declared = _first_of(metadata, "lang", "language")
    of_posts, guessed = languages_of(counts, declared)
    languages, sizes = np.array(of_posts), Counter(of_posts)
    if is_by_meaning:
        counts = with_vectors(counts if plain is recipe or len(sizes) > 1 else _counted_in(posts, of_posts[0], False))
        assert counts.vectors is not None
        ran = replace(ran, used={**pinned(counts.vectors), **ran.used})
    weight, has_tags = recipe.weight or "tfidf-shared", False
    by_id = np.array(sorted(range(len(ids)), key=ids.__getitem__))  # which settles ties
    found: list[Match] = []
    common: list[str] = []
    for language in dict.fromkeys(languages.tolist()):
        rows = by_id[languages[by_id] == language]
        own = counts.take(rows) if plain is recipe else _counted_in(posts.take(rows), language, len(sizes) > 1)
        words, left_out = word_vectors(replace(own, recipe=replace(own.recipe, weight=weight)), language)
        common += filter(None, [left_out])
        content = unit_vectors(counts.take(rows))[0] if is_by_meaning else words.matrix
        tags = tag_vectors(metadata.iloc[rows], recipe)
        has_tags |= bool(tags.matrix.count_nonzero())
        found += matches(rows, content, words, tags, recipe, links, k, min_score, tag_weight)
    table = pd.DataFrame(
        [
            (ids[post], rank, ids[other], score, titles[other] or ids[other], links[other], words, tags)
            for post, rank, other, score, words, tags in sorted(found)
        ],
        columns=COLUMNS,
    )
    _say_how_languages_were_taken(sizes, guessed, recipe, any(declared))
    if not has_tags and tag_weight not in (0, TAG_WEIGHT):
        say_unused("tag_weight", why="no post has a tag that sets it apart")
    left_out = f", but for numbers and the common words of {listing(dict.fromkeys(common))}" if common else ""
    ran = ran.then(
        *_of_source(site),
        f"Words were those of title and text{left_out}, weighted as {WEIGHTS[weight].description}.",
        *(_of_meaning(counts) if is_by_meaning else ()),
        f"Two posts in one language scored {1 - tag_weight:g} × the cosine of their "
        f"{'vectors' if is_by_meaning else 'words'} + {tag_weight:g} × that of their tags, "
        "or the first cosine alone if either had no tags.",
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


def _counted_in(posts: Corpus, language: str, is_one_of_several: bool) -> Counts:
    """Posts of one language. On a site with several, a language that the user named gives way to theirs."""
    recipe, own = posts.recipe, language_code(language)
    of_stop_words = language_code(recipe.stop_words) if isinstance(recipe.stop_words, str) else None
    if own and is_one_of_several:
        recipe = replace(recipe, language=own, stop_words=recipe.stop_words if of_stop_words in (None, own) else None)
    elif own and not recipe.language and not of_stop_words and (recipe.stem or recipe.lemmas):
        recipe = replace(recipe, language=own)
    try:
        return count_corpus(replace(posts, recipe=recipe))
    except TextkinError:
        if not is_one_of_several:
            raise
        notice(f"The posts in {_name(language)} are compared by their words as written, for want of stems or lemmas.")
        return count_corpus(replace(posts, recipe=replace(recipe, stem=False, lemmas=False)))


def _say_how_languages_were_taken(sizes: Counter[str], guessed: list[str], recipe: Recipe, is_declared: bool) -> None:
    if len(sizes) > 1:
        sized = [f"{_name(code)} ({size:,})" for code, size in sizes.most_common()]
        notice(f"Posts are related within their language: {listing(sized)}.")
    elif recipe.language and (own := language_code(next(iter(sizes)))) not in (None, recipe.language):
        notice(f"The posts seem to be in {_name(own or '')}, but {option('language', recipe.language)} was followed.")
    elif not is_declared and not recipe.language and (only := next(iter(sizes))) not in ("", "en"):
        notice(f"The posts seem to be in {_name(only)}. If they are not, give {option('language')}.")
    if guessed:
        notice(f"Too short to be sure of the language: {listing(guessed)}. To settle it, give such a post a lang.")
    stop_words = recipe.stop_words
    if stop_words is not None and not (isinstance(stop_words, str) and language_code(stop_words)):
        notice(f"Your {option('stop_words')} take the place of the language's own, so list its common words too.")


def _name(code: str) -> str:
    return LANGUAGES[code].title() if code in LANGUAGES else code or "unnamed"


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


def _first_of(metadata: pd.DataFrame, *names: str) -> list[str]:
    found = [metadata[name].tolist() for each in names if (name := find_name(each, metadata.columns)) is not None]
    return [next(filter(None, map(cell_text, cells)), "") for cells in zip(*found, [None] * len(metadata), strict=True)]

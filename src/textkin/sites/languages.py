"""Which language each post is in."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from textkin.core.arrays import Array
from textkin.core.languages import LANGUAGES, language_code
from textkin.counting.counts import Counts
from textkin.counting.function_words import function_words
from textkin.counting.wordlists import general_lists

_FEWEST_WORDS, _LEAST_SHARE, _LEAD = 4, 0.15, 2  # of function words, for a text to show its language
_FEWEST_IN_A_SHORT_POST, _FEWEST_SHORT_POSTS = 2, 3
_OWN_WORD = 3  # times as frequent in one language's posts as in the others'
_OF_LATIN_LETTERS = 0.25  # what such a word tells of its post's script, since names and code have them anywhere
_LEAST_SHOWN = 0.25  # of the texts: the language of fewer cannot be taken for that of the rest


class Languages(NamedTuple):
    of_posts: list[str]
    guessed: list[str]  # the ids of posts that neither declare nor show theirs, on a site with several


def languages_of(counts: Counts, declared: Sequence[str]) -> Languages:
    """What the site declares, or else its folders; but its default gives way to a post's words."""
    tags = [tag.strip().lower().replace("_", "-") for tag in declared]
    tags = [tag if "-" in tag else language_code(tag) or tag for tag in tags]
    # A plain en is the site's en-us, unless it has en-gb too.
    regions = Counter(_primary(tag) for tag in set(tags) if "-" in tag)
    tags = [tag if regions[_primary(tag)] > 1 else _primary(tag) for tag in tags]
    shown = _shown_by_words(counts)
    folders = _language_folders(counts, shown) if len(set(tags) - {""}) < 2 else [""] * len(tags)
    default = _commonest(tag for tag, folder in zip(tags, folders, strict=True) if not folder)
    is_open = [not folder and tag in ("", default) for tag, folder in zip(tags, folders, strict=True)]
    tags = [folder or tag for folder, tag in zip(folders, tags, strict=True)]
    # Most of the posts with the default tag show what it means: a theme may call every page English.
    usual = _commonest(code for code, own in zip(shown, is_open, strict=True) if code and own)
    named = default if default and (_primary(default) == usual or not usual or len(set(tags)) > 1) else usual
    languages = [
        tag if not own else code if code not in ("", usual) else named
        for tag, code, own in zip(tags, shown, is_open, strict=True)
    ]
    # Where the site parts its languages itself, its default is to be believed.
    has_one_tag, has_folders = len(set(tags)) == 1, any(folders)
    is_undeclared = np.array([has_one_tag or not (tag or has_folders) for tag in tags])
    is_silent = is_undeclared & (np.array(shown) == "")
    if is_silent.any() and counts.terms:
        languages = _by_script(counts, languages, is_silent, named)
    if len(set(map(_primary, languages))) == 1 or not is_silent.any():
        return Languages(languages, [])
    return Languages(_by_the_sites_words(counts, languages, is_silent, named), list(counts.metadata.index[is_silent]))


def _by_script(counts: Counts, languages: list[str], is_silent: Array, main: str) -> list[str]:
    """A post in another script than the main language's takes the usual language of that script, or else its name."""
    of_initial = {initial: _script(initial) for initial in {term[0] for term in counts.terms}}
    names, codes = np.unique([of_initial[term[0]] for term in counts.terms], return_inverse=True)
    worth = np.select([names == "", names == "latin"], [0, _OF_LATIN_LETTERS], 1)
    tokens = counts.matrix @ np.diag(worth).astype(np.float32)[codes]
    scripts, own = np.where(tokens.any(axis=1), names[tokens.argmax(axis=1)], ""), np.array(languages, object)
    main_script = _commonest(sorted(filter(None, scripts[own == main].tolist())))
    for script in set(scripts[is_silent].tolist()) - {main_script, ""}:
        usual = _commonest(sorted(filter(None, own[~is_silent & (scripts == script)])))
        own[is_silent & (scripts == script)] = usual or f"{script} script"
    return own.tolist()


def _script(letter: str) -> str:
    script = unicodedata.name(letter, "").partition(" ")[0].lower() if letter.isalpha() else ""
    return "cjk" if script.startswith(("hiragana", "katakana")) else script


def _commonest(values: Iterable[str]) -> str:
    """On a tie, the first. Blank if there are none."""
    tally = Counter(values)
    return max(tally, key=tally.__getitem__, default="")


def _by_the_sites_words(counts: Counts, languages: list[str], is_silent: Array, main: str) -> list[str]:
    """A post that shows no language leaves the main one if its words are far more those of another's posts."""
    names, codes = np.unique(languages, return_inverse=True)
    presence = counts.matrix.astype(bool)
    is_member = (codes[:, None] == np.arange(len(names))) & ~is_silent[:, None]
    held = presence.T @ is_member.astype(np.float32)  # terms × languages
    rates = held / np.maximum(held.sum(axis=0), 1)
    is_its_own = rates > _OWN_WORD * (rates.sum(axis=1, keepdims=True) - rates)
    found = presence @ is_its_own.astype(np.float32)
    needed = np.maximum(_LEAD * found[:, names.searchsorted(main)] + 1, _FEWEST_IN_A_SHORT_POST)
    return names[np.where(is_silent & (found.max(axis=1) >= needed), found.argmax(axis=1), codes)].tolist()


def _primary(tag: str) -> str:
    return tag.partition("-")[0]


def _language_folders(counts: Counts, shown: list[str]) -> list[str]:
    """A folder named it or hr may be a subject's, as the words of its posts then show."""
    folders = [_language_folder(str(id)) for id in counts.metadata.index]
    votes: Counter[str] = Counter()
    usual = _commonest(filter(None, shown))
    for folder, code in zip(folders, shown, strict=True):
        if code:
            votes[folder] += -1 if code == usual != _primary(folder) else 1
    return [folder if votes[folder] >= 0 else "" for folder in folders]


def _language_folder(id: str) -> str:
    """As in fr/posts/rye. In posts/la/index or posts/la/, the folder is the post's own name."""
    folders = id.lower().removesuffix("/index").removesuffix("/").split("/")[:-1]
    return next((part for part in folders if re.sub(r"-\w\w$", "", part) in LANGUAGES), "")


def _shown_by_words(counts: Counts) -> list[str]:
    """Blank for a text with too few function words, or with those of two languages."""
    found, distinct = _listed_words_in(counts, function_words())
    is_rich = found >= _LEAST_SHARE * counts.lengths[:, None]
    is_sure = (is_rich & (distinct >= _FEWEST_WORDS)).any(axis=1)
    may_be = is_rich & (distinct >= _FEWEST_IN_A_SHORT_POST)
    # A short post has too few to choose among all languages, but enough to choose among those that the site has.
    posts = _posts_by_language(found, is_sure, may_be.any(axis=1))
    usual, tie_break = posts.argmax(), posts / (len(counts) + 1)
    best = np.where(is_sure[:, None], found, np.where(posts > 0, found + tie_break, 0)).argmax(axis=1)
    most, may_be_best = (each[np.arange(len(best)), best] for each in (found, may_be))
    is_shown = is_sure | (may_be_best & (posts[best] > 0))
    is_shown &= is_shown.mean() >= _LEAST_SHOWN
    is_shown &= (best == usual) | (most >= _LEAD * found[:, usual])
    shown = np.where(is_shown, np.array(list(function_words()), object)[best], "")
    return _by_general_lists(counts, shown, is_sure, found.max(axis=1)).tolist()


def _by_general_lists(counts: Counts, shown: Array, is_settled: Array, rivals: Array) -> Array:
    """For languages without a list of function words, such as Chinese or Turkish. `rivals` counts those of any."""
    lists = general_lists()
    codes, (found, distinct) = np.array(list(lists), object), _listed_words_in(counts, lists)
    shown = shown.copy()
    for code in set(shown.tolist()) - {""}:  # Finnish has a few words that pass for Catalan
        if (totals := found[shown == code].sum(axis=0)).max() > _LEAD * rivals[shown == code].sum():
            is_settled = is_settled & (shown != code)
            shown[shown == code] = codes[totals.argmax()]
    # A list that suits the settled posts too would part one language in two, as Slovak that passes for Czech.
    is_another = found[is_settled].sum(axis=0) <= _LEAST_SHARE * counts.lengths[is_settled].sum()
    usual = found[~is_settled].sum(axis=0).argmax()
    best = (found * is_another).argmax(axis=1)
    best = np.where(found.max(axis=1) >= _LEAD * found[:, usual], best, usual)
    most, distinct = (each[np.arange(len(best)), best] for each in (found, distinct))
    is_shown = (most > np.maximum(_LEAST_SHARE * counts.lengths, _LEAD * rivals)) & (distinct >= _FEWEST_WORDS)
    return np.where(is_shown & is_another[best] & ~is_settled, codes[best], shown)


def _posts_by_language(found: Array, is_sure: Array, is_hinted: Array) -> Array:
    """0 for a language that neither a sure post shows, nor a good share of the short ones."""
    best, languages = found.argmax(axis=1), found.shape[1]
    is_plain = is_hinted & ((found == found.max(axis=1, keepdims=True)).sum(axis=1) == 1)
    sure, plain = (np.bincount(best[each], minlength=languages) for each in (is_sure, is_plain | is_sure))
    return np.where((sure > 0) | (plain >= max(_FEWEST_SHORT_POSTS, _LEAST_SHOWN * is_hinted.sum())), plain, 0)


def _listed_words_in(counts: Counts, lists: Mapping[str, Sequence[str]]) -> tuple[Array, Array]:
    """Texts × languages: how many tokens, and how many distinct words."""
    column = {term: place for place, term in enumerate(counts.terms)}
    is_listed = np.zeros((len(column), len(lists)), np.float32)
    for language, words in enumerate(lists.values()):
        is_listed[[column[word] for word in words if word in column], language] = 1
    listed = np.flatnonzero(is_listed.any(axis=1))
    matrix, is_listed = counts.matrix[:, listed], is_listed[listed]
    return matrix @ is_listed, matrix.astype(bool) @ is_listed

"""What the page can show of one corpus. A report asks for all of it beforehand, and `explore` as it is wanted."""

import threading
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from textkin.charts import bars, theme
from textkin.core.arrays import evenly
from textkin.core.errors import TextkinError
from textkin.core.keywords import Id
from textkin.core.method import Method
from textkin.core.notices import carry, collecting, noticed, silenced
from textkin.core.settings import OF_MEANING
from textkin.core.wording import command
from textkin.counting.counts import Counts
from textkin.exploring.groups import Groups, groups
from textkin.exploring.labels import labels_of
from textkin.exploring.maps import METHODS
from textkin.exploring.outliers import Outliers
from textkin.exploring.topics.topics import FEWEST_TEXTS, topics
from textkin.measuring.percentile import sampled_pairs
from textkin.measuring.search import Found
from textkin.nearness.nearest import nearest_rows
from textkin.nearness.stability import reach
from textkin.reporting import overview, sections
from textkin.reporting.authors import Inquiry
from textkin.reporting.blocks import Block, View, block
from textkin.reporting.details import Depth
from textkin.reporting.excerpts import CONTEXT
from textkin.reporting.names import as_given, grouping_column, names_of
from textkin.reporting.repeating import how_to_repeat
from textkin.weighting.space import Space
from textkin.weighting.weigh import space_of, with_words

MOST_TEXTS, MOST_IN_A_TREE = 20_000, 5000  # of more, a view shows a sample
VIEWS = ("overview", "map", "tree", "heatmap", "groups", "outliers", "methods")
type Spaces = Mapping[str, Callable[[], Space]]


def by_presets(counts: Counts) -> Spaces:
    """Topic and style, with meaning if it is asked for; or else what the settings choose."""
    recipe, spaces = counts.recipe, {}
    if recipe.preset_in_force == "meaning":
        spaces["meaning"] = partial(space_of, counts, {})
        recipe = recipe.without(["preset", *OF_MEANING])
    elif recipe.preset or recipe.weight or recipe.metric or recipe.p or recipe.features in ("columns", "tags"):
        return {(recipe.preset and recipe.preset_in_force) or "your settings": partial(space_of, counts, {})}
    for preset in ("topic", "style") if counts.terms else ():
        # Preferred and not named, or the page's recipe would turn `attribute` from its own method.
        spaces[preset] = partial(space_of, replace(counts, recipe=recipe.preferring(preset)), {})
    return spaces


class Contents:
    """All its spaces have the same texts. Any number of threads may ask at once."""

    def __init__(
        self,
        counts: Counts,
        spaces: Spaces,
        title: str,
        by: str | None,
        inquiry: Inquiry | None,
        is_live: bool,
        may_quote: bool,
    ) -> None:
        self._makers, self.title, self.inquiry, self.is_live = spaces, title, inquiry, is_live
        self._made: dict[Hashable, tuple[Any, tuple[str, ...]]] = {}
        self._locks: dict[Hashable, threading.Lock] = {}
        self.counts, self.spaces = counts, list(spaces)
        self.first = self.space(self.spaces[0])
        if len(self.first) < 2:
            raise TextkinError("A page needs at least two texts. Give more, or keep more.")
        if by is not None:
            labels_of(self.first.metadata, by)  # a mistyped name is refused before the work
        self.by = by or grouping_column(self.first.counts)
        self.depth = Depth() if is_live else Depth.for_size(len(self.first))
        self.names: dict[Id, str] = dict(zip(self.first.ids, names_of(self.first.counts, may_quote), strict=True))

    def once[Made](self, key: Hashable, make: Callable[[], Made]) -> Made:
        """Made at the first call. Every call gets its notices."""
        with self._locks.setdefault(key, threading.Lock()):
            if key not in self._made:
                with collecting():
                    self._made[key] = make(), noticed()
        made, notices = self._made[key]
        carry(notices)
        return made

    def space(self, name: str, most: int | None = None) -> Space:
        """With an even sample of its texts, if it has more than `most`."""
        space = self.once(name, lambda: _ready(self._makers[name]()))
        if most is None or len(space) <= most:
            return space
        return self.once((name, most), lambda: _ready(space.take(np.sort(evenly(space.by_id, most)))))

    def neighbors(self, name: str) -> Found:
        space = self.space(name, MOST_TEXTS)
        return self.once((name, "neighbors"), lambda: nearest_rows(space, self.depth.neighbors, other_texts=True))

    def corpus(self) -> dict[str, Any]:
        counts = self.first.counts
        return {
            "title": self.title,
            "ids": list(map(str, self.names)),
            "names": list(self.names.values()),
            "lengths": None if (lengths := counts.token_counts) is None else lengths.tolist(),
            "unit": counts.recipe.unit,
            "metadata": as_given(counts.metadata),
            "by": self.by,
            "spaces": self.spaces,
            "views": [*VIEWS[:-1], *(["attribution"] if self.inquiry else []), VIEWS[-1]],
            "context": CONTEXT,
            "theme": {"config": theme.CONFIG, "dark": theme.DARK, "bars": bars.bars([], [], "contribution")},
        }

    def about(self, name: str) -> dict[str, Any]:
        """What the panel must know to say what its numbers mean."""
        space = self.space(name)
        facts = {"wordsExplain": space.has_terms, "isStandardized": space.is_standardized, "draws": self.depth.draws}
        return facts | {"reach": reach(space, self.depth.neighbors)} | self.how_to_repeat(self._ran(name, "neighbors"))

    def view(self, name: str, view: str) -> dict[str, Any]:
        key = view if view == "attribution" else (name, view, "view")
        return self.once(key, lambda: self.finished(lambda: self._view(name, view), view.title()))

    def finished(self, make: Callable[[], View], title: str) -> dict[str, Any]:
        """A view that cannot be made says why."""
        with collecting():
            try:
                blocks, ran = make()
            except TextkinError as error:
                blocks, ran = [block(title, str(error))], None
            notes = [self.shareable(each) for each in noticed() if each not in self.first.notices]
        return {"blocks": blocks, "notes": notes} | (self.how_to_repeat(ran) if ran else {})

    def how_to_repeat(self, ran: Method) -> dict[str, str]:
        return how_to_repeat(ran, shows_paths=self.is_live)

    def shareable(self, notice: str) -> str:
        return self.first.ran.without_paths(notice)

    def _view(self, name: str, view: str) -> View:
        if view == "attribution" and self.inquiry:
            return self.inquiry.view(with_evaluation=True)
        if view == "methods":
            return self._methods(name)
        space = self.space(name, MOST_IN_A_TREE if view in ("tree", "heatmap") else MOST_TEXTS)
        makers = {
            "overview": lambda: self._overview(name),
            "map": lambda: sections.map_view(sections.map_of(space), space.metadata, self.names),
            "tree": lambda: sections.tree_view(space, self.by),
            "heatmap": lambda: sections.heatmap_view(space, self.names),
            "groups": lambda: sections.groups_view(self._groups(name)),
            "outliers": lambda: sections.outliers_view(self._outliers(name), self.by),
        }
        made: View = makers[view]()
        if len(space) < len(self.first):
            made.blocks[0]["how"] += f" This is of an even sample of {len(space):,} of the {len(self.first):,} texts."
        return made

    def _groups(self, name: str) -> Groups:
        return self.once(
            (name, "groups"), lambda: groups(self.space(name, MOST_TEXTS), sections.require_groups(self.by))
        )

    def _outliers(self, name: str) -> Outliers:
        return self.once((name, "outliers"), lambda: sections.outliers_of(self.space(name, MOST_TEXTS), self.by))

    def _overview(self, name: str) -> View:
        space = self.space(name, MOST_TEXTS)
        sentences = overview.closest_pairs(space, self.neighbors(name))
        further: list[Callable[[], overview.Sentence]] = [lambda: [sections.groups_sentence(self._groups(name))]]
        if len(space) >= FEWEST_TEXTS:
            further = [lambda: self._topics(space), *further, lambda: overview.oddest(self._outliers(name), self.by)]
        for make in further:
            with suppress(TextkinError):  # its own view says why
                sentences.append(make())
        blocks: list[Block] = [
            block("What was found", f"By {name}.", sentences=sentences),
            overview.spread_block(space),
        ]
        if len(self.first) <= MOST_TEXTS:
            blocks.append(self.once("check", lambda: overview.checkup_block(self.counts)))
        else:
            blocks.append(block("No check was made", f"For so many texts, run {command('check')} by itself."))
        return View(blocks, self._ran(name, "neighbors"))

    def _topics(self, space: Space) -> overview.Sentence:
        with silenced():  # the sentence says what is unstable
            return overview.topics_sentence(topics(space))

    def _ran(self, name: str, study: str) -> Method:
        space = self.space(name)
        with silenced():
            return space.ran.finished(study, other_texts=bool(space.recipe.chunk))

    def _methods(self, name: str) -> View:
        space, about = self.space(name), self.about(name)
        method = sections.map_method(space)
        ran = with_words(space, space.ran).then(
            f"The map places them by {METHODS[method]}, and the tree clusters them by ward linkage.",
            f"A neighbor's stability is the share of {about['draws']} draws of half the "
            f"{'terms' if space.has_terms else 'dimensions'} in which it stayed among the {about['reach']} nearest.",
        )
        paragraphs = [ran.seeded().paragraph]
        if self.inquiry:
            self.view(name, "attribution")
            paragraphs += [f"Attribution: {each}" for each in dict.fromkeys(self.inquiry.methods)]
        prose = block("Methods", "How these numbers were made, in words for a paper.", prose="\n\n".join(paragraphs))
        return View([prose], self._ran(name, "neighbors"))


def _ready(space: Space) -> Space:
    """With what every thread would otherwise make for itself."""
    sampled_pairs(space.measure, space.by_id)
    return space

"""The known works, made ready to measure questioned texts of one length."""

from collections.abc import Iterator, Sequence

import numpy as np

from textkin.authorship.sampling import members
from textkin.authorship.verification.comparison import Comparison, Known, Measures
from textkin.authorship.verification.passages import WORDS_A_TEXT, Material, nearest_length
from textkin.authorship.verification.profiles import Profiles
from textkin.core.arrays import Array, evenly

MOST_WORKS = 1000  # of more, a fair sample is taken
_PIECES, _PIECES_A_WORK = 400, 4


class Lineup:
    """Works are lists of the material's rows. Their authors are numbered from 0."""

    def __init__(
        self, material: Material, works: Sequence[Array], authors: Array, is_background: Array | None = None
    ) -> None:
        self.material, self.works, self.authors = material, works, authors
        self.is_background = np.ones(len(works), bool) if is_background is None else is_background
        self.words = np.array([material.words[rows].sum() for rows in works])
        self._fitted: dict[int, tuple[Profiles, list[Array]]] = {}

    def _size(self, length: int) -> int:
        usual = nearest_length(np.median(self.words[self.is_background], keepdims=True))[0]
        return self.material.passage_size(int(min(length, usual)))

    def _profiles(self, size: int) -> tuple[Profiles, list[Array]]:
        """And the passages of each row."""
        if size not in self._fitted:
            passages = self.material.passages(size)
            of_row = members(passages.rows)
            profiles = Profiles(
                passages, self._passages_of_works(of_row, size), self.authors, np.flatnonzero(self.is_background)
            )
            self._fitted[size] = profiles, of_row
        return self._fitted[size]

    def _passages_of_works(self, of_row: list[Array], size: int) -> list[Array]:
        return [evenly(np.concatenate([of_row[row] for row in rows]), WORDS_A_TEXT // size) for rows in self.works]

    def known(self, length: int) -> Known:
        size = self._size(length)
        profiles, of_row = self._profiles(size)
        pieces, owners, words = [], [], []
        most = int(np.clip(_PIECES // len(self.works), 1, _PIECES_A_WORK))
        for work, passages in enumerate(self._passages_of_works(of_row, size)):
            count = min(int(self.words[work]) // length, len(passages) * size // length)
            span = length // size if count > 1 else len(passages)
            for place in _inner(count, most):
                pieces.append(passages[place * span : (place + 1) * span])
                owners.append(work)
                words.append(length if count > 1 else self.words[work])
        return Known(
            profiles.works,
            self.authors,
            self.is_background,
            self.words,
            profiles.samples(pieces),
            np.array(owners),
            np.array(words),
        )

    def by_length(self, rows: Array) -> Iterator[tuple[int, Array]]:
        """Each length at which some of these rows are judged, and their places."""
        lengths = nearest_length(self.material.words[rows])
        return ((length, np.flatnonzero(lengths == length)) for length in np.unique(lengths).tolist())

    def measures(self, comparison: Comparison, length: int, rows: Array) -> Measures:
        profiles, of_row = self._profiles(self._size(length))
        return comparison.measures(profiles.samples([of_row[row] for row in rows]), self.material.words[rows])


def _inner(count: int, most: int) -> list[int]:
    """Some of so many places, and if possible not the first or last, where a book has its title or its index."""
    return evenly(np.arange(count), most + 2)[1:-1].tolist() if count > most + 1 else [*range(max(min(count, most), 1))]

"""What reading guessed, left out or could not match. Each is a notice on the result, and a finding of `check`."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from textkin.core.notices import notice
from textkin.core.wording import listing, plural

OF_LISTING = (
    "skipped",
    "unreadable",
    "no metadata",
    "no text",
)  # kinds that are no reader's, and have their own notices
_DETAILS_SAID = 4  # of one kind


class Note(NamedTuple):
    """A reader's remark on the file that it is reading. The detail goes on from the file's name, and holds no path."""

    kind: str
    detail: str


class Remark(NamedTuple):
    """A note with the name of the file or text that it is on."""

    kind: str
    name: str
    detail: str

    def shareable(self) -> Remark:
        """With a file's name in place of its path, for a page that may be published."""
        if self.kind == "unreadable":  # the detail begins with the path
            return self._replace(detail=self.detail[max(self.detail.find(self.name.rpartition("/")[2]), 0) :])
        if self.kind in ("no metadata", "no text"):
            return self._replace(detail=re.sub(r"^(only )?.*[/\\]", r"\1", self.detail))
        return self


def notices_of(remarks: Iterable[Remark]) -> list[str]:
    """The readers' remarks in a few sentences, however many files they are on."""
    by_kind: dict[str, dict[str, list[str]]] = {}
    for kind, name, detail in remarks:
        by_kind.setdefault(kind, {}).setdefault(detail, []).append(name)
    sentences = []
    for kind, details in by_kind.items():
        said, rest = list(details.items())[:_DETAILS_SAID], list(details.values())[_DETAILS_SAID:]
        sentences += [f"{listing(names, 3)}: {detail}." for detail, names in said]
        if rest:
            sentences.append(f"check lists {plural(sum(map(len, rest)), 'more file')} under {kind!r}.")
    return sentences


def announce(remarks: Iterable[Remark]) -> None:
    for sentence in notices_of(remarks):
        notice(sentence)

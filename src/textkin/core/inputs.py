"""The files behind a result."""

import os
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Inputs:
    sources: Sequence[str] = ()  # as the user named them, if they are files, folders or addresses
    files: Sequence[str] = ()  # those that were read
    others: Sequence[str] = ()  # further sources, and what an index was made from
    idle: Mapping[str, str] = field(default_factory=dict)  # the settings for reading that none had a use for, and why
    read_at: float = field(default_factory=time.time)

    def beside(self, other: Inputs) -> Inputs:
        """With those of further texts, such as a query."""
        files = list(dict.fromkeys([*self.files, *other.files])) if other.files else self.files
        idle = {name: other.idle[name] or why for name, why in self.idle.items() if name in other.idle}
        return Inputs(
            self.sources, files, [*self.others, *other.sources, *other.others], idle, max(self.read_at, other.read_at)
        )


def absolute(path: str) -> str:
    return path if "://" in path else os.path.abspath(os.path.expanduser(path))


def file_name(path: str | os.PathLike[str]) -> str:
    """A path's last part. A page or a caption may be published, and the user's folders are nobody's business."""
    return os.path.basename(os.path.normpath(path))

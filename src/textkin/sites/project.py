"""What the generators' projects have in common."""

import datetime
import json
import os
import tomllib
from collections.abc import Callable, Iterator
from pathlib import Path

import dateutil.tz
import yaml

from textkin.core.errors import TextkinError
from textkin.reading.decoding import decode
from textkin.reading.files import is_clutter, one_file
from textkin.reading.formats.front_matter import Matter, load_yaml, plain_values
from textkin.sites.publication import Calendar

NO_POST = "not taken for a post"
SCRIPTS = (".js", ".cjs", ".mjs", ".ts")


class Project:
    """A folder of sources. Paths are absolute. No rule here makes an address: that is the generator's work."""

    name = ""
    endings: tuple[str, ...] = ()  # of its posts
    link_fields: tuple[str, ...] = ()  # those of front matter that hold a post's own address

    def __init__(self, root: Path) -> None:
        self.root = root
        self.folders = [root]  # that hold its content
        self.calendar = Calendar()
        self.settings_files: list[Path] = []  # those that were read

    def posts(self) -> tuple[list[Path], list[Path]]:
        """The files that may be posts, and the pages that stand by themselves, as an About page does."""
        raise NotImplementedError

    def why_no_post(self, path: Path) -> str | None:
        """As far as the file's name and place tell."""
        return None if path.suffix.lower() in self.endings else NO_POST

    def inherited(self, path: Path, own: Matter) -> Matter:
        """A post's front matter, with what its folders and the site's settings hand down."""
        return own

    def is_post(self, path: Path, matter: Matter) -> bool:
        """As far as its front matter tells."""
        return True

    def key(self, path: Path) -> str:
        """What a template finds the post by."""
        return path.relative_to(self.root).as_posix()

    def language(self, path: Path, matter: Matter) -> str:
        return str(next(filter(None, map(matter.get, ("lang", "language", "locale"))), ""))

    def holds(self, path: Path) -> bool:
        return any(path.parts[: len(folder.parts)] == folder.parts for folder in self.folders)

    def text_of(self, path: Path) -> str:
        self.settings_files.append(path)
        return decode(one_file(str(path)).read(), str(path)).with_newlines

    def settings_in(self, path: Path) -> Matter:
        text = self.text_of(path)
        loaders: dict[str, Callable[[str], object]] = {".toml": tomllib.loads, ".json": json.loads}
        try:
            settings = plain_values(text) if path.suffix in SCRIPTS else loaders.get(path.suffix, load_yaml)(text)
        except (ValueError, yaml.YAMLError, RecursionError) as error:
            problem = " ".join(str(error).split())
            raise TextkinError(
                f"{path} cannot be read, and it may say what is published: {problem}. Mend it."
            ) from None
        return settings if isinstance(settings, dict) else {}


def files_in(top: Path, is_entered: Callable[[Path], bool] = lambda _: True) -> Iterator[Path]:
    for folder, below, names in os.walk(top):
        here = Path(folder)
        below[:] = sorted(
            name for name in below if not is_clutter(name) and name != "node_modules" and is_entered(here / name)
        )
        yield from (here / name for name in sorted(names) if not is_clutter(name))


def split_off_top_level(paths: list[Path], is_at_top: Callable[[Path], bool]) -> tuple[list[Path], list[Path]]:
    """The posts, and the pages at the site's top level; unless those are the most, and so are its posts."""
    at_top = [path for path in paths if is_at_top(path)]
    if len(at_top) > len(paths) - len(at_top):
        return paths, []
    apart = set(at_top)
    return [path for path in paths if path not in apart], at_top


def zone_named(name: object, default: datetime.tzinfo) -> datetime.tzinfo:
    return (dateutil.tz.gettz(name) if isinstance(name, str) and name else None) or default

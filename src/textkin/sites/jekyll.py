"""A Jekyll project."""

import re
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

import dateutil.tz

from textkin.core.errors import TextkinError
from textkin.reading.decoding import decode
from textkin.reading.formats.front_matter import Matter, split_front_matter
from textkin.sites.project import Project, files_in, zone_named
from textkin.sites.publication import Calendar, is_no, is_yes, listed, lowered

_DATED = re.compile(r"\d{2,4}-\d\d?-\d\d?-.")


class Jekyll(Project):
    name = "Jekyll"
    endings = (".md", ".markdown", ".mkdown", ".mkdn", ".mkd", ".html", ".htm", ".textile", ".adoc", ".asciidoc")
    link_fields = ("permalink",)

    @classmethod
    def at(cls, root: Path) -> Jekyll | None:
        file = next(filter(Path.is_file, (root / f"_config.{ending}" for ending in ("yml", "yaml", "toml"))), None)
        if not file and (not (root / "_posts").is_dir() or any(root.glob("*.md"))):
            return None
        project = cls(root, file)
        # Hexo has the same names for its settings and its folder, but no dates in those of its posts.
        posts = project.posts()[0]
        return project if 2 * sum(bool(_DATED.match(path.name)) for path in posts) >= len(posts) > 0 else None

    def __init__(self, root: Path, file: Path | None) -> None:
        super().__init__(root)
        self._settings = settings = lowered(self.settings_in(file)) if file else {}
        self._source = root / str(settings.get("source") or "")
        self.folders = [self._source / str(settings.get("collections_dir") or "")]
        zone = zone_named(settings.get("timezone"), dateutil.tz.tzlocal())
        self.calendar = Calendar(zone, starts=("date",), shows_future=is_yes(settings.get("future")))
        self._excluded = [str(each).strip("/") for each in (*listed(settings.get("exclude")), "vendor/bundle")]

    def posts(self) -> tuple[list[Path], list[Path]]:
        paths = files_in(self.folders[0], lambda folder: self._is_read(folder) or folder.name == "_drafts")
        return [path for path in paths if self.holds(path) and path.suffix.lower() in self.endings], []

    def holds(self, path: Path) -> bool:
        return super().holds(path) and not {"_posts", "_drafts"}.isdisjoint(self._parts(path))

    def why_no_post(self, path: Path) -> str | None:
        return self._why_not_read(path) or ("cut off by limit_posts" if path in self._beyond_limit else None)

    def _why_not_read(self, path: Path) -> str | None:
        parts = self._parts(path)
        if "_drafts" in parts:
            return "in draft"
        if not all(self._is_read(each) for each in [path, *path.parents][: len(parts)]):
            return "ignored by the site's settings"
        return super().why_no_post(path) or (None if _DATED.match(path.name) else "with no date in its name")

    @cached_property
    def _beyond_limit(self) -> set[Path]:
        """With `limit_posts`, Jekyll builds only so many of the newest that it would publish."""
        limit = str(self._settings.get("limit_posts"))
        if not limit.isdecimal() or not int(limit):
            return set()
        published = []
        for path in (each for each in self.posts()[0] if not self._why_not_read(each)):
            with suppress(TextkinError):  # such a post is left out as it is read
                own = split_front_matter(decode(path.read_bytes(), str(path)).with_newlines, str(path))[0]
                matter = self.inherited(path, lowered(own))
                # Jekyll builds a post that only other generators would hide, so that takes a place too.
                if not is_no(matter.get("published")) and not self.calendar.why_hidden(matter, path.name):
                    published.append((self.calendar.start(matter, path.name) or self.calendar.now, path))
        return {path for _, path in sorted(published)[: -int(limit)]}

    def _is_read(self, path: Path) -> bool:
        if path.name.startswith(("_", "#", "~")) and path.name != "_posts":
            return False
        relative = "/".join(path.parts[len(self._source.parts) :])
        return not any(
            fnmatchcase(relative, pattern) or relative.startswith(pattern) for pattern in self._excluded if pattern
        )

    def inherited(self, path: Path, own: Matter) -> Matter:
        """Of the site's defaults, those of the longer path win."""
        key, fitting = self.key(path), []
        for default in map(lowered, listed(self._settings.get("defaults"))):
            scope = lowered(default.get("scope"))
            folder = str(scope.get("path") or "").strip("/").removeprefix("./")
            is_inside = folder in ("", ".") or fnmatchcase(key, f"{folder}*")  # Jekyll, too, takes a plain prefix
            if is_inside and scope.get("type", "posts") in ("posts", "post"):
                fitting.append(((len(folder), "type" in scope), lowered(default.get("values"))))
        matter: Matter = {}
        for _, values in sorted(fitting, key=lambda each: each[0]):
            matter |= values
        return matter | own

    def key(self, path: Path) -> str:
        """Its `page.path`."""
        return "/".join(self._parts(path))

    def language(self, path: Path, matter: Matter) -> str:
        return super().language(path, matter) or super().language(path, self._settings)

    def _parts(self, path: Path) -> tuple[str, ...]:
        return path.parts[len(self.folders[0].parts) :]

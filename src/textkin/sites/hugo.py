"""A Hugo project."""

import datetime
import re
from functools import cache
from pathlib import Path

from textkin.core.errors import TextkinError
from textkin.reading.formats.front_matter import Matter, split_front_matter
from textkin.sites.project import NO_POST, Project, files_in, split_off_top_level, zone_named
from textkin.sites.publication import UNREADABLE, Calendar, is_yes, listed, lowered, why_unpublished

_OF_SETTINGS = (".toml", ".yaml", ".yml", ".json")
_HANDED_DOWN = ("draft", "date", "publishdate", "pubdate", "published", "expirydate", "unpublishdate")


class Hugo(Project):
    name = "Hugo"
    endings: tuple[str, ...] = (
        ".md",
        ".markdown",
        ".mdown",
        ".html",
        ".htm",
        ".adoc",
        ".asciidoc",
        ".ad",
        ".org",
        ".rst",
        ".pandoc",
        ".pdc",
    )
    link_fields: tuple[str, ...] = ("url",)

    @classmethod
    def at(cls, root: Path) -> Hugo | None:
        files = [root / f"{name}{ending}" for name in ("hugo", "config") for ending in _OF_SETTINGS]
        main = next(filter(Path.is_file, files), None)
        # Other programs have a config.toml too.
        has_its_folders = (root / "content").is_dir() and not (root / "templates").is_dir()
        is_hugo = (main and (main.stem == "hugo" or has_its_folders)) or (root / "config" / "_default").is_dir()
        return cls(root, main) if is_hugo else None

    def __init__(self, root: Path, main_settings: Path | None = None) -> None:
        super().__init__(root)
        self._settings = settings = self._read_settings(main_settings)
        self._languages = {code: lowered(own) for code, own in lowered(settings.get("languages")).items()}
        self._default_language = str(settings.get("defaultcontentlanguage") or "en").lower()
        self._filters: dict[Path, tuple[list[str], list[str]]] = {}  # a mount's globs to include, and to exclude
        self._mounts = self._find_mounts()
        self.folders = list(self._mounts)
        dates = lowered(settings.get("frontmatter"))
        self.calendar = Calendar(
            zone_named(settings.get("timezone"), datetime.UTC),
            (*_fields(dates.get("publishdate")), *Calendar.starts[:-1], *_fields(dates.get("date")), "date"),
            (*_fields(dates.get("expirydate")), *Calendar.ends),
            is_yes(settings.get("buildfuture")),
            is_yes(settings.get("buildexpired")),
            reads_names=":filename" in str(dates).lower(),
        )
        self._indexes = cache(self._indexes_in)
        self._branch = cache(self._branch_matter)
        self._places = cache(self._place_of)
        self._bundles = cache(self._bundle_around)
        self._hidden_sections = cache(self._why_section_hidden)
        self._cascades = cache(self._cascades_over)

    def _read_settings(self, main: Path | None) -> Matter:
        settings = lowered(self.settings_in(main)) if main else {}
        for environment in ("_default", "production"):
            for path in sorted((self.root / "config" / environment).glob("*.*")):
                if path.suffix in _OF_SETTINGS and path.stem in ("hugo", "config"):
                    settings |= lowered(self.settings_in(path))
                elif path.suffix in _OF_SETTINGS and path.name.split(".")[0] in (
                    "languages",
                    "cascade",
                    "module",
                    "frontmatter",
                ):
                    kind, *language = path.stem.split(".")
                    own = self.settings_in(path)
                    own = own.get(kind, {language[0]: own} if language else own)
                    settings[kind] = lowered(settings.get(kind)) | own if isinstance(own, dict) else own
        return settings

    def _find_mounts(self) -> dict[Path, tuple[str, str]]:
        """Each folder of content, with its language if it has one, and the section that it is mounted at."""
        mounts = {}
        for mount in map(lowered, listed(lowered(self._settings.get("module")).get("mounts"))):
            component, _, section = str(mount.get("target")).strip("/").partition("/")
            matrix = lowered(lowered(mount.get("sites")).get("matrix"))
            language = str(mount.get("lang") or next(iter(listed(matrix.get("languages"))), "")).lower()
            if component == "content":
                folder = self.root / str(mount.get("source"))
                mounts[folder], self._filters[folder] = (language, section), _globs_of(mount)
        usual = self.root / str(self._settings.get("contentdir") or "content")
        own = {
            self.root / each["contentdir"]: (code, "")
            for code, each in self._languages.items()
            if each.get("contentdir")
        }
        is_usual_used = not mounts and (not own or len(own) < len(self._languages))
        return mounts | ({usual: ("", "")} if is_usual_used else {}) | own

    def posts(self) -> tuple[list[Path], list[Path]]:
        pages = list(dict.fromkeys(path for folder in self.folders for path in files_in(folder) if self._is_page(path)))
        return split_off_top_level(pages, lambda path: "/" not in self._logical_path(path)[1:])

    def why_no_post(self, path: Path) -> str | None:
        if not self._is_page(path):
            return NO_POST
        language = self.language(path, {})
        is_off = language in listed(self._settings.get("disablelanguages"))
        is_off |= not self._is_mounted(path)
        is_off |= is_yes(self._languages.get(language, {}).get("disabled"))
        if is_off or any(_matches(pattern, path.as_posix()) for pattern in listed(self._settings.get("ignorefiles"))):
            return "ignored by the site's settings"
        return self._hidden_sections(path.parent, language)

    def _is_mounted(self, path: Path) -> bool:
        mount = self._places(path.parent)[0]
        included, excluded = self._filters.get(mount, ([], []))
        below = path.parts[len(mount.parts) :]
        paths = ["/".join(below[:depth]).lower() for depth in range(1, len(below) + 1)]  # a glob may name a folder
        is_in, is_out = (any(_fits(glob, each) for glob in globs for each in paths) for globs in (included, excluded))
        return (is_in or not included) and not is_out

    def _is_page(self, path: Path) -> bool:
        """One of its own: no section's, and no attachment in a bundle."""
        bundle = self._bundles(path.parent)
        is_attachment = bundle and (path.parent != bundle or not _is_named(path, "index"))
        return path.suffix.lower() in self.endings and not is_attachment and not _is_named(path, "_index")

    def _why_section_hidden(self, lowest: Path, language: str) -> str | None:
        for folder in self._places(lowest)[1]:
            if (matter := self._branch(folder, language)) is None:
                return f"in a section {UNREADABLE}"
            own = {name: value for name, value in matter.items() if name in _HANDED_DOWN}
            if reason := why_unpublished(own, "", self.calendar):
                return f"in a section {reason}"
        return None

    def inherited(self, path: Path, own: Matter) -> Matter:
        language, matter = self.language(path, own), dict(own)
        for cascade in self._cascades(path.parent, language):
            target = lowered(cascade.get("target") or cascade.get("_target"))
            if not target or self._is_target(target, path, language):
                matter = cascade | matter
        return matter

    def _cascades_over(self, lowest: Path, language: str) -> list[Matter]:
        """The nearest first, since it wins."""
        sections = [self._branch(folder, language) or {} for folder in self._places(lowest)[1]]
        givers = (*sections, self._languages.get(language, {}), self._settings)
        return [lowered(cascade) for giver in givers for cascade in listed(giver.get("cascade"))]

    def _is_target(self, target: Matter, path: Path, language: str) -> bool:
        facts = {"kind": "page", "lang": language, "environment": "production", "path": self._logical_path(path)}
        # Before Hugo 0.123 a path had its ending.
        return all(
            _fits(str(target[name]), fact) or (name == "path" and _fits(str(target[name]), fact + path.suffix))
            for name, fact in facts.items()
            if target.get(name)
        )

    def key(self, path: Path) -> str:
        """Its `.File.Path`. Where each language has a folder, that is the same for a translation."""
        language, _ = self._mounts[self._places(path.parent)[0]]
        return f"{self.language(path, {})}:{self._path(path)}" if language else self._path(path)

    def language(self, path: Path, matter: Matter) -> str:
        if not self._languages:
            return self._default_language
        in_name = path.stem.rpartition(".")[2].lower() if "." in path.stem else ""
        if in_name in self._languages:
            return in_name
        return self._mounts[self._places(path.parent)[0]][0] or self._default_language

    def _path(self, path: Path) -> str:
        mount = self._places(path.parent)[0]
        return "/".join(filter(None, [self._mounts[mount][1], *path.parts[len(mount.parts) :]]))

    def _logical_path(self, path: Path) -> str:
        """As /posts/rye is for posts/Rye/index.fr.md."""
        bare = self._path(path).lower().removesuffix(path.suffix.lower()).removesuffix(f".{self.language(path, {})}")
        return "/" + bare.removesuffix("/index").replace(" ", "-")

    def _place_of(self, folder: Path) -> tuple[Path, list[Path]]:
        """The mount that holds a folder, and the folders from this one up to that."""
        upward = [folder, *folder.parents]
        mount = next(each for each in upward if each in self._mounts)
        return mount, upward[: upward.index(mount) + 1]

    def _bundle_around(self, lowest: Path) -> Path | None:
        """The outermost folder with an index."""
        downward = reversed(self._places(lowest)[1][:-1])
        return next(
            (folder for folder in downward if any(_is_named(each, "index") for each in self._indexes(folder))), None
        )

    def _indexes_in(self, folder: Path) -> list[Path]:
        return sorted(each for each in folder.glob("*index.*") if each.suffix.lower() in self.endings)

    def _branch_matter(self, folder: Path, language: str) -> Matter | None:
        """The front matter of a section's _index in this language. None if it cannot be read."""
        for path in self._indexes(folder):
            if _is_named(path, "_index") and self.language(path, {}) == language:
                try:
                    return lowered(split_front_matter(self.text_of(path), str(path))[0])
                except TextkinError:
                    return None
        return {}


def _is_named(path: Path, name: str) -> bool:
    return path.name.lower().partition(".")[0] == name


def _globs_of(mount: Matter) -> tuple[list[str], list[str]]:
    files = list(map(str, listed(mount.get("files"))))
    included = [*listed(mount.get("includefiles")), *(each for each in files if not each.startswith("! "))]
    excluded = [*listed(mount.get("excludefiles")), *(each[2:] for each in files if each.startswith("! "))]
    return [str(each).lstrip("/") for each in included], [str(each).lstrip("/") for each in excluded]


def _fields(value: object) -> list[str]:
    """Of the site's own sources of a date, those that are fields of front matter."""
    return [str(each).lower() for each in listed(value) if not str(each).startswith(":")]


def _matches(pattern: object, text: str) -> bool:
    try:
        return re.search(str(pattern), text) is not None
    except re.error:
        raise TextkinError(
            f"The pattern {pattern!r} in Hugo's settings cannot be read. Write it more simply."
        ) from None


def _fits(glob: str, text: str) -> bool:
    """By Hugo's globs, in which * stops at a slash and ** does not, and {a,b} is a choice."""
    signs = {
        "**": ".*",
        "*": "[^/]*",
        "?": "[^/]",
        "{": "(?:",
        "}": ")",
        ",": "|",
        "[!": "[^",
        "[": "[",
        "]": "]",
        "-": "-",
    }
    pattern = re.sub(r"\*\*|\[!|.", lambda found: signs.get(found[0]) or re.escape(found[0]), glob.lower())
    return _matches(f"^(?:{pattern})$", text)

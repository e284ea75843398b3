"""An Eleventy project. Its JavaScript is never run, so only the values that it writes out are known."""

import re
from functools import cache
from pathlib import Path

from pathspec import GitIgnoreSpec

from textkin.reading.formats.front_matter import Matter
from textkin.sites.project import NO_POST, SCRIPTS, Project, files_in, split_off_top_level
from textkin.sites.publication import Calendar, listed, lowered

_SETTINGS = (".eleventy.js", ".eleventy.cjs", *(f"eleventy.config{ending}" for ending in SCRIPTS))
_OF_DATA = (".json", *(f".11tydata{ending}" for ending in (".json", ".yaml", ".yml", *SCRIPTS)))
_COMMENT = re.compile(r"^\s*(?://.*|/\*(?s:.*?)\*/)", re.MULTILINE)


class Eleventy(Project):
    name = "Eleventy"
    endings: tuple[str, ...] = (".md", ".html", ".njk", ".liquid")
    link_fields = ("permalink",)

    @classmethod
    def at(cls, root: Path) -> Eleventy | None:
        package = root / "package.json"
        is_installed = package.is_file() and b"@11ty/eleventy" in package.read_bytes()
        files = [root / name for name in _SETTINGS if (root / name).is_file()]
        # It needs neither file. Jekyll has an _includes too, but of HTML.
        has_templates = any(each.suffix in (".njk", ".liquid") for each in root.glob("_includes/**/*"))
        is_input_folder = any((above / name).is_file() for above in root.parents[:2] for name in _SETTINGS)
        is_eleventy = (
            files or is_installed or (has_templates and not is_input_folder and not (root / "_config.yml").exists())
        )
        return cls(root, files[:1] + [package] * is_installed) if is_eleventy else None

    def __init__(self, root: Path, files: list[Path]) -> None:
        super().__init__(root)
        script = "\n".join(_COMMENT.sub("", self.text_of(file)) for file in files)
        top = root / _folder_named(script, "input", ".")
        self.folders = [top]
        self.calendar = Calendar(starts=("date",))
        self._apart = {top / _folder_named(script, name, f"_{name}") for name in ("includes", "layouts", "data")}
        self._apart.add(root / _folder_named(script, "output", "_site"))
        if formats := re.search(
            r"""[tT]emplateFormats["']?\s*[:(]\s*(\[[^]]*|["'][^"']*)""", script.replace("addTemplateFormats", "")
        ):
            self.endings = tuple(ending for ending in self.endings if ending[1:] in re.findall(r"\w+", formats[1]))
        self._ignored = self._find_ignored(script)
        self._data = cache(self._data_of)
        self._data_files = cache(
            lambda folder: {each.name for each in folder.iterdir() if each.name.endswith(_OF_DATA)}
        )

    def _find_ignored(self, script: str) -> GitIgnoreSpec:
        lines = re.findall(r"""\.ignores\.add\(\s*["'`]([^"'`]+)""", script)
        files = [self.root / ".eleventyignore", *[self.root / ".gitignore"] * ("setUseGitIgnore(false" not in script)]
        for file in dict.fromkeys(filter(Path.is_file, [*files, self.folders[0] / ".eleventyignore"])):
            folder = file.parent.relative_to(self.root).as_posix()
            rules = [line.strip() for line in self.text_of(file).split("\n") if line.strip()[:1] not in ("", "#", "!")]
            lines += [f"{folder}/{rule.removeprefix('./').lstrip('/')}" for rule in rules]
        return GitIgnoreSpec.from_lines("/" + line.removeprefix("./") for line in lines)

    def posts(self) -> tuple[list[Path], list[Path]]:
        paths = files_in(self.folders[0], lambda folder: folder not in self._apart)
        pages = [path for path in paths if self.why_no_post(path) != NO_POST]
        written = [path for path in pages if path.suffix == ".md"]
        _, at_top = split_off_top_level(
            written, lambda path: self.folders[0] in (path.parent, path.stem == "index" and path.parents[1])
        )
        return sorted(set(pages) - set(at_top)), at_top

    def why_no_post(self, path: Path) -> str | None:
        is_home = path.stem in ("index", "404") and path.parent == self.folders[0]
        if super().why_no_post(path) or is_home or path.stem == "README" or not self._apart.isdisjoint(path.parents):
            return NO_POST
        return "ignored by the site's settings" if self._ignored.match_file(self.key(path)[2:]) else None

    def inherited(self, path: Path, own: Matter) -> Matter:
        folders = [folder for folder in reversed(path.parents) if folder.is_relative_to(self.folders[0])]
        matter: Matter = {}
        tags: list[object] = []
        for given in (
            *(self._data(folder, folder.name) for folder in folders),
            self._data(path.parent, path.stem),
            own,
        ):
            matter |= given
            tags += listed(given.get("tags"))
        computed = {
            name: value for name, value in lowered(matter.get("eleventycomputed")).items() if "{" not in str(value)
        }
        return matter | computed | {"tags": tags}

    def is_post(self, path: Path, matter: Matter) -> bool:
        """A page in a template language is a list or the like, unless it is dated as a post is."""
        return "pagination" not in matter and (path.suffix == ".md" or "date" in matter or path.name[:4].isdecimal())

    def _data_of(self, folder: Path, name: str) -> Matter:
        """What the data files of a folder or a post say."""
        matter: Matter = {}
        for file in (
            folder / f"{name}{ending}" for ending in _OF_DATA if f"{name}{ending}" in self._data_files(folder)
        ):
            given = lowered(self.settings_in(file))
            if file.suffix in SCRIPTS:  # what is worked out for each post, such as data.draft, is not the folder's own
                given = {
                    key: value for key, value in given.items() if value in ("true", "false") or key in ("tags", "lang")
                }
            matter |= given
        return matter

    def key(self, path: Path) -> str:
        """Its `page.inputPath`."""
        return "./" + "/".join(path.parts[len(self.root.parts) :])


def _folder_named(script: str, name: str, default: str) -> str:
    ways = (
        rf"""\b{name}["']?\s*:\s*["'`]([^"'`]+)|set{name.title()}Directory\(\s*["'`]([^"'`]+)|--{name}[= ]([\w./-]+)"""
    )
    block = re.search(r"\bdir\s*[:=]\s*\{[^}]*", script)
    found = (block and re.search(ways, block[0])) or re.search(ways.partition("|")[2], script)
    return next(filter(None, found.groups())) if found else default

"""A folder of posts in no project that textkin knows."""

from pathlib import Path

from textkin.core.languages import LANGUAGES
from textkin.reading.formats.catalog import MARKDOWN
from textkin.reading.formats.front_matter import Matter
from textkin.sites.hugo import Hugo
from textkin.sites.project import NO_POST, Project
from textkin.sites.publication import Calendar


class Loose(Hugo):
    """Hugo's sections and languages hold, since they harm no other folder. Its bundles would: index.md is common."""

    name = ""
    endings = tuple(MARKDOWN.suffixes.split())
    link_fields = ("link", "url", "permalink")

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self._mounts, self.folders = {root: ("", "")}, [root]
        self._languages = {code: {} for code in LANGUAGES}
        self._default_language = ""
        self.calendar = Calendar(is_strict=False)

    def why_no_post(self, path: Path) -> str | None:
        folders = self._places(path.parent)[1]
        if "_drafts" in (folder.name for folder in folders):
            return "in draft"
        if path.name.startswith("_index.") or (path.stem == "README" and path.parent == self.root):
            return NO_POST
        return self._hidden_sections(path.parent, self.language(path, {}))

    def language(self, path: Path, matter: Matter) -> str:
        return Project.language(self, path, matter) or super().language(path, matter)

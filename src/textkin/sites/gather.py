"""Read a source of posts: only what is published, under the keys that a template can look up."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from textkin.core.errors import TextkinError
from textkin.core.notices import notice
from textkin.core.recipe import Recipe
from textkin.core.wording import listing, plural
from textkin.reading.corpus import Corpus
from textkin.reading.documents import Document
from textkin.reading.files import File, clean_name
from textkin.reading.formats import archives
from textkin.reading.formats.catalog import HTML, MARKDOWN, Format
from textkin.reading.gather import Gatherer
from textkin.reading.grid import Table, cell_text
from textkin.reading.read import Readable, read_by
from textkin.sites import built
from textkin.sites.pages import judge_pages
from textkin.sites.project import Project
from textkin.sites.publication import Calendar, why_unpublished
from textkin.sites.sitemap import is_sitemap, link_to
from textkin.sites.sources import Verdicts, judge, project_around, project_at


@dataclass
class Site:
    """What a source turned out to be."""

    has_own_keys: bool  # False where the user makes the links, and ids are those of any other command
    project: Project | None = None
    is_whole: bool = False  # a project's root, and not one of its folders
    is_built: bool = False
    unusual_files: Sequence[str] = ()  # inputs that a listing of the source would not take for texts

    @property
    def generator(self) -> str:
        return self.project.name if self.project else ""


def read_posts(source: Readable, recipe: Recipe, site: Site) -> Corpus:
    """What is found out about the source is noted in `site`."""
    corpus = read_by(source, recipe, lambda recipe, side_table: _SiteGatherer(recipe, side_table, site))
    settings = list(dict.fromkeys(map(str, site.project.settings_files))) if site.project else []
    inputs = replace(corpus.inputs, files=[*corpus.inputs.files, *settings], others=[*settings, *site.unusual_files])
    return replace(corpus, inputs=inputs)


def published(corpus: Corpus) -> Corpus:
    """The same rules, for what was read as any other texts are: a table, an archive, an index or a Corpus."""
    unjudged = [(row, each) for row, each in enumerate(corpus.documents) if not each.held]
    files = [each.source for _, each in unjudged if isinstance(each.source, File) and each.format in (MARKDOWN, HTML)]
    project = project_around(files)
    verdicts = judge(project, files, corpus.recipe.reading) if project else Verdicts()
    calendar, reasons = Calendar(is_strict=False), {}
    facts = corpus.metadata.rename(columns=lambda name: str(name).lower().replace("_", ""))
    facts = facts.loc[
        :,
        ~facts.columns.duplicated()
        & facts.columns.isin(["draft", "status", "permalink", "headless", *calendar.starts, *calendar.ends]),
    ]
    cells = {name: list(map(cell_text, column.tolist())) for name, column in facts.items()}
    for row, document in enumerate(corpus.documents):
        path = document.source.path if isinstance(document.source, File) else ""
        # A site's own calendar has judged its dates; the user's metadata may still call it a draft.
        names = {"draft", "published"} & set(cells) if document.held or path in verdicts.posts else cells
        *folders, name = str(document.id).split("/")
        own = why_unpublished(
            {column: cells[column][row] for column in names}, name if names is cells else "", calendar
        )
        by_place = (
            "in draft" if "_drafts" in folders else "taken for a list" if name.partition(".")[0] == "_index" else None
        )
        if reason := verdicts.left_out.get(path) or own or by_place:
            reasons[row] = reason
    _say_left_out({str(corpus.documents[row].id): reason for row, reason in reasons.items()}, verdicts.problems)
    if len(reasons) == len(corpus):
        raise TextkinError("Every post is a draft, so there is nothing to relate. Publish some first.")
    return corpus.take(np.array([row for row in range(len(corpus)) if row not in reasons])) if reasons else corpus


class _SiteGatherer(Gatherer):
    def __init__(self, recipe: Recipe, side_table: Table | None, site: Site) -> None:
        super().__init__(recipe, side_table)
        self._site, self._verdicts = site, Verdicts()

    def find(self, sources: Sequence[str]) -> list[File]:
        files = self._judged(sources)
        is_folder = os.path.isdir(sources[0])
        unusual = (file for file in files if not file.opener and not (is_folder and file.suffix in (".md", ".html")))
        left_out = self._verdicts.left_out
        self._site.unusual_files = [
            file.path for file in unusual if file.path in left_out or file.path in self._verdicts.posts
        ]
        _say_left_out(
            {file.name: left_out[file.path] for file in files if file.path in left_out}, self._verdicts.problems
        )
        kept = [file for file in files if file.path not in left_out]
        if not kept and (files or self._site.is_whole or self._site.is_built):
            why = f" Its files are {listing(dict.fromkeys(left_out.values()))}." if left_out else ""
            raise TextkinError(
                f"{listing(sources)} has no published post, so there is nothing to relate.{why} Publish some first."
            )
        return kept

    def _judged(self, sources: Sequence[str]) -> list[File]:
        """Every file that might have been a post."""
        alone = os.path.expanduser(sources[0]) if len(sources) == 1 else ""
        if os.path.isdir(alone):
            if project := project_at(root := Path(os.path.abspath(alone))):
                return self._of_project(project)
            if built.is_built(root):
                return self._of_built(built.in_folder(alone))
            if (root / "node_modules").exists():
                raise TextkinError(
                    f"{alone} is no project of Hugo, Jekyll or Eleventy. Build the site and give the folder of its "
                    "pages, or give the folder of posts."
                )
        files = super().find(sources)
        if len(files) == 1 and is_sitemap(sitemap := files[0]):
            folder = os.path.dirname(sitemap.path) or "."
            return self._of_built(built.online(sitemap) if sitemap.opener else built.in_folder(folder, sitemap))
        self._site.project = project_around(files)
        if self._site.project:
            self._verdicts = judge(self._site.project, files, self.recipe.reading)
        return files

    def _of_project(self, project: Project) -> list[File]:
        self._site.project, self._site.is_whole = project, True
        paths, alone = project.posts()
        depth = len(project.root.parts)
        files = [
            File(str(path), clean_name("/".join(path.parts[depth:])), os.path.getsize(path), False)
            for path in (*paths, *alone)
        ]
        self._verdicts = judge(project, files[: len(paths)], self.recipe.reading)
        self._verdicts.left_out |= dict.fromkeys(map(str, alone), "standing outside the site's sections")
        for file, path in zip(files, paths if self._site.has_own_keys else (), strict=False):
            file.id = project.key(path)
        return files

    def _of_built(self, site: built.BuiltSite) -> list[File]:
        self._site.is_built = True
        self._verdicts = judge_pages(site, self.recipe)
        for address, file in site.pages.items() if self._site.has_own_keys else ():
            file.id = link_to(address)
        return site.files

    def identify(
        self, file: File, alone: bool, allowance: archives.Allowance | None = None, depth: int = 0
    ) -> Iterator[tuple[File, Format]]:
        if file.path in self._verdicts.posts:
            yield file, HTML if self._site.is_built else MARKDOWN
        else:
            yield from super().identify(file, alone, allowance, depth)

    def document(self, file: File, form: Format) -> Document:
        document = super().document(file, form)
        if content := self._verdicts.posts.get(file.path):
            document.held, document.fields = content, content.fields
        return document


def _say_left_out(reasons: dict[str, str], problems: list[str]) -> None:
    for reason in dict.fromkeys(reasons.values()):
        names = [name for name, own in reasons.items() if own == reason]
        notice(f"Left out {plural(len(names), 'file')} {reason}: {listing(names)}.")
    for problem in sorted(problems)[:5]:
        notice(f"Left out: {problem}.")

"""A built site: a folder of pages, or those that a sitemap names. What is there is published, at that address."""

import os
import re
from collections import Counter
from pathlib import Path
from urllib.parse import quote, urljoin, urlsplit

from textkin.core.blocks import map_blocks
from textkin.core.errors import TextkinError
from textkin.core.recipe import Recipe
from textkin.reading.files import File, find_files, one_file
from textkin.sites.pages import LIST, NOINDEX, REDIRECT, Page, read_page
from textkin.sites.project import NO_POST
from textkin.sites.sitemap import addresses_in, beside, is_sitemap, path_of
from textkin.sites.sources import Verdicts

_ENDINGS = (".html", ".htm")
_FEEDS = ("index.xml", "feed.xml", "atom.xml", "rss.xml")
_OF_LISTS = re.compile(
    r"/(?:tags?|categor(?:y|ies)|authors?)/[^/]*/?$|/page/?\d+/?$|/(?:archives?|search|tags|categories)(?:/|\.html)?$"
)
_DOWNLOADS = 4  # at a time


class BuiltSite:
    def __init__(self) -> None:
        self.pages: dict[str, File] = {}  # by address
        self.verdicts = Verdicts()
        self.files: list[File] = []  # also those that are left out
        self._with_feeds: set[str] = set()

    @staticmethod
    def is_at(folder: Path) -> bool:
        home = folder / "index.html"
        has_home = home.is_file() and not one_file(str(home)).read(3).startswith((b"---", b"+++"))
        is_built = folder.name in ("public", "_site") or (folder / "sitemap.xml").is_file()
        return (is_built or (has_home and not any(folder.glob("*.md")))) and any(folder.rglob("*.htm*"))

    @classmethod
    def in_folder(cls, folder: str, sitemap: File | None = None) -> "BuiltSite":
        """With a sitemap, only the pages in it count: a folder keeps those of earlier builds, and of previews."""
        site, found = cls(), find_files([folder])
        site.files = [file for file in found if file.suffix in _ENDINGS]
        own = {path_of("/" + quote(file.name)): file for file in site.files}
        map_file = sitemap or next((file for file in found if file.name == "sitemap.xml" and is_sitemap(file)), None)
        mapped = addresses_in(map_file, lambda address: beside(map_file, address)) if map_file else []
        home = own["/"].read().decode(errors="replace") if "/" in own else ""
        base = _base(list(map(path_of, mapped or re.findall(r"""href=["']?([^"'\s>]+)""", home))), set(own))
        named = {path_of(address).rstrip("/"): path_of(address) for address in mapped}
        for path, file in own.items():
            spellings = [(base + each).rstrip("/") for each in (path, path.removesuffix(file.suffix))]
            address = next(filter(None, map(named.get, spellings)), None) if mapped else base + path
            if address:
                site.pages[address] = file
            else:
                site.verdicts.left_out[file.path] = "not in the sitemap"
        site._with_feeds = {
            f"{base}/{file.name}".rpartition("/")[0] for file in found if os.path.basename(file.name) in _FEEDS
        }
        if mapped and not site.pages:
            raise TextkinError(
                f"No page of {map_file and map_file.path} lies beside it. Give the built site's folder, or the "
                f"sitemap's address."
            )
        return site

    @classmethod
    def online(cls, sitemap: File) -> "BuiltSite":
        """Nothing is fetched from another host than the sitemap's own."""
        from textkin.reading.download import Answer, download, fetch

        def on_its_host(address: str) -> str:
            """A copy of a site, as a preview is, still names the real one in its sitemap."""
            return urljoin(sitemap.path, "/" + quote(path_of(address).lstrip("/")))

        def answer(address: str) -> Answer | TextkinError:
            try:
                return fetch(address)
            except TextkinError as error:
                return error

        site = cls()
        addresses = list(
            dict.fromkeys(map(on_its_host, addresses_in(sitemap, lambda other: download(on_its_host(other)))))
        )
        for address, found in zip(addresses, map_blocks(answer, addresses, "Fetching", _DOWNLOADS), strict=True):
            if isinstance(found, TextkinError):
                site.verdicts.problems.append(str(found).partition(". Check")[0])
                continue
            file = File(
                address,
                f"{urlsplit(address).path.strip('/') or 'index'}.html",
                found.file.size,
                False,
                found.file.opener,
                found.file.charset,
            )
            site.files.append(file)
            is_page = re.search(rb"(?i)<(!doctype html|html|head|title|body|p)\b", file.read(4096))
            if (
                reason := REDIRECT
                if found.is_redirected
                else NOINDEX
                if "noindex" in found.robots
                else None
                if is_page
                else NO_POST
            ):
                site.verdicts.left_out[file.path] = reason
            else:
                site.pages[path_of(address)] = file
        return site

    def judge(self, recipe: Recipe) -> Verdicts:
        addresses = {address.rstrip("/") for address in self.pages}
        parents = {address.rpartition("/")[0] for address in addresses if not _OF_LISTS.search(address)}
        reading = recipe.reading

        def verdict(address: str) -> Page | str:
            bare = address.rstrip("/")
            if not bare or _OF_LISTS.search(address) or bare in self._with_feeds or re.search(r"/404(\.html)?$", bare):
                return LIST
            try:
                page = read_page(self.pages[address], address, addresses, reading)
            except TextkinError as error:
                self.verdicts.problems.append(str(error).partition(". Mend")[0])
                return "unreadable"
            return LIST if isinstance(page, Page) and bare in parents and not page.is_dated else page

        found = dict(
            zip(self.pages, map_blocks(verdict, list(self.pages), "Reading pages", recipe.threads), strict=True)
        )
        pages = {address: page for address, page in found.items() if isinstance(page, Page)}
        are_posts_dated = 2 * sum(page.is_dated for page in pages.values()) > len(pages)
        depth = min((address.rstrip("/").count("/") for address in pages), default=0)
        for address, page in found.items():
            path = self.pages[address].path
            if isinstance(page, str):
                self.verdicts.left_out[path] = page
            elif are_posts_dated and not page.is_dated and address.rstrip("/").count("/") == depth:
                self.verdicts.left_out[path] = NO_POST  # as an About page
            else:
                self.verdicts.posts[path] = page.content._replace(
                    fields={**page.content.fields, "link": link_to(address)}
                )
        return self.verdicts


def link_to(address: str) -> str:
    return quote(address, safe="/+@,;=:~!$&*")


def _base(linked: list[str], own: set[str]) -> str:
    """The folder of its host that the site lies in, such as /blog: what its links have before its pages' own paths."""
    votes: Counter[str] = Counter()
    for path in (each for each in linked if each.startswith("/")):
        starts = (found.start() for found in re.finditer("/(?=.)", path))
        votes.update(
            [path[:start] for start in starts if not own.isdisjoint(path[start:] + end for end in ("", "/", ".html"))][
                :1
            ]
        )
    return max(votes, key=votes.__getitem__, default="")

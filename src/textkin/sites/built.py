"""A built site: a folder of pages, or those that a sitemap names. What is there is published, at that address."""

import os
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, urljoin

from textkin.core.blocks import map_blocks
from textkin.core.errors import TextkinError
from textkin.reading.files import File, find_files, one_file
from textkin.sites.project import NO_POST
from textkin.sites.sitemap import addresses_in, beside, hrefs_in, is_sitemap, path_of
from textkin.sites.sources import Verdicts

REDIRECT, NOINDEX = "redirected", "marked noindex"
_OUTPUT_FOLDERS = ("public", "_site", "dist", "output", "www")
_FEEDS = ("index.xml", "feed.xml", "atom.xml", "rss.xml")
_START_OF_A_PAGE = re.compile(rb"(?i)<(!doctype html|html|head|title|body|p)\b")
_DOWNLOADS = 4  # at a time


@dataclass
class BuiltSite:
    files: list[File] = field(default_factory=list)  # also those that are left out
    pages: dict[str, File] = field(default_factory=dict)  # by address
    verdicts: Verdicts = field(default_factory=Verdicts)
    base: str = ""  # the folder of its host that it lies in, such as /blog
    is_mapped: bool = False  # by a sitemap
    with_feeds: set[str] = field(default_factory=set)  # the addresses that have a feed of their own


def is_built(folder: Path) -> bool:
    if any(folder.glob("*.md")) and folder.name not in _OUTPUT_FOLDERS:
        return False
    homes = (each for pattern in ("index.html", "*/index.html", "*/*/index.html") for each in folder.glob(pattern))
    if home := next(homes, None):
        is_source = one_file(str(home)).read(3).startswith((b"---", b"+++"))
        return not is_source and (home.parent == folder or not any(folder.rglob("*.md")))
    return (folder.name in _OUTPUT_FOLDERS or (folder / "sitemap.xml").is_file()) and any(folder.rglob("*.htm*"))


def in_folder(folder: str, sitemap: File | None = None) -> BuiltSite:
    """With a sitemap, only the pages in it count: a folder keeps those of earlier builds, and of previews."""
    found = find_files([folder])
    site = BuiltSite([file for file in found if file.suffix in (".html", ".htm")])
    own = {path_of("/" + quote(file.name)): file for file in site.files}
    sitemap = sitemap or next((file for file in found if file.name == "sitemap.xml" and is_sitemap(file)), None)
    mapped = list(map(path_of, addresses_in(sitemap, lambda address: beside(sitemap, address)))) if sitemap else []
    site.is_mapped = bool(mapped)
    site.base = _base(mapped or (list(map(path_of, hrefs_in(own["/"]))) if "/" in own else []), set(own))
    named = {address.rstrip("/"): address for address in mapped}
    for path, file in own.items():
        spellings = [(site.base + each).rstrip("/") for each in (path, path.removesuffix(file.suffix))]
        if address := next(filter(None, map(named.get, spellings)), None) if mapped else site.base + path:
            site.pages[address] = file
        else:
            site.verdicts.left_out[file.path] = "not in the sitemap"
    feeds = (file for file in found if os.path.basename(file.name) in _FEEDS)
    site.with_feeds = {f"{site.base}/{file.name}".rpartition("/")[0] for file in feeds}
    if sitemap and not site.pages:
        raise TextkinError(
            f"No page of {sitemap.path} lies beside it. Give the built site's folder, or the sitemap's address."
        )
    return site


def _base(linked: list[str], own: set[str]) -> str:
    """What most of a site's links have before its pages' own paths."""
    votes: Counter[str] = Counter()
    for path in (each for each in linked if each.startswith("/")):
        for slash in re.finditer("/(?=.)", path):
            if not own.isdisjoint(path[slash.start() :] + end for end in ("", "/", ".html")):
                votes[path[: slash.start()]] += 1
                break
    return max(votes, key=votes.__getitem__, default="")


def online(sitemap: File) -> BuiltSite:
    """Pages are asked of the sitemap's own host alone."""
    from textkin.reading.download import download, fetch

    site = BuiltSite(base=path_of(sitemap.path).rpartition("/")[0], is_mapped=True)

    def on_its_host(address: str) -> str:
        """A copy of a site, as a preview is, still names the real one in its sitemap."""
        return urljoin(sitemap.path, "/" + quote(path_of(address).lstrip("/")))

    def page_at(address: str) -> File | None:
        try:
            answer = fetch(address)
        except TextkinError as error:
            site.verdicts.problems.append(str(error).partition(". Check")[0])
            return None
        file = answer.file
        file.name, file.id, file.suffix = path_of(address), path_of(address).strip("/") or "index", ".html"
        if answer.is_redirected or "noindex" in answer.robots:
            site.verdicts.left_out[file.path] = REDIRECT if answer.is_redirected else NOINDEX
        elif not _START_OF_A_PAGE.search(file.read(4096)):
            site.verdicts.left_out[file.path] = NO_POST
        return file

    named = addresses_in(sitemap, lambda other: download(on_its_host(other)))
    addresses = list(dict.fromkeys(map(on_its_host, named)))
    site.files = list(filter(None, map_blocks(page_at, addresses, "Fetching", _DOWNLOADS)))
    site.pages = {file.name: file for file in site.files if file.path not in site.verdicts.left_out}
    return site

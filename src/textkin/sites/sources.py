"""Find the project that some files belong to, and read the posts that it publishes."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from textkin.core.errors import TextkinError
from textkin.core.settings import Reading
from textkin.reading.content import Content
from textkin.reading.decoding import decode_file
from textkin.reading.files import File
from textkin.reading.formats.front_matter import fields_of, split_front_matter, was_missed
from textkin.reading.formats.markdown import rendered
from textkin.sites.eleventy import Eleventy
from textkin.sites.hugo import Hugo
from textkin.sites.jekyll import Jekyll
from textkin.sites.loose import Loose
from textkin.sites.project import NO_POST, Project
from textkin.sites.publication import UNREADABLE, lowered, why_unpublished

_FOLDERS_UP = 6  # from the posts to their project
_BARE_HEADER = re.compile(r"(?:\w+:.*\n)+")  # as Pelican has it, with no rules around it
_LINK_FIELDS = ("link", "url", "permalink")


@dataclass
class Verdicts:
    """Both by each file's path. A file in neither is no matter for a site's rules."""

    posts: dict[str, Content] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)  # with why
    problems: list[str] = field(default_factory=list)


def project_at(root: Path) -> Project | None:
    return Hugo.at(root) or Eleventy.at(root) or Jekyll.at(root)


def project_around(files: Sequence[File]) -> Project | None:
    """None if they are not files on disk."""
    paths = [Path(os.path.abspath(file.path)) for file in files if not file.opener]
    if not paths:
        return None
    top = Path(os.path.commonpath({path.parent for path in paths}))
    for root in [top, *top.parents][:_FOLDERS_UP]:
        project = project_at(root)
        if project and any(path.suffix.lower() in project.endings and project.holds(path) for path in paths):
            return project
    return Loose(top)


def judge(project: Project, files: Sequence[File], reading: Reading) -> Verdicts:
    verdicts = Verdicts()
    for file in files:
        path = Path(os.path.abspath(file.path))
        is_of_a_post = file.suffix in project.endings
        if file.opener or (not is_of_a_post and (file.asked_for or isinstance(project, Loose))):
            continue
        found = project.why_no_post(path) if project.holds(path) else NO_POST
        post = found or _read_post(project, path, file, reading, verdicts.problems)
        if isinstance(post, str):
            verdicts.left_out[file.path] = post
        else:
            verdicts.posts[file.path] = post
    if isinstance(project, Loose):
        _leave_out_attachments(files, verdicts)
    return verdicts


def _read_post(project: Project, path: Path, file: File, reading: Reading, problems: list[str]) -> Content | str:
    """The post, or why it is left out."""
    try:
        decoded = decode_file(file, reading)
        own, body = split_front_matter(decoded.with_newlines, file.path)
    except TextkinError as error:
        problems.append(str(error).partition(". Mend it")[0].removesuffix("."))
        return UNREADABLE
    if not own and was_missed(body):
        return UNREADABLE
    if not own and (header := _BARE_HEADER.match(body)) and re.search(r"(?im)^title:", header[0]):
        own, body = dict(re.findall(r"(?m)^(\w+): *(.*)", header[0])), body[header.end() :]
    matter = project.inherited(path, lowered(own))
    name = path.parent.name if path.name.startswith("index.") else path.name
    if reason := why_unpublished(matter, name, project.calendar):
        return reason
    if not project.is_post(path, matter):
        return NO_POST
    fields = {name: value for name, value in fields_of(matter).items() if name not in _LINK_FIELDS}
    # A link with template code in it is the generator's to work out.
    links = (
        link
        for link in map(matter.get, project.link_fields)
        if isinstance(link, str) and link.strip("~") not in ("", "null")
    )
    fields["link"] = next((link for link in links if "{" not in link and "/:" not in link), None)
    if project.name and fields["link"] and "//" not in fields["link"]:  # it starts at the site's root
        fields["link"] = "/" + fields["link"].lstrip("/")
    fields["language"] = project.language(path, matter) or None
    text, notes = rendered(body, file, reading)
    return Content(text, fields, decoded.encoding, (*decoded.notes, *notes))


def _leave_out_attachments(files: Sequence[File], verdicts: Verdicts) -> None:
    """What lies beside an unpublished index.md is its own, and no more public than it is."""

    def indexed(paths: Sequence[str]) -> set[str]:
        return {os.path.dirname(path) for path in paths if os.path.basename(path).startswith("index.")}

    hidden = indexed([path for path, why in verdicts.left_out.items() if why != NO_POST]) - indexed(
        list(verdicts.posts)
    )
    for file in files:
        if "/" in file.name and os.path.dirname(file.path) in hidden and file.path not in verdicts.left_out:
            verdicts.posts.pop(file.path, None)
            verdicts.left_out[file.path] = "beside an unpublished index"

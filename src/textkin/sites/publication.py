"""What front matter says of whether a post is published. The rules of every generator count for all of them."""

import datetime
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import dateutil.parser

from textkin.reading.formats.front_matter import Matter

UNREADABLE = "whose front matter cannot be read"
_NO = ("false", "no", "off", "0", "f", "n")
_UNSET = ("", "none", "null", "~", "undefined", "nan", "<na>")
_DAY_IN_NAME = re.compile(r"(\d{4})-(\d\d?)-(\d\d?)\b")


def is_yes(value: object) -> bool:
    """Whatever is not plainly no: a draft that a script decides on may be one."""
    return str(value).strip().lower() not in (*_NO, *_UNSET)


def is_no(value: object) -> bool:
    return str(value).strip().lower() in _NO


def lowered(settings: object) -> Matter:
    """Hugo takes its keys in any letter case."""
    return {str(key).lower(): value for key, value in settings.items()} if isinstance(settings, dict) else {}


def listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [] if value in (None, "") else [value]


@dataclass(frozen=True)
class Calendar:
    """When a site publishes a post, and when it takes it down."""

    zone: datetime.tzinfo = datetime.UTC  # of a date that names none
    starts: tuple[str, ...] = ("publishdate", "pubdate", "published", "date")  # the first that a post has counts
    ends: tuple[str, ...] = ("expirydate", "unpublishdate")
    shows_future: bool = False
    shows_expired: bool = False
    reads_names: bool = True  # a file's name may begin with its date
    is_strict: bool = True  # a date that cannot be read keeps its post out
    now: datetime.datetime = field(default_factory=lambda: datetime.datetime.now(datetime.UTC))

    def why_hidden(self, matter: Matter, name: str) -> str | None:
        try:
            start = self.start(matter, name)
            end = next(self._moments(list(map(matter.get, self.ends))), None)
        except ValueError, OverflowError:
            return UNREADABLE if self.is_strict else None
        if start and start > self.now and not self.shows_future:
            return "dated in the future"
        return "expired" if end and end <= self.now and not self.shows_expired else None

    def start(self, matter: Matter, name: str) -> datetime.datetime | None:
        in_name = _DAY_IN_NAME.match(name) if self.reads_names else None
        return next(self._moments([*map(matter.get, self.starts), in_name and in_name[0]]), None)

    def _moments(self, values: list[object]) -> Iterator[datetime.datetime]:
        for value in map(str, filter(None, values)):
            if not re.search(r"\d{4}", value) or value.startswith("0001"):  # such as true, Created, or Hugo's zero
                continue
            try:
                moment = datetime.datetime.fromisoformat(value)
            except ValueError:
                moment = dateutil.parser.parse(
                    value, default=datetime.datetime(2000, 1, 1), tzinfos=lambda _, offset: offset
                )
            yield moment if moment.tzinfo else moment.replace(tzinfo=self.zone)


def why_unpublished(matter: Matter, name: str, calendar: Calendar) -> str | None:
    """None for a post that readers can see. The keys of `matter` are in lower case."""
    has_hiding_status = str(matter.get("status")).strip().lower() in ("draft", "hidden", "private", "skip")
    if is_yes(matter.get("draft")) or is_no(matter.get("published")) or has_hiding_status:
        return "in draft"
    build = lowered(matter.get("build") or matter.get("_build"))
    is_unbuilt = any(is_no(value) or value in ("never", "link") for value in map(build.get, ("render", "list")))
    is_excluded = str(matter.get("eleventyexcludefromcollections")).lower() == "true"
    if is_unbuilt or is_excluded or is_yes(matter.get("headless")) or is_no(matter.get("permalink")):
        return "not rendered or not listed"
    return calendar.why_hidden(matter, name)

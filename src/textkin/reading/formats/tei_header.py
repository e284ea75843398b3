"""What a TEI file says of its work."""

from collections.abc import Iterator
from typing import Any

from lxml import etree

from textkin.reading.formats.xml import first_string, string_of
from textkin.reading.values import year_in

_OF_PEOPLE = ("{*}author", "{*}editor", "{*}persName", "{*}person", "{*}respStmt", "{*}name")
_OF_OWNERS = ("{*}acquisition", "{*}provenance", "{*}bindingDesc", "{*}additional")  # of a manuscript
_OF_COPIES = ("digitalsource", "printsource", "originalsource", "unspecified")
_WRITTEN_LONG_BEFORE = 10  # years, from which DraCor dates a play by its writing


def header_fields(root: Any) -> dict[str, Any]:
    header = root.find("{*}teiHeader")
    if header is None:
        return {}
    authors = header.findall("{*}fileDesc/{*}titleStmt/{*}author") or header.findall(".//{*}titleStmt/{*}author")[:1]
    for author in authors:
        etree.strip_elements(author, "{*}idno", "{*}note", with_tail=False)
    names = "; ".join(dict.fromkeys(filter(None, map(_name, authors))))
    date = _date(root, header)
    genres = (term for term in header.iter("{*}term") if "genre" in term.get("type", "").lower())
    return {
        "title": first_string(header, ".//{*}titleStmt/{*}title", ".//{*}title"),
        "author": (names or None) if authors else first_string(header, ".//{*}author"),
        "date": date,
        "year": year_in(date or ""),
        "genre": first_string(header, ".//{*}genre") or next(map(string_of, genres), None),
    }


def _name(author: Any) -> str | None:
    name = author.find("{*}persName")
    return " ".join(" ".join((author if name is None else name).itertext()).split()) or None


def _date(root: Any, header: Any) -> str | None:
    """The work's own. Those of its author, of a reprint and of the electronic edition are worse than none."""
    return next((date for date in _dates(root, header) if date and year_in(date)), None)


def _dates(root: Any, header: Any) -> Iterator[str | None]:
    sources = [
        each
        for each in header.iterfind(".//{*}sourceDesc//{*}date")
        if next(each.iterancestors(*_OF_PEOPLE, *_OF_OWNERS), None) is None
    ]
    kinds = [{bibl.get("type", "").lower() for bibl in each.iterancestors("{*}bibl")} for each in sources]
    yield from (_value(each) for each, kind in zip(sources, kinds, strict=True) if "firstedition" in kind)
    yield from (_value(each) for each in header.iterfind(".//{*}creation//{*}date"))
    yield from (_value(each) for each in header.iterfind(".//{*}correspAction[@type='sent']/{*}date"))
    yield from (_value(each) for each in header.iterfind(".//{*}origDate"))
    yield _of_events([*header.iterfind(".//{*}event"), *root.iterfind("{*}standOff//{*}event")])
    yield from (_value(each) for each, kind in zip(sources, kinds, strict=True) if kind.isdisjoint(_OF_COPIES))
    yield from (_value(each) for each in root.iterfind("{*}text/{*}front//{*}docDate"))


def _of_events(events: list[Any]) -> str | None:
    """As DraCor dates a play: by its printing or first night, whichever came first."""
    years = {each.get("type"): int(year) for each in events if (year := year_in(_value(each)))}
    public = min((years[kind] for kind in ("print", "premiere") if kind in years), default=None)
    written = years.get("written")
    chosen = written if public is None or (written and written < public - _WRITTEN_LONG_BEFORE) else public
    return f"{chosen:04}" if chosen else None


def _value(date: Any) -> str:
    return next(filter(None, map(date.get, ("when", "value", "from", "notBefore", "notAfter"))), None) or string_of(
        date
    )

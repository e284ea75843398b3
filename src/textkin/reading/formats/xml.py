"""Parse XML safely, and search it with XPath that need not know its namespace."""

import re
from collections.abc import Sequence
from html.entities import html5
from typing import Any

from lxml import etree

from textkin.core.errors import TextkinError
from textkin.core.wording import option
from textkin.reading.formats.markup import DEEPEST

_NAMED_CHARACTER = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos);)([A-Za-z]\w*);")
_ENTITY = re.compile(rb"<!\[CDATA\[.*?\]\]>|" + _NAMED_CHARACTER.pattern, re.DOTALL)
# A string, an attribute or axis that has no default namespace, or the name of an element.
_XPATH_TOKEN = re.compile(
    r"""("[^"]*"|'[^']*'|(?:@|\$|attribute::)\s*[\w.:*-]+|[\w.-]+\s*(?:\(|::)|\d[\d.]*)"""
    r"|(?:([^\W\d][\w.-]*|\*):(?!:))?([^\W\d][\w.-]*)"
)


def parse_xml(markup: bytes, origin: str, encoding: str | None = None) -> Any:
    """Nothing outside the markup is ever fetched or read. HTML's named characters are understood."""
    if b"&" in markup and _NAMED_CHARACTER.search(markup):
        declared = set(re.findall(rb"<!ENTITY\s+(\w+)", markup))
        markup = _ENTITY.sub(lambda found: _numbered(found, declared), markup)
    parser = etree.XMLParser(
        encoding=encoding,
        resolve_entities="internal",
        no_network=True,
        load_dtd=False,
        huge_tree=True,
        collect_ids=False,
    )
    start = markup.lstrip() if markup[:1].isspace() else markup
    try:
        root = etree.fromstring(start, parser)
    except etree.XMLSyntaxError as error:
        problem, line = re.sub(r", line \d+, column \d+$", "", error.msg), error.lineno or 1
    else:
        undefined = [entry for entry in parser.error_log if entry.type_name == "WAR_UNDECLARED_ENTITY"]
        if not undefined:
            return root
        problem, line = undefined[0].message, undefined[0].line
    if "depth" in problem:
        problem = f"elements are nested more than {DEEPEST} deep"
    elif "not defined" in problem:
        problem += " (outside entities are never read)"
    line += markup.count(b"\n", 0, len(markup) - len(start))
    raise TextkinError(
        f"{origin}, line {line}: this is not usable XML: {problem.strip()}. Mend it, "
        f"or give {option('skip_bad', True)}."
    )


def _numbered(found: re.Match[bytes], declared: set[bytes]) -> bytes:
    characters = found[1] and found[1] not in declared and html5.get(found[1].decode() + ";")
    return b"".join(b"&#%d;" % ord(each) for each in characters) if characters else found[0]


def search(root: Any, path: str, flag: str) -> list[Any]:
    """The elements or strings that the XPath finds. Names match in any namespace, and prefixes are ignored."""
    namespace = etree.QName(root).namespace
    try:
        # Most files have one namespace or none, and then plain name tests are many times faster.
        found = root.xpath(_rewritten(path, "own:{}" if namespace else "{}"), namespaces={"own": namespace or "-"})
        if not found or re.search(r"(?<![\w@:])(?!tei:)\w+:\w", path):
            found = root.xpath(_rewritten(path, "*[local-name()='{}']"))
    except etree.XPathError as error:
        raise TextkinError(f"{flag} {path} is not valid XPath ({error}). An example is //sp/l.") from None
    if isinstance(found, float) and found.is_integer():
        return [str(int(found))]
    return found if isinstance(found, list) else [str(found)]


def _rewritten(path: str, name_test: str) -> str:
    def rewrite(token: re.Match[str]) -> str:
        before = path[: token.start()].rstrip()
        follows_operand = bool(before) and before[-1] not in "/([,|=<>+:!" and not re.search(r"\s(and|or)$", before)
        return token[0] if token[1] or follows_operand else name_test.format(token[3])

    return _XPATH_TOKEN.sub(rewrite, re.sub(r"\b(and|or)\(", r"\1 (", path))


def extra_fields(root: Any, declarations: Sequence[str]) -> dict[str, str | None]:
    """For each NAME=XPATH, the first text that it finds."""
    fields = {}
    for declaration in declarations:
        name, equals, path = declaration.partition("=")
        if not equals or not re.fullmatch(r"[\w .-]+", name):
            raise TextkinError(f"{option('field', declaration)} needs a name and an XPath, as in genre=//genre.")
        fields[name.strip()] = next(filter(None, map(string_of, search(root, path, option("field")))), None)
    return fields


def string_of(node: Any) -> str:
    """An element's or attribute's text on one line."""
    return " ".join((node if isinstance(node, str) else "".join(node.itertext())).split())


def first_string(element: Any, *paths: str) -> str | None:
    """The first text that is found at one of these ElementTree paths."""
    texts = (string_of(found) for path in paths for found in element.iterfind(path))
    return next(filter(None, texts), None)


def serialized(root: Any) -> bytes:
    return etree.tostring(root, encoding="utf-8", with_tail=False)

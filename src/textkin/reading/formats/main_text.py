"""The main part of a web page: its story, without comments, promotions and the like."""

from typing import Any

from lxml import etree

from textkin.core.wording import option
from textkin.reading.remarks import Note

_TRIMMINGS = """
    comment comments commentlist comment-list comments-area comment-respond disqus_thread promo promotion advert
    advertisement ad ads sidebar related related-posts share sharing sharedaddy social newsletter subscribe cookie
    cookies cookie-banner breadcrumb breadcrumbs menu navbar navigation pagination footer site-footer site-header
    masthead banner contentinfo complementary skip-link sr-only visually-hidden screen-reader-text
""".split()  # noqa: SIM905
_NAMES = frozenset(_TRIMMINGS)
_NEVER_READ = ("aside", "nav", "footer", "script", "style", "noscript", "template", "head")
_CANDIDATES = etree.XPath("//article | //main | //*[@role='main']")
_LENGTH = etree.XPath("string-length(normalize-space())")
_LEAST_SHARE = 0.5  # of a page's text, for a part to stand for the whole


def kinds_of(element: Any) -> set[str]:
    """The words by which an element says what it is."""
    said = " ".join(filter(None, map(element.get, ("class", "id", "role", "epub:type"))))
    return {word.removeprefix("doc-") for word in said.lower().split()}


def main_part(root: Any) -> tuple[Any, tuple[Note, ...]]:
    """The smallest article or main that holds most of the text, or else the page. Trimmings leave the tree."""
    for banner in root.xpath("/html/body/header[.//nav or .//a]"):
        banner.tag = "nav"
    etree.strip_elements(root, *_NEVER_READ, with_tail=False)
    before = _LENGTH(root)
    for element in list(root.iter("div", "section", "article", "ul", "ol", "form", "header")):
        is_hidden = element.get("hidden") is not None
        if (is_hidden or not _NAMES.isdisjoint(kinds_of(element))) and not _holds_the_story(element, before):
            element.clear(keep_tail=True)
    length = _LENGTH(root)
    sizes = {each: _LENGTH(each) for each in _CANDIDATES(root)}
    enough = [each for each, size in sizes.items() if size > _LEAST_SHARE * length or (each.tag == "main" and size)]
    articles = [each for each in enough if each.tag == "article"]
    # An article among others of its kind is one of a list, and the page is the list.
    if sum(each.tag == "article" and size > 0 for each, size in sizes.items()) > 1:
        enough = [each for each in enough if each not in articles or each.find(".//h1") is not None]
    main = min(enough, key=sizes.__getitem__, default=root)
    if sizes.get(main, length) >= before:
        return main, ()
    return main, (Note("main text", f"only the main part of the page is read; {option('select', '//body')} reads all"),)


def _holds_the_story(element: Any, whole: float) -> bool:
    """A wrapper of the whole page may be named for what it also holds, and comments may outrun their story."""
    if element.find(".//main") is not None:
        return True
    share = _LENGTH(element) / (whole or 1)
    return share > 0.95 or (element.find(".//h1") is not None and share > _LEAST_SHARE)

"""Word documents: the main text, with tracked changes accepted."""

from textkin.core.recipe import Recipe
from textkin.reading.content import Content
from textkin.reading.files import File
from textkin.reading.formats.archives import opened_zip
from textkin.reading.formats.markup import BLOCK, CHOSEN, INLINE, Roles
from textkin.reading.formats.xml import first_string, parse_xml, serialized

_ROLES = Roles.of({BLOCK | CHOSEN: "p"}, other=INLINE)
_AS_TEXT = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}


def read_docx(file: File, recipe: Recipe) -> Content:
    with opened_zip(file, "a Word document") as archive:
        names = archive.namelist()
        main = next((name for name in names if name.startswith("word/document")), "word/document.xml")
        root = parse_xml(archive.read(main), file.path)
        facts = parse_xml(archive.read("docProps/core.xml"), file.path) if "docProps/core.xml" in names else root[:0]
    for element in list(root.iter("{*}del", "{*}moveFrom", "{*}Fallback")):
        element.clear()
    for element in root.iter("{*}*"):
        name, element.tail = element.tag.rpartition("}")[2], None
        if name != "t":
            element.text = _AS_TEXT.get(name)
    # The creator is whoever typed the file, so it is not taken for the author.
    fields = {name: first_string(facts, f"{{*}}{name}") for name in ("title", "creator") if len(facts)}
    return Content(_ROLES.text(serialized(root)), fields)

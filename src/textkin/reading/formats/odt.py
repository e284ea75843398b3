"""OpenDocument texts: the body, with tracked changes accepted."""

from lxml import etree

from textkin.core.settings import Reading
from textkin.reading.content import Content
from textkin.reading.files import File
from textkin.reading.formats.archives import opened_zip
from textkin.reading.formats.footnotes import footnotes_left_out
from textkin.reading.formats.paragraphs import BLOCK_EDGE, as_lines
from textkin.reading.formats.xml import first_string, parse_xml

_STYLESHEET = f"""
<stylesheet version="1.0" xmlns="http://www.w3.org/1999/XSL/Transform"
    xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
    xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0"
    xmlns:svg="urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0">
  <output method="text" encoding="utf-8"/>
  <param name="footnotes"/>
  <template match="/"><apply-templates select="*/office:body"/></template>
  <template match="text:p|text:h">{BLOCK_EDGE}<apply-templates/>{BLOCK_EDGE}</template>
  <template match="text:s|text:tab|text:line-break"><value-of select="' '"/></template>
  <template match="text:note"><apply-templates select="text:note-body[$footnotes]"/></template>
  <template match="text:tracked-changes|text:ruby-text|text:hidden-text|text:section[@text:display='none']
    |office:annotation|office:binary-data|svg:title|svg:desc"/>
</stylesheet>"""
_marked_text = etree.XSLT(etree.XML(_STYLESHEET))


def read_odt(file: File, reading: Reading) -> Content:
    with opened_zip(file, "an OpenDocument text") as archive:
        root = parse_xml(archive.read("content.xml"), file.path)
        facts = parse_xml(archive.read("meta.xml"), file.path) if "meta.xml" in archive.namelist() else root[:0]
    fields = {name: first_string(facts, f".//{{*}}{name}") for name in ("title", "creator") if len(facts)}
    text = as_lines(bytes(_marked_text(root, footnotes="true()" if reading.footnotes else "false()")))
    is_cut = not reading.footnotes and root.find(".//{*}note") is not None
    return Content(text, fields, notes=(footnotes_left_out(),) if is_cut else ())

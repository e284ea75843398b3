import random

import pytest
from helpers import texts_of
from lxml import etree
from test_formats import zipped

import textkin as tk

HEADER = """<teiHeader><fileDesc><titleStmt><title>The <hi>Mill</hi></title>
<author><persName><forename>George</forename><surname>Eliot</surname></persName></author></titleStmt>
<publicationStmt><p>licence</p><date>2020</date></publicationStmt>
<sourceDesc><bibl><date when="1860-04-04">April</date></bibl><genre>novel</genre></sourceDesc></fileDesc></teiHeader>"""


@pytest.fixture(params=["", ' xmlns="http://www.tei-c.org/ns/1.0"'])
def tei(request, folder):
    def write(body, prolog=""):
        text = f"<text><front><p>preface</p></front><body>{body}</body></text>"
        return folder({"Name_Book.xml": f"{prolog}<TEI{request.param}>{HEADER}{text}</TEI>"})

    return write


def text_of(source, **settings):
    (text,) = texts_of(source, **settings).values()
    return text


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<l>day</l><l>night</l>", "day night"),
        ("<p><hi>W</hi>hen <hi rend='a>b'>it</hi> <hi>is</hi></p>", "When it is"),
        ("<p>beau-<lb/>tiful beau-\n  <pb/><fw>12</fw><lb/>tiful beau¬<lb/>tiful beau-\ntiful</p>", "beautiful " * 4),
        ("<p>beau\n<lb break='no'/>\n tiful BEAU-<lb break='no'/>TIFUL</p>", "beautiful BEAUTIFUL"),
        ("<p>ne<g ref='char:EOLhyphen'/>cessary ne∣cessary</p>", "necessary necessary"),
        ("<p>one<lb/>two Anglo-<lb/>Saxon well-known dash -<lb/>on</p>", "one two Anglo- Saxon well-known dash - on"),
        ("<l>day-</l><l>night</l>", "day- night"),
        (
            "<p><app><rdg>no</rdg><rdgGrp><rdg>no</rdg><lem>yes</lem></rdgGrp></app> <app><note>no</note><rdg>one</rdg></app></p>",
            "yes one",
        ),
        (
            "<p><expan>O<ex>ur</ex> <hi>Lady</hi></expan> w<subst><del>a</del> <add>o</add></subst>rd</p>",
            "Our Lady word",
        ),
        ("<p><w>is</w> <w join='left'>n't</w><w join='right'>to</w>\n<w>day</w><w>here</w></p>", "isn't today here"),
        ("<p><forename>Ann</forename><surname>Vale</surname>'s <country>Spain</country>'s</p>", "Ann Vale's Spain's"),
        ("<u>yes</u><u>no</u>", "yes no"),
        ("<p>l<choice>\n<sic>i</sic>\n<corr>o</corr>\n</choice>ve</p>", "love"),
        ("<p><app><rdg>a</rdg><lem>b</lem></app> <subst><del>c</del> <add>d</add></subst></p>", "b d"),
        ("<sp><speaker>KING</speaker><p>Go.<note>gloss <p>deep</p></note>Now</p></sp>", "Go. Now"),
        ("<p>s<gap>\n<desc>•••</desc>\n</gap>k</p>", "sk"),
        ("<p><w>to</w><w>day</w><pc>.</pc></p>", "to day ."),
        ("<p>a<!-- <p> - > --> b<?pi <p>?>c</p>", "a bc"),
        ("<p><![CDATA[a <b> &eacute;]]></p>", "a <b> &eacute;"),
        ("<p>caf&eacute; &#233; &amp;amp; &lt;</p>", "café é &amp; <"),
        ("<floatingText><body><p>once</p></body></floatingText>", "once"),
    ],
)
def test_tei_reads_as_a_person_would(tei, body, text):
    assert text_of(tei(body)) == text.strip()


def test_the_header_wins_over_the_name(tei):
    facts = tk.read(tei("<p>x</p>")).metadata.iloc[0].to_dict()
    assert facts == {
        "title": "The Mill",
        "author": "George Eliot",
        "date": "1860-04-04",
        "year": 1860,
        "genre": "novel",
    }


@pytest.mark.parametrize(
    ("form", "text"),
    [(None, "loues the"), ("lemma", "love the"), ("regularized", "loves the"), ("original", "loues ye")],
)
def test_word_forms(tei, form, text):
    body = "<w lemma='love' reg='loves'>lo<hi>u</hi>es</w> <choice><orig>ye</orig><reg>the</reg></choice>"
    assert text_of(tei(body), word_form=form) == text


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("//l|//sp", "one two three"),
        ("//sp | //sp/l", "one two three"),
        ("//tei:sp[@who='a' and l]/l[2]", "two"),
        ("//div[not(sp/@who = 'x')]//l[contains(., 't') or position() = 1]", "one two three"),
        ("//speaker", "A"),
        ("/TEI/text/front", "preface"),
        ("//sp/@who", "a b"),
        ("//l/text()", "one two three"),
    ],
)
def test_select(tei, path, text):
    body = "<div><sp who='a'><speaker>A</speaker><l>one</l><l>two<note>no</note></l></sp><sp who='b'><l>three</l></sp></div>"
    assert text_of(tei(body), select=path) == text


def test_fields(tei):
    corpus = tk.read(
        tei("<l>a</l><l n='7'>b</l>"), field=["kind=//genre", "lines=count(//l)", "n=//l/@n"], where="lines>1"
    )
    assert corpus.metadata[["kind", "lines", "n"]].values.tolist() == [["novel", 2, 7]]


def test_the_walk_agrees_with_lxml(folder):
    chooser = random.Random(0)

    def element(depth):
        parts = [
            element(depth - 1) if depth and chooser.random() < 0.5 else chooser.choice(["a", "é ", "<!---->"])
            for _ in range(4)
        ]
        name, attribute = chooser.choice(["hi", "x:seg"]), chooser.choice(["", " n='>/'", ' n="\'"\n'])
        return f"<{name}{attribute}>{''.join(parts)}</{name} ><hi{attribute}/>"

    markup = f"<doc xmlns:x='x'>{element(7)}</doc>"
    assert text_of(folder({"a.xml": markup})) == " ".join(etree.fromstring(markup).xpath("string()").split())


@pytest.mark.parametrize("encoding", ["utf-16", "iso-8859-1", "utf-8-sig"])
def test_xml_encodings(folder, encoding):
    markup = f"<?xml version='1.0' encoding='{encoding.removesuffix('-sig')}'?><TEI><body>déjà</body></TEI>"
    assert text_of(folder({"a.txt": markup.encode(encoding)})) == "déjà"


def test_entities(tei, tmp_path):
    assert text_of(tei("<p>&me; &mdash;</p>", "<!DOCTYPE TEI SYSTEM 'absent.dtd' [<!ENTITY me 'own'>]>")) == "own —"
    (tmp_path / "private.txt").write_text("private")
    with pytest.raises(tk.TextkinError, match="outside entities are never read"):
        text_of(tei("<p>&x;</p>", f"<!DOCTYPE TEI [<!ENTITY x SYSTEM '{(tmp_path / 'private.txt').as_uri()}'>]>"))
    growing = "".join(f"<!ENTITY e{n + 1} '{f'&e{n};' * 10}'>" for n in range(10))
    with pytest.raises(tk.TextkinError, match="amplification"):
        text_of(tei("<p>&e10;</p>", f"<!DOCTYPE TEI [<!ENTITY e0 'ha'>{growing}]>"))


@pytest.mark.parametrize("suffix", ["xml", "html"])
def test_deep_nesting(folder, suffix):
    assert text_of(folder({f"a.{suffix}": "<div>" * 2000 + "deep" + "</div>" * 2000})) == "deep"
    with pytest.raises(tk.TextkinError, match="more than 2048 deep"):
        text_of(folder({f"a.{suffix}": "<div>" * 3000 + "deep" + "</div>" * 3000}))


def test_a_malformed_file_stops_the_run_or_is_listed(folder, cli):
    top = folder({"bad.xml": "\n<TEI>\n<p>open</TEI>", "good.txt": "word"})
    assert "bad.xml, line 3: this is not usable XML: Opening and ending tag mismatch" in cli("count", top).err
    run = cli("count", top, "--skip-bad", "--format", "csv")
    assert [row["document"] for row in run.rows] == ["good"]
    assert "bad.xml, line 3" in run.err


def test_html(folder):
    page = """<!doctype html><title>T &amp; U</title><meta name=keywords content="a, b c"><style>p{}</style>
    <header><a href=/>Site</a></header><nav>menu</nav><p @click="a>b"><b>W</b>hen<br>caf&eacute;<p>two<script>x<y</script>
    <ul><li>three<li>four</ul><footer>legal</footer>"""
    top = folder({"a.html": page})
    assert text_of(top) == "When café two three four"
    assert text_of(top, select="//li") == "three four"
    assert tk.read(top).metadata.iloc[0].to_dict() == {"title": "T & U", "tags": ["a", "b c"]}
    assert text_of(folder({"a.html": "<div>side</div><main><p>only</p></main>"})) == "only"


def lines_of(source, **settings):
    (text,) = tk.read(source, **settings).texts()
    return text.splitlines()


@pytest.mark.parametrize(
    ("page", "lines"),
    [
        ("<div>one<p>two</p>three<br>four</div>", ["one", "two", "three", "four"]),
        ("<p>\n  one \n\t two  <i>  three</i>\n</p>", ["one two  three"]),
        ("<p>well-\n  known <i>beau¬</i>\ntiful beau&shy;\ntiful", ["well- known beautiful beautiful"]),
        ("<p>Anglo-\nSaxon dash -\non day-<p>night", ["Anglo- Saxon dash - on day-", "night"]),
        ("<p>l<del>i</del>ove <ruby>漢<rt>kan</rt></ruby>字<aside><p>side</p></aside>", ["love 漢字"]),
        ("<p>one<o:p>two</o:p>th<me@example.org>ree", ["one", "two", "three"]),
        ("<p>a\x01b &amp;lt;", ["a\ufffdb &lt;"]),
    ],
)
def test_html_has_a_line_for_each_block(folder, page, lines):
    assert lines_of(folder({"a.html": page})) == lines


def test_select_reaches_into_skipped_html(folder):
    top = folder({"a.html": "<nav>menu<b>one</b></nav><p>other<b>two<del>no</del></b>"})
    assert lines_of(top, select="//b") == ["one", "two"]


def test_docx_has_a_line_for_each_paragraph(folder):
    body = """<t>stray</t><p><r><t>W</t></r> <r><t>ell</t><noBreakHyphen/><t>read</t><tab/><instrText>PAGE</instrText></r>
    <del><r><t>cut</t></r></del><ins><r><t>added</t></r></ins><r><p><r><t>box</t></r></p><t>after</t></r></p>"""
    top = folder({"a.docx": zipped({"word/document.xml": f"<document xmlns='w'>{body}</document>"})})
    assert lines_of(top) == ["Well-read added", "box", "after"]


LOCKED_BOOK = {
    "META-INF/container.xml": "<rootfile full-path='package.opf'/>",
    "META-INF/encryption.xml": "<CipherReference URI='one.xhtml'/>",
    "package.opf": "<package><item id='1' href='one.xhtml'/><itemref idref='1'/></package>",
}


@pytest.mark.parametrize(
    ("files", "select", "keyword", "flag"),
    [
        ({"a.html": "<div>" * 3000}, "//p", "give skip_bad=True", "give --skip-bad"),
        ({"a.epub": zipped(LOCKED_BOOK)}, "//p", "give skip_bad=True", "give --skip-bad"),
        ({"a.html": "<p>word"}, "//[", "`select` //", "--select //"),
    ],
)
def test_advice_names_a_setting_as_it_is_typed(folder, cli, files, select, keyword, flag):
    top = folder(files)
    with pytest.raises(tk.TextkinError, match=keyword):
        tk.count(top, select=select)
    assert flag in cli("count", top, "--select", select).err


@pytest.mark.parametrize(
    "matter",
    [
        "---\ntitle: 'On: cats'\ndate: 2020-01-31\ntags: [Cats, tea time]\n---",
        "---\r\nTitle: 'On: cats'\r\ndate: 2020-01-31\r\ntags: Cats\r\ncategories:\r\n  - tea time\r\n---",
        '+++\ntitle = "On: cats"\ndate = 2020-01-31\n[taxonomies]\ntags = ["Cats", "tea time"]\n+++',
        '{"title": "On: cats", "date": "2020-01-31", "tags": ["Cats", "tea time"]}',
    ],
)
def test_markdown(folder, matter):
    top = folder(
        {"a.md": matter + "\n# Head\n\nA **bo**ld [link](https://example.org/x) {{< figure src=y >}} <i>end</i>"}
    )
    assert text_of(top) == "Head A bold link end"
    assert tk.read(top).metadata.iloc[0].to_dict() == {
        "title": "On: cats",
        "date": "2020-01-31",
        "tags": ["Cats", "tea time"],
    }


def test_bad_front_matter(folder):
    with pytest.raises(tk.TextkinError, match=r"a\.md, line 3: the front matter"):
        text_of(folder({"a.md": "---\ntags: a\ntitle: a: b\n---\ntext"}))


def test_the_french_plays(data):
    counts = tk.count(data("theatre-classique"))
    genres = counts.metadata["genre"].value_counts()
    assert (len(counts), *genres[["Comédie", "Tragédie", "Tragi-comédie"]]) == (1331, 563, 286, 77)


def test_one_book_in_two_kinds_of_tei(data):
    sources = {kind: data(f"earlyprint-1666/tei/{kind}/A32566.xml") for kind in ("tcp", "tokenized")}
    plain, tokenized = (tk.count(source, tokens="letters") for source in sources.values())
    assert {"the", "necessarily", "especially", "most"} <= set(plain.terms)
    assert plain.terms == tokenized.terms
    assert plain.metadata["year"].item() == 1666
    assert "especial" in tk.count(sources["tokenized"], word_form="lemma").terms


@pytest.mark.parametrize(
    ("sources", "year"),
    [
        ("<bibl type='digitalSource'><date>2004</date></bibl><bibl type='firstEdition'><date>1861</date></bibl>", 1861),
        ("<bibl type='digitalSource'><date>2004</date></bibl><bibl type='printSource'><date>1930</date></bibl>", None),
        ("<listEvent><event type='print' when='1790'/><event type='premiere' when='1787'/></listEvent>", 1787),
        ("<bibl><date notBefore='1702' notAfter='1704'/></bibl>", 1702),
        ("<biblFull><author>Vale, <date>1590-1650</date></author><date>1640</date></biblFull>", 1640),
        ("", None),
    ],
)
def test_the_year_is_the_works_or_none(folder, sources, year):
    header = (
        f"<fileDesc><publicationStmt><date>2021</date></publicationStmt><sourceDesc>{sources}</sourceDesc></fileDesc>"
    )
    facts = tk.read(folder({"a.xml": f"<TEI><teiHeader>{header}</teiHeader><body>x</body></TEI>"})).metadata
    assert (facts["year"].item() if "year" in facts else None) == year


def test_a_tei_corpus_is_its_texts(folder):
    one = "<TEI xml:id='{0}'><teiHeader><titleStmt><author>{0}</author></titleStmt></teiHeader><body>by {0}</body></TEI>".format
    top = folder(
        {"all.xml": f"<teiCorpus><teiHeader><author>Editor</author></teiHeader>{one('Marsh')}{one('Vale')}</teiCorpus>"}
    )
    assert texts_of(top) == {"Marsh": "by Marsh", "Vale": "by Vale"}
    assert tk.read(top).metadata["author"].tolist() == ["Marsh", "Vale"]


def test_tagged_words_stay_on_their_line(tmp_path):
    lines = "<l>\n<w>Old</w>\n<w>sea-</w>\n<w>dog</w><pc>,</pc>\n</l><l><w>go</w><w>home</w></l>"
    (tmp_path / "a.xml").write_text(f"<TEI><text><body>{lines}</body></text></TEI>")
    assert tk.read(tmp_path / "a.xml").text("a").strip() == "Old sea- dog ,\ngo home"

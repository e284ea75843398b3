"""Files as people really have them. What is guessed or left out is a notice on the result, and a finding of check."""

import io
import json
import random

import pandas as pd
import pytest
import xlsxwriter
from helpers import texts_of

import textkin as tk

FRENCH = "L'été passé, nous étions près de la forêt où les élèves déjeunaient. " * 3
PROSE = [
    "The barley was cut before the rain came down",
    "Our boat lay three days behind the long mole",
    "No letter came from town all that winter",
]


def said(source, **settings):
    """The notices of a count. If there are any, check must have found the same."""
    notices = " ".join(tk.count(source, **settings).notices)
    details = tk.check(source, **settings).findings["detail"].tolist()
    assert not notices or any(detail in notices for detail in details)
    return notices


@pytest.mark.parametrize("damage", [lambda raw: raw[:40] + b"\x92" + raw[40:], lambda raw: raw + "é".encode()[:1]])
def test_utf8_with_a_bad_byte_is_never_garbled(folder, damage):
    top = folder({"a.txt": damage(FRENCH.encode())})
    with pytest.raises(tk.TextkinError, match=r"a\.txt, line 1: the file is UTF-8 but for byte \d+"):
        tk.count(top)
    assert tk.read(top, encoding="utf-8").text("a").replace("\ufffd", "") == FRENCH
    assert "lost 1 character" in said(top, encoding="utf-8")


@pytest.mark.parametrize("text", ["Corneille et Molière", "It isn’t so.", "Grüße aus Köln", FRENCH])
def test_short_windows_text_is_read_and_the_guess_is_named(folder, text, tmp_path):
    top = folder({"a.txt": text.encode("cp1252"), "b.txt": "plain"})
    assert tk.read(top).text("a") == text
    assert "a: read as " in said(top)
    for _ in range(2):  # the second time, nothing is read again
        tk.index(top, tmp_path / "i.textkin")
        assert "a: read as " in tk.terms(tmp_path / "i.textkin").attrs["notices"][0]


def test_a_longer_text_tells_its_alphabet_and_a_short_one_shows_the_guess(folder):
    russian = "Вечером мы сидели у реки и долго говорили о том, что будет завтра. " * 5
    assert tk.read(folder({"a.txt": russian.encode("cp1251")})).text("a") == russian
    assert "read as cp1252, which gives 'Îí'; if that is wrong" in said(folder({"a.txt": "Он ушёл.".encode("cp1251")}))


@pytest.mark.parametrize("encoding", ["cp1250", "utf-8"])
def test_a_named_encoding_reaches_metadata_that_needs_it(folder, encoding):
    top = folder({"texts/a.txt": "żółć".encode("cp1250"), "m.csv": "id,author\na,Wałęsa".encode(encoding)})
    assert tk.read(top / "texts", metadata=top / "m.csv", encoding="cp1250").metadata["author"].item() == "Wałęsa"


def test_latin_1_is_read_as_a_browser_reads_it(folder):
    page = '<meta charset="ISO-8859-1"><p>It’s her sœur</p>'.encode("cp1252")
    assert texts_of(folder({"a.html": page})) == {"a": "It’s her sœur"}


@pytest.mark.parametrize(
    ("name", "lines", "note"),
    [
        ("t.csv", [f"n{n},{text}" for n, text in enumerate(PROSE)], "has no header"),
        (
            "t.csv",
            ["Record,,Content", "id,year,text", *(f"n{n},1850,{text}" for n, text in enumerate(PROSE))],
            "line 2 is taken as the header",
        ),
        (
            "t.csv",
            ["id,text", "string,string", *(f"n{n},{text}" for n, text in enumerate(PROSE))],
            "describes the columns",
        ),
        (
            "t.csv",
            [
                "id,text",
                "Your id,Tell us",
                '"{""ImportId"":""a""}",x',
                *(f"n{n},{text}" for n, text in enumerate(PROSE)),
            ],
            "describes",
        ),
        (
            "t.csv",
            ["ref,letter,scan", *(f"n{n},{text},/home/me/{'scans/' * 30}{n}.png" for n, text in enumerate(PROSE))],
            "taken from 'letter'",
        ),
        (
            "t.csv",
            ["id,What did you like most about the course?", *(f"n{n},{text}" for n, text in enumerate(PROSE))],
            "taken from 'What",
        ),
        ("t.csv", ["id,text", *(f"n{n},{text}" for n, text in enumerate(PROSE))], ""),
    ],
)
def test_a_table_gives_every_text_and_no_other(folder, name, lines, note):
    file = folder({name: "\r\n".join(lines)}) / name
    assert texts_of(file) == {f"n{n}": text for n, text in enumerate(PROSE)}
    assert note in said(file) and bool(note) == bool(said(file))


def test_a_first_row_that_could_be_either_is_asked_about(folder):
    file = folder({"t.csv": "\n".join(PROSE)}) / "t.csv"
    with pytest.raises(tk.TextkinError, match="may be a text or a heading"):
        tk.read(file)
    assert len(tk.read(file, text_column=PROSE[0])) == 2
    top = folder({"texts/a.txt": "x", "texts/b.txt": "y", "m.csv": "a,Marsh\nb,Vale"}, "other")
    with pytest.raises(tk.TextkinError, match="has no header"):
        tk.read(top / "texts", metadata=top / "m.csv")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (['"Wait," he said.', "No."], None),
        (['"It was late.', "We left.", 'So it goes."'], None),
        (['"He said ""no"""', '"two\nlines"'], ['He said "no"', "two lines"]),
    ],
)
def test_quotation_marks_in_tsv(folder, cells, expected):
    file = folder({"t.tsv": "id\ttext\n" + "".join(f"r{n}\t{cell}\n" for n, cell in enumerate(cells))}) / "t.tsv"
    assert list(texts_of(file).values()) == (expected or cells)


def test_ids_may_come_last_and_a_table_of_numbers_may_lack_its_header(folder):
    top = folder({"last.csv": "of,to,book\n5,3,x\n4,4,y\n", "bare.csv": "x,0.5,1.5\ny,2.5,3\n"})
    assert tk.read(top / "last.csv").ids == tk.read(top / "bare.csv").ids == ["x", "y"]
    assert "column 'book'" in said(top / "last.csv")


def test_a_hidden_sheet_is_not_the_table(folder):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        book.add_worksheet("Letters").write_column(0, 0, ["text", "shown"])
        (hidden := book.add_worksheet("Codes")).write_column(0, 0, ["text", *"abcdef"])
        hidden.hide()
    file = folder({"t.xlsx": content.getvalue()}) / "t.xlsx"
    assert list(texts_of(file).values()) == ["shown"]
    assert "not Codes" in said(file)


def test_a_bibliography_is_its_titles_and_abstracts(folder):
    zotero = f"Key,Item Type,Publication Year,Title,Abstract Note,File Attachments\nK1,book,1990,Tides,On the moon,/home/me/{'a' * 90}.pdf\nK2,book,1991,Bees,,\n"
    ris = "TY  - BOOK\r\nTI  - Tides\r\nAB  - On the moon\r\nPY  - 1990///\r\nKW  - sea\r\nER  - \r\n\r\nTY  - JOUR\r\nT1  - Bees\r\nPY  - 1991\r\nER  - \r\n"
    top = folder(
        {"z.csv": zotero, "r.ris": ris.encode("utf-8-sig"), "own.csv": "name,head,sum\nx,Tides,On the moon\ny,Bees,"}
    )
    for corpus in (tk.read(top / "z.csv"), tk.read(top / "r.ris")):
        assert list(corpus.texts()) == ["Tides\nOn the moon", "Bees"]
        assert corpus.metadata["year"].tolist() == [1990, 1991]
        assert "/home" not in corpus.metadata.to_csv()
    assert list(tk.read(top / "own.csv", text_column=["head", "sum"]).texts()) == ["Tides\nOn the moon", "Bees"]


def test_check_shows_a_readers_own_error(folder, cli):
    assert "line 3 repeats the id 'x'" in cli("check", folder({"t.csv": "id,text\nx,one\nx,two"}) / "t.csv").err


def test_a_frames_index_gives_the_ids_so_that_a_result_merges_back():
    frame = pd.DataFrame({"text": ["gone", "red fox", "red hen", "red fox cub"], "stars": [0, 1, 2, 3]}).query(
        "stars > 0"
    )
    for source in (frame, frame["text"], frame.rename_axis("post")):
        table = tk.neighbors(source, k=1)
        assert table.merge(frame, left_on="document", right_index=True)["text"].tolist() == frame["text"].tolist()
    assert tk.kwic(frame, "hen")["document"].tolist() == [2]
    assert tk.related(frame)["document"].iloc[0] == 1
    assert tk.show(frame, 3) == "red fox cub"
    with pytest.raises(tk.TextkinError, match="index repeats"):
        tk.read(pd.concat([frame, frame]))


def test_vectors_are_compared_without_the_numbers_beside_them():
    frame = pd.DataFrame({"year": [1700, 1990, 1701], "embedding": [[1.0, 0], [1.0, 0.1], [0, 1.0]]}, index=[5, 6, 7])
    assert tk.neighbors(frame, 5, k=1, features="columns", metric="euclidean")[
        ["neighbor", "year"]
    ].values.tolist() == [[6, 1990]]


@pytest.mark.parametrize("library", ["polars", "pyarrow", "datasets"])
def test_other_libraries_tables(library):
    module, columns = pytest.importorskip(library), {"id": ["x", "y"], "text": ["one", "two"]}
    table = {"polars": "DataFrame", "pyarrow": "table"}.get(library)
    table = getattr(module, table)(columns) if table else module.Dataset.from_dict(columns)
    assert texts_of(table) == {"x": "one", "y": "two"}
    assert tk.read({"x": "a", "y": "b"}, metadata=table).metadata["text"].tolist() == ["one", "two"]


STORY = "<h1>Thaw</h1><p>The ice went out of the river in one night.</p>"


@pytest.mark.parametrize(
    "body",
    [
        f"<main>{STORY}<div class='comments'><article>{'So true! ' * 40}</article></div></main>",
        f"<div>{STORY}</div><article class='promo'>Buy our book</article>",
        f"<div class='page sidebar'><article>{STORY}</article><div class='sidebar'>Tags and more</div></div>",
        f"<nav>Home</nav><article>{STORY}</article><div>Legal</div>",
    ],
)
def test_the_story_of_a_page(folder, body):
    top = folder({"a.html": f"<html><body>{body}</body></html>"})
    assert texts_of(top) == {"a": "Thaw The ice went out of the river in one night."}
    assert "only the main part" in said(top)


def test_a_small_article_does_not_replace_the_page(folder):
    assert "ice went out" in texts_of(folder({"a.html": f"<div>{STORY}</div><article>Nice post</article>"}))["a"]


def test_a_page_beside_its_source_is_one_text(folder):
    top = folder({"a.Rmd": "```{r}\nx\n```\nsource", "a.md": "rendered"})
    assert texts_of(top) == {"a": "rendered"}
    assert "a.Rmd" in said(top)


@pytest.mark.parametrize(
    ("name", "content", "title"),
    [
        ("a.md", "---js\n{title: 'Thaw', n: 1}\n---\nSeen.", "Thaw"),
        ("a.md", '---toml\ntitle = "Thaw"\n---\nSeen.', "Thaw"),
        ("a.md", "---\ntitle: null\n---\n{% comment %}no\nmore{% endcomment %}Seen.{{/* no */}} {#top}", None),
        ("a.mdx", "import X from 'x'\n\nexport const y = {\n a: 1 }\n\n<X a={y} />Seen.{/* no */}", None),
    ],
)
def test_only_the_visible_text_of_markdown(folder, name, content, title):
    top = folder({name: content})
    assert texts_of(top) == {"a": "Seen."}
    assert tk.read(top).metadata.get("title", pd.Series([None])).item() == title


def test_feeds_as_their_specifications_say(folder):
    atom = """<feed xmlns="http://www.w3.org/2005/Atom" xml:base="https://example.org/log/"><author><name>Staff</name></author>
        <link rel="next" href="2.xml"/><entry><link href="thaw/"/><published>2021-03-01T23:30:00-05:00</published><content>ice</content></entry></feed>"""
    rss = f"<?xml version='1.0'?><!-- {'export ' * 300} --><rss><channel><item><pubDate>Mon, 01 Mar 2021 00:30:00 +0900</pubDate><description>ice</description></item></channel></rss>"
    items = [{"id": 1, "content_html": "<p>ice</p>"}, {"id": 2, "content_text": "a < b"}]
    top = folder(
        {
            "a.xml": atom,
            "r.xml": rss,
            "j.json": json.dumps({"version": "https://jsonfeed.org/version/1.1", "items": items}),
        }
    )
    facts = tk.read(top / "a.xml").metadata.iloc[0].to_dict()
    assert facts == {"link": "https://example.org/log/thaw/", "author": "Staff", "date": "2021-03-01"}
    assert "further pages" in said(top / "a.xml")
    assert tk.read(top / "r.xml").metadata["date"].tolist() == ["2021-03-01"]
    assert texts_of(top / "j.json") == {"1": "ice", "2": "a < b"}


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.doc", b"\xd0\xcf\x11\xe0"), ("a.tex", b"x"), ("a.txt", b"\\documentclass{book}"), ("a.xml", b"<mets:mets/>")],
)
def test_a_known_format_without_a_reader_is_named(folder, name, content):
    top = folder({name: content, "b.txt": "words"})
    assert "which textkin cannot read" in said(top)
    with pytest.raises(tk.TextkinError, match="which textkin cannot read"):
        tk.read(top / name)


def test_a_column_of_whole_numbers_merges_back():
    frame = pd.DataFrame({"id": [10, 20, 30], "text": PROSE[:3]})
    assert tk.read(frame).ids == [10, 20, 30]
    assert tk.outliers(frame).table.merge(frame, left_on="document", right_on="id")["id"].nunique() == 3
    assert tk.read(frame.rename(columns={"id": "votes"})).ids == [0, 1, 2]


def test_two_exports_share_their_columns(folder):
    zotero = "KEY,ITEM TYPE,AUTHOR,TITLE,ABSTRACT NOTE,MANUAL TAGS\nK1,book,Vale,Tides,On the moon,sea; sky"
    top = folder({"z.csv": zotero, "r.ris": "TY  - BOOK\rTI  - Bees\rAU  - Vale\rER  - \r"})
    assert tk.read(top, where="author=Vale").ids == ["r/1", "z/K1"]
    assert tk.count(top, features="tags").terms == ["sea", "sky"]


def test_as_excel_saves_a_table(folder):
    top = folder({"u.txt": "id\ttext\r\na\tone\r\nb\ttwo\r\n".encode("utf-16")})
    assert texts_of(top / "u.txt") == {"a": "one", "b": "two"}
    with xlsxwriter.Workbook(top / "m.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([["id", "text", "date"], ["a", "one"], ["b", "two"], ["c", "three", "1790"]]):
            sheet.write_row(number, 0, row)
        sheet.merge_range("C2:C3", "14 July 1789")
    assert tk.read(top / "m.xlsx", where="date=1789").ids == ["a", "b"]


def test_labels_and_long_numbers_of_other_tables():
    datasets, arrow = pytest.importorskip("datasets"), pytest.importorskip("pyarrow")
    labelled = datasets.Dataset.from_dict({"text": PROSE[:2], "label": ["neg", "pos"]}).class_encode_column("label")
    assert tk.read(labelled).metadata["label"].tolist() == ["neg", "pos"]
    table = arrow.table({"text": PROSE[:2], "post": [1234567890123456789, None]})
    assert tk.read(table).metadata["post"][0] == 1234567890123456789


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Szła dzieweczka do laseczka, do zielonego gąszczu.", "cp1250"),
        ("Szła dzieweczka do laseczka, do zielonego gąszczu.", "iso-8859-2"),
        ("Он ушёл, и больше не вернулся.", "cp1251"),
        ("Molière, La Bruyère, Ampère", "cp1252"),
        ("Größe und Maß der Bücher", "cp1252"),
    ],
)
def test_a_few_words_in_an_old_encoding(folder, text, encoding):
    assert tk.read(folder({"a.txt": text.encode(encoding)})).text("a") == text


def test_frakturs_hyphens_at_line_ends(folder):
    top = folder({"a.txt": "Die Zei=\ntung hat Haupt=\nund Neben⸗\nsachen, x =\ny."})
    assert tk.read(top).text("a") == "Die Zeitung hat Haupt=\nund Nebensachen, x =\ny."


def test_numbered_ids_name_no_author():
    assert "author" not in tk.read(pd.DataFrame({"id": ["review_001", "review_002"], "text": ["good", "bad"]})).metadata
    assert tk.read({"Jay_2": "one", "Jay_3": "two"}).metadata["author"].tolist() == ["Jay", "Jay"]
    assert tk.read({"ham_1": "one", "mad_1": "two"}).metadata["author"].tolist() == ["ham", "mad"]


@pytest.mark.parametrize(
    ("condition", "kept"),
    [("year<0", "abce"), ("year>50 BC", "acdf"), ("year<=-1200", "e"), ("year>AD 70", "df"), ("year<2000", "abcdef")],
)
def test_years_before_the_era(condition, kept):
    years = ["44 BC", "c. 58–50 B.C.", "15 March 44 BCE", "AD 79", "1200 v. Chr.", "98", "1st century BC"]
    frame = pd.DataFrame({"id": list("abcdefg"), "text": "Gallia est omnis divisa", "year": years})
    assert tk.read(frame, where=condition).ids == list(kept)


def test_a_stray_zero_byte_does_not_make_a_text_binary(folder):
    line = "A line of plain words, as a scraper saves it."
    top = folder({"a.txt": f"{line}\0{line}"})
    assert tk.read(top).text("a") == f"{line} {line}"
    assert "stray zero bytes" in said(top)
    for binary in (random.Random(0).randbytes(5000), line.encode("utf-32-le")[:-1]):
        with pytest.raises(tk.TextkinError, match="binary"):
            tk.count(folder({"a.txt": binary}, "binary"))


@pytest.mark.parametrize(
    ("condition", "kept"),
    [
        ("date=-44", "ab"),
        ("date=44 BC", "ab"),
        ("date!=-44", "cdefgh"),
        ("date=79", "c"),
        ("date<1000", "abcd"),
        ("date<1851-03-05", "abcd"),
        ("date>1 March 44 BC", "bcdefgh"),
        ("date<=1851-03", "abcdefg"),
        ("date>mars 1851", "h"),
        ("date=1851-03", "efg"),
        ("date=5 mars 1851", "ef"),
    ],
)
def test_conditions_on_dates_in_any_spelling(condition, kept):
    days = ["44 BC", "15 March 44 BC", "AD 79", "25 December 800", "5 mars 1851", "1851-03-05", "31. März 1851", "1852"]
    frame = pd.DataFrame({"id": list("abcdefgh"), "text": "Gallia est omnis divisa", "date": days})
    assert tk.read(frame, where=condition).ids == list(kept)

import gzip
import io
import json
import tarfile
import zipfile

import docx
import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from helpers import bags, texts_of

import textkin as tk
from textkin.reading.formats import archives

TEXTS = {"07": 'Déjà vu; she said, "don’t".\nA second line', "b": "Cœur de lion, à Noël.\nThe end"}
FRAME = pd.DataFrame({"id": list(TEXTS), "year": [1850, 1950], "text": list(TEXTS.values())})


def saved(write):
    stream = io.BytesIO()
    write(stream)
    return stream.getvalue()


def zipped(files):
    def write(stream):
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)

    return saved(write)


def tarred(files, mode="w"):
    def write(stream):
        with tarfile.open(fileobj=stream, mode=mode) as archive:
            for name, text in files.items():
                member = tarfile.TarInfo(name)
                member.size = len(text.encode())
                archive.addfile(member, io.BytesIO(text.encode()))

    return saved(write)


def paragraphs(text):
    return "".join(f"<p>{line}</p>" for line in text.split("\n"))


def as_docx(text):
    document = docx.Document()
    for line in text.split("\n"):
        paragraph = document.add_paragraph(line[:2])
        paragraph.add_run(line[2:].replace(" ", "\t", 1)).bold = True
    return saved(document.save)


def as_epub(text):
    first, second = text.split("\n")
    package = """<package xmlns="http://www.idpf.org/2007/opf"><manifest><item id="n" href="n.xhtml" properties="nav"/>
    <item id="2" href="b.xhtml"/><item id="1" href="z%201.xhtml"/></manifest>
    <spine><itemref idref="n"/><itemref idref="1"/><itemref idref="2"/></spine></package>"""
    page = "<html xmlns='http://www.w3.org/1999/xhtml'><head><title/></head><body><p>{}</p></body></html>".format
    container = "<container><rootfile full-path='book/package.opf'/></container>"
    parts = {"book/z 1.xhtml": page(first), "book/b.xhtml": page(second), "book/n.xhtml": page("Contents")}
    return zipped(
        {"mimetype": "application/epub+zip", "META-INF/container.xml": container, "book/package.opf": package} | parts
    )


def as_pdf(text):
    content = (
        b"BT /F 12 Tf 14 TL 50 700 Td "
        + b" ".join(b"(%s) '" % line.encode("cp1252") for line in text.split("\n"))
        + b" ET"
    )
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>",
        b"<</Length %d>>stream\n%s\nendstream" % (len(content), content),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % pair for pair in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>\n%%EOF"


def as_xlsx(frame):
    def write(stream):
        with xlsxwriter.Workbook(stream) as book:
            book.add_worksheet("About").write(0, 0, "Notes")
            sheet = book.add_worksheet()
            sheet.write(0, 1, "My corpus")
            for number, row in enumerate([frame.columns, *frame.values.tolist()], 2):
                sheet.write_row(number, 1, row)

    return saved(write)


def each(suffix, write):
    return {f"{id}.{suffix}": write(text) for id, text in TEXTS.items()}


PLAIN = each("txt", str)
GUTENBERG = "Title: X\n*** START OF THE PROJECT GUTENBERG EBOOK X ***\n\nProduced by\nvolunteers\n\n{}\n*** END OF THE PROJECT GUTENBERG EBOOK X ***\nlicense"
SOURCES = {
    "Notepad": each("txt", lambda text: text.replace("\n", "\r\n").encode("utf-16")),
    "Gutenberg": each("txt", GUTENBERG.format),
    "TEI": each("xml", lambda text: f"<TEI><text><body>{paragraphs(text)}</body></text></TEI>"),
    "HTML": each("htm", lambda text: f"<meta charset=windows-1252>{paragraphs(text)}".encode("cp1252")),
    "Markdown": each("md", "\ufeff---\ntitle: no\n---\n{}".format),
    "DOCX": each("docx", as_docx),
    "EPUB": each("epub", as_epub),
    "PDF": each("pdf", as_pdf),
    "PDF by its content": each("txt", as_pdf),
    "gzip": each("txt.gz", lambda text: gzip.compress(text.encode())),
    "zip": {"a.zip": zipped({f"corpus/{name}": text for name, text in PLAIN.items()} | {"__MACOSX/._b.txt": "x"})},
    "zip in a zip": {"a.zip": zipped({"inner.zip": zipped(each("docx", as_docx))})},
    "tar": {"a.tar": tarred(PLAIN)},
    "tar.xz": {"a.tar.xz": tarred({f"./{name}": text for name, text in PLAIN.items()}, "w:xz")},
    "CSV": {"a.csv": FRAME.to_csv(index=False)},
    "Excel's CSV": {"a.csv": FRAME.to_csv(index=False, sep=";", lineterminator="\r\n").encode("cp1252")},
    "Excel's Unicode text": {"a.tsv": FRAME.to_csv(index=False, sep="\t").encode("utf-16")},
    "XLSX": {"a.xlsx": as_xlsx(FRAME)},
    "JSON Lines": {"a.jsonl": FRAME.to_json(orient="records", lines=True)},
    **{f"JSON {kind}": {"a.json": FRAME.to_json(orient=kind)} for kind in ("records", "columns", "split", "table")},
    "JSON by id": {"a.json": json.dumps(TEXTS)},
    "Parquet": {"a.parquet": saved(FRAME.to_parquet)},
}


@pytest.mark.parametrize("name", SOURCES)
def test_every_format_gives_the_same_counts(folder, name):
    assert bags(tk.count(folder(SOURCES[name]), ngram="1-2")) == bags(tk.count(TEXTS, ngram="1-2"))


@pytest.mark.parametrize("name", ["Excel's CSV", "XLSX", "JSON records", "JSON Lines", "Parquet"])
def test_metadata_in_every_format(folder, name):
    (file,) = folder(SOURCES[name]).iterdir()
    assert tk.read(file, where="year<1900").ids == tk.read(TEXTS, metadata=file, where="year<1900").ids == ["07"]


BIRDS = pd.DataFrame({"bird": ["rook", "wren"], "mass": [1.234, 9], "wing": [2.5, 0.125]})


@pytest.mark.parametrize(
    "files",
    [
        {"a.csv": BIRDS.to_csv(index=False, sep=";", decimal=",")},
        {"a.xlsx": as_xlsx(BIRDS)},
        {"a.json": BIRDS.to_json(orient="records")},
        {"a.json": '{"rook": [1.234, 2.5], "wren": [9, 0.125]}'},
        {"a.parquet": saved(BIRDS.set_index("bird").to_parquet)},
        {
            "a.parquet": saved(
                pd.DataFrame({"id": BIRDS["bird"], "vector": list(BIRDS.iloc[:, 1:].to_numpy())}).to_parquet
            )
        },
        {"a.txt": '"rook" "wren"\r\n"mass" 1.234 9\r\n"wing" 2.5 0.125\r\n'},
    ],
)
def test_numbers_in_every_format(folder, files):
    counts = tk.count(folder(files), features="columns")
    assert (counts.ids, counts.matrix.toarray().tolist()) == (["rook", "wren"], [[1.234, 2.5], [9, 0.125]])


def test_dialogue_is_not_a_stylo_table(folder):
    assert texts_of(folder({"a.txt": '"Yes," "No," "Perhaps'})) == {"a": '"Yes," "No," "Perhaps'}


def test_columns_are_asked_for_where_they_are_not_plain(folder):
    long = "word " * 20
    table = folder({"a.csv": f"code,left,right\nx,{long},{long}too\ny,{long},{long}"}) / "a.csv"
    with pytest.raises(tk.TextkinError, match=r"code, left, right.*`text_column`"):
        tk.read(table)
    assert texts_of(table, text_column="Right")["x"].endswith("too")


def test_a_very_long_cell(folder):
    assert tk.count(folder({"a.csv": "id,text\na," + "word " * 400_000})).lengths.tolist() == [400_000]


def test_a_folder_of_mixed_files(folder, caplog):
    files = {
        "a.txt": "one",
        "more.csv": "id,text\nx,two",
        "facts.csv": "id,summary\na," + "long " * 20,
        "README.md": "r",
    }
    assert texts_of(folder(files | {"pack.zip": zipped({"c.txt": "three"})})) == {
        "a": "one",
        "pack/c": "three",
        "more/x": "two",
    }
    assert "facts.csv" in caplog.text
    assert "README.md" in caplog.text


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.pdf": as_pdf(" ")}, "no text layer"),
        ({"a.pdf": b"%PDF-1.4 broken"}, "damaged"),
        ({"a.docx": b"PK\x03\x04 broken"}, "as a Word document"),
        ({"a.epub": zipped({"x": "y"})}, "as an EPUB"),
        ({"a.xlsx": b"not one"}, "as a workbook"),
        ({"a.parquet": b"not one"}, "as Parquet"),
        ({"a.jsonl": '{"text": "a"}\n{"text": }'}, "line 2: this is not JSON"),
        ({"a.json": "[" * 100_000}, "nests too deeply"),
        ({"a.tar.gz": tarred(PLAIN, "w:gz")[:-40]}, "as an archive"),
        ({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": zipped(PLAIN)})})})}, "3 archives"),
        ({"a.csv": "id,text\nx,one\nx,two"}, "line 3 repeats the id"),
    ],
)
def test_bad_files(folder, files, message):
    with pytest.raises(tk.TextkinError, match=rf"a\.\w+.*{message}"):
        tk.count(folder(files))


@pytest.mark.parametrize("name", ["a.zip", "a.docx", "a.tar.gz", "a.txt.gz"])
def test_an_archive_past_the_limit(folder, monkeypatch, name):
    monkeypatch.setattr(archives, "SIZE_FLOOR", 2**20)
    huge = "a" * 2**23
    packed = {"a.tar.gz": tarred({"a.txt": huge}, "w:gz"), "a.txt.gz": gzip.compress(huge.encode())}
    with pytest.raises(tk.TextkinError, match="unpacks past the limit"):
        tk.count(folder({name: packed.get(name) or zipped({"a.txt": huge})}))


def test_a_sheet_with_a_far_corner(folder):
    def write(stream):
        with xlsxwriter.Workbook(stream) as book:
            sheet = book.add_worksheet()
            sheet.write(0, 0, "a")
            sheet.write(1_000_000, 16_000, "b")

    with pytest.raises(tk.TextkinError, match="spans over"):
        tk.read(folder({"a.xlsx": saved(write)}))


def test_a_missing_extra(folder, monkeypatch):
    monkeypatch.setitem(__import__("sys").modules, "pyarrow.parquet", None)
    with pytest.raises(tk.TextkinError, match=r'pip install "\.\[parquet\]"'):
        tk.read(folder(SOURCES["Parquet"]))


def test_a_real_archive_equals_its_folder(data):
    packed, unpacked = tk.count(data("lovecraft.tar.xz")), tk.count(data("lovecraft"))
    assert (packed.ids, packed.terms) == (unpacked.ids, unpacked.terms)
    assert np.array_equal(packed.matrix.data, unpacked.matrix.data)


def test_a_column_named_text_is_the_text_however_short():
    frame = pd.DataFrame({"title": ["A very long title that goes on and on for a good while"], "text": ["brief"]})
    assert list(texts_of(frame).values()) == ["brief"]


def test_empty_files_and_indented_json_in_a_folder(folder, caplog):
    posts = json.dumps({"posts": [{"id": "p", "text": "two"}]}, indent=1)
    counts = tk.count(folder({"a.txt": "one", "b.xml": "", "out.csv": "", "c.json": posts}))
    assert bags(counts) == {"a": {"one": 1}, "b": {}, "c/p": {"two": 1}}
    assert "out.csv" in caplog.text

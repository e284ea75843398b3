import numpy as np
import pandas as pd
import pytest
from helpers import texts_of
from scipy import sparse

import textkin as tk

FRENCH = "Le cœur a ses raisons, que la raison ne connaît point. L’été déjà s’achève à Noël."


def test_ids_folders_and_authors(folder):
    corpus = tk.read(folder({"old/Eliot_Mill.txt": "a", "new/deep/Woolf_Waves.TXT": "b", "Hardy_vol.2": "c"}))
    assert corpus.ids == ["Hardy_vol.2", "new/deep/Woolf_Waves", "old/Eliot_Mill"]
    assert corpus.metadata["author"].tolist() == ["Hardy", "Woolf", "Eliot"]
    assert corpus.metadata["folder"].tolist()[1:] == ["new", "old"]
    assert "author" not in tk.read(folder({"a_b.txt": "a", "c.txt": "b"}, "other")).metadata


def test_files_globs_and_lists(folder):
    top = folder({"a.txt": "one", "b.dat": "two", "sub/c.txt": "three"})
    assert texts_of(top / "b.dat") == {"b": "two"}
    assert texts_of(f"{top}/**/*.txt") == {"a": "one", "sub/c": "three"}
    assert texts_of([str(top / "sub/c.txt"), str(top / "a.txt")]) == {"a": "one", "sub/c": "three"}


def test_strings_and_frames():
    assert texts_of(["one", "two"]) == {"0": "one", "1": "two"}
    assert texts_of({"b": "one", "a": None}) == {"b": "one", "a": ""}
    frame = pd.DataFrame({"id": [7, 8], "year": [1850, 1950], "text": ["one", "two"]})
    assert texts_of(frame, where="year>1900") == {8: "two"}
    assert texts_of(frame.set_index("id")) == {7: "one", 8: "two"}


def test_texts_are_read_when_needed(folder):
    top = folder({"a.txt": "before"})
    corpus = tk.read(top)
    (top / "a.txt").write_text("after")
    assert corpus.text("a") == "after"


def test_clutter_is_not_a_document(folder, cli, caplog):
    clutter = [".DS_Store", "._a.txt", "~$a.docx", "Thumbs.db", "__MACOSX/a.txt", ".git/HEAD", "a.txt~"]
    top = folder({"a.txt": "one two", "b.txt": "two", "meta.txt": "id,year\na,1\nb,2"} | dict.fromkeys(clutter, b"\0"))
    for command in ("neighbors", "distances", "count", "terms"):
        for format in ("table", "csv", "json"):
            arguments = [
                "--metadata",
                top / "meta.txt",
                "--format",
                format,
                "-o",
                top / f"{command}-{format}.txt",
            ]
            assert cli(command, top, *arguments).code == 0
    assert tk.read(top, metadata=top / "meta.txt").ids == ["a", "b"]
    assert {message.split(", ")[1].split(":")[0] for message in caplog.messages if "Skipped" in message} == {
        "taken for textkin's own output"
    }


def test_unknown_files_are_named(folder, caplog):
    assert tk.read(folder({"a.txt": "one", "cover.jpg": b"\xff\xd8\0"})).ids == ["a"]
    assert "cover.jpg" in caplog.text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_encodings(folder, encoding):
    assert texts_of(folder({"a.txt": FRENCH.encode(encoding)})) == {"a": FRENCH}


def test_a_first_accent_after_300_kilobytes(folder):
    text = "plain words " * 26000 + FRENCH
    assert texts_of(folder({"a.txt": text.encode("cp1252")}))["a"] == text


def test_a_named_encoding_is_used_or_refused(folder):
    top = folder({"a.txt": "żółć".encode("cp1250")})
    assert texts_of(top, encoding="cp1250") == texts_of(top, encoding="Windows-1250") == {"a": "żółć"}
    with pytest.raises(tk.TextkinError, match=r"a\.txt is not utf-8"):
        texts_of(top, encoding="utf8")


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_skip_lines(folder, end):
    assert texts_of(folder({"a.txt": f"title{end}{end}body", "b.txt": "title"}), skip_lines=2) == {
        "a": "body",
        "b": "",
    }


def test_name_pattern(folder, caplog):
    top = folder({"Eliot_The_Mill-1860.txt": "a", "odd.txt": "b"})
    metadata = tk.read(top, name_pattern="{author}_{title}-{year}.txt").metadata
    assert metadata.iloc[0].tolist() == ["Eliot", "The_Mill", 1860]
    assert "odd" in caplog.text


@pytest.mark.parametrize(
    ("files", "source", "message"),
    [
        ({"a.txt": "x"}, "../text", "no file or folder .* Did you mean 'texts'"),
        ({".hidden": "x"}, "", "holds no texts"),
        ({"a.txt": "x"}, "*.doc", "No file matches"),
        ({"a.txt": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\1"}, "", r"a\.txt is a binary file"),
        ({"a.txt": "x", "a.text": "y"}, "", "Two texts have the id 'a'"),
    ],
)
def test_bad_sources(folder, files, source, message):
    with pytest.raises(tk.TextkinError, match=message):
        tk.count(folder(files) / source)


@pytest.mark.parametrize(
    "table",
    [
        "name,mass,wing,kind\nrook,1234.5,2,crow\nwren,9,0.25,other\n",
        "Birds;;;\r\n\r\nname;mass;wing;kind\r\nrook;1.234,5;2;crow\r\n;;;\r\nwren;9;0,25;other\r\n",
        'sep=,\nname, mass, wing, kind,\nrook,"1,234.5",2,crow,\nwren, 9 ,2.5e-1,other,\n',
        "name\tmass\twing\tkind\nrook\t1234,5\t2\tcrow\nwren\t9\t0,25\tother",
    ],
)
def test_a_table_of_numbers(folder, table):
    counts = tk.count(folder({"birds.csv": table}) / "birds.csv", features="columns")
    assert (counts.ids, counts.terms) == (["rook", "wren"], ["mass", "wing"])
    assert counts.matrix.toarray().tolist() == [[1234.5, 2], [9, 0.25]]
    assert counts.metadata["kind"].tolist() == ["crow", "other"]


@pytest.mark.parametrize("fault", ["", "\n", "bad,1,oops,x\n", "bad,,2,x\n", '"two\nlines",1,2,x\n'])
def test_a_long_table_of_numbers_reads_as_a_short_one(folder, monkeypatch, fault):
    rows = [f"{number:03},{number / 8},{number},x\n" for number in range(40)]
    table = folder({"t.csv": "".join(["Title\nid,a,b,kind\n", *rows[:30], fault, *rows[30:]])}) / "t.csv"

    def outcome():
        try:
            corpus = tk.read(table, features="columns")
            return corpus.values.tolist(), corpus.metadata.to_dict()
        except tk.TextkinError as error:
            return str(error)

    found = outcome()
    monkeypatch.setattr("textkin.reading.formats.delimited._SAMPLE", 100)
    assert found == outcome()
    assert ("line 33" in found) == ("bad" in fault)


def test_a_word_column_is_not_metadata(folder):
    table = folder({"t.csv": "text,author,text,The,the\nEliot_Mill,1,2,3,4\nWoolf_Waves,5,6,7,8"}) / "t.csv"
    space = tk.weigh(table, features="columns", mfw=3)
    assert space.terms == ["author", "text", "The"]
    assert space.metadata["author"].tolist() == ["Eliot", "Woolf"]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("id,x,y\na,1,2\nb,,3\nc,4,5", "line 3, column 'x': a value is missing"),
        ("id,x,y\na,1,2\nb,l,3\nc,4,5", "line 3, column 'x': 'l' is not a number"),
        ("id,x\na,1\na,2\nb,3", "line 3 repeats the id 'a'"),
        ('id,x\na,"1,234"\nb,2', "decimals or thousands"),
        ("id,x,y\na,1,2\nb,1,2,3\nc,1,2", "line 3: 4 cells"),
        ('id,x\n"a,1\nb,2', "line 2: a cell opens with a quotation mark"),
        ("id,x\n", "no rows"),
    ],
)
def test_bad_tables(folder, table, message):
    with pytest.raises(tk.TextkinError, match=message):
        tk.read(folder({"t.csv": table}) / "t.csv", features="columns")


@pytest.mark.parametrize("kind", [np.array, sparse.csr_array, pd.DataFrame])
@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_nan_in_an_array(kind, value):
    with pytest.raises(tk.TextkinError, match=r"row 1, column '?0"):
        tk.distances(kind(np.array([[1, 2], [value, 3]])))

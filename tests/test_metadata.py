import pandas as pd
import pytest

import textkin as tk

TEXTS = {"07": "a", "Emma": "b", "sub/Persuasion": "c"}


def joined(folder, table, texts=TEXTS, **settings):
    return tk.read(texts, metadata=folder({"m.csv": table}) / "m.csv", **settings).metadata


@pytest.mark.parametrize(
    "table",
    [
        "id,year\nsub/Persuasion,3\n07,1\nEmma,2",
        "year,file\n2, emma.TXT \n1,7\n3,Persuasion.txt",
        "My books;\n\nID;Year\n7.0;1\n;\nEMMA;2\ncorpus\\sub\\Persuasion.txt;3\n",
        ",shelf mark,year\n7,Emma,2\n8,07,1\n9,sub/Persuasion,3",
    ],
)
def test_rows_are_joined_by_id(folder, table):
    assert joined(folder, table).rename(columns=str.lower)["year"].tolist() == [1, 2, 3]


def test_the_unmatched_are_named(folder, caplog):
    metadata = joined(folder, "id,year\nEmma,2\nSanditon,4")
    assert metadata["year"].isna().tolist() == [True, False, True]
    assert "07, sub/Persuasion" in caplog.text
    assert "Sanditon" in caplog.text


def test_a_row_of_another_folder_does_not_match(folder):
    metadata = joined(folder, "id,year\ntest/a,1\ntrain/b,2", {"train/a": "x", "train/b": "y"})
    assert metadata["year"].isna().tolist() == [True, False]


@pytest.mark.parametrize(
    ("table", "texts", "message"),
    [
        ("id,year\n7,1", {"07": "a", "007": "b"}, "could be any of"),
        ("id,year\na,1", {"x/a": "a", "y/a": "b"}, "could be any of"),
        ("id,year\nEmma,1\nEmma,2", TEXTS, "line 3: a second row"),
        ("id,year\nother,1", TEXTS, "No row of"),
    ],
)
def test_an_unclear_join_is_an_error(folder, table, texts, message):
    with pytest.raises(tk.TextkinError, match=message):
        joined(folder, table, texts)


def test_the_file_wins_over_the_name(folder):
    metadata = joined(folder, "id,Author\nBell_Jane,Brontë\nEliot_Mill,", {"Bell_Jane": "a", "Eliot_Mill": "b"})
    assert metadata.to_dict("list") == {"Author": ["Brontë", "Eliot"]}


FACTS = pd.DataFrame(
    {
        "id": list("abcd"),
        "genre": ["Comédie", "Tragédie", "Farce, short", None],
        "year": ["999", "1950", "[1666?]", "n.d."],
        "day": ["31/01/1650", "01/02/1650", "3 March 1650", "1650-04-01"],
    }
)


@pytest.mark.parametrize(
    ("conditions", "ids"),
    [
        (["genre=Comédie,Tragédie"], "ab"),
        (["GENRE = come\u0301die"], "a"),
        (["genre=Farce, short"], "c"),
        (["genre!=Comédie"], "bcd"),
        (["year<1950"], "ac"),
        (["year>=1666", "genre!=Tragédie"], "c"),
        (["day>1650-01-31"], "bcd"),
        (["day=1650-02-01"], "b"),
        (["id!=a,b"], "cd"),
    ],
)
def test_where(conditions, ids):
    texts = dict.fromkeys("abcd", "word")
    assert tk.read(texts, metadata=FACTS, where=conditions).ids == list(ids)
    assert tk.count(texts, metadata=FACTS).where(*conditions).ids == list(ids)


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("genr=x", "Did you mean 'genre'"),
        ("genre=Comedie", "Did you mean 'Comédie'"),
        ("year<0", "No text matches"),
        ("genre", "not a condition"),
        ("year<old", "numbers or dates"),
        ("day<01/02/1650", "day or the month first"),
    ],
)
def test_bad_conditions(condition, message):
    with pytest.raises(tk.TextkinError, match=message):
        tk.read(dict.fromkeys("abcd", "word"), metadata=FACTS, where=condition)


@pytest.mark.parametrize(
    ("condition", "ids"),
    [("author==x", "a"), ("author==x,@ann", "ab"), ("author==@ann", "b"), ("author==y", "c"), ("author===y", "d")],
)
def test_a_value_may_begin_with_an_equals_sign(condition, ids):
    authors = pd.DataFrame({"id": list("abcd"), "author": ["=x", "@ann", "y", "=y"]})
    assert tk.read(dict.fromkeys("abcd", "word"), metadata=authors, where=condition).ids == list(ids)


@pytest.mark.parametrize(
    ("condition", "ids"), [("id=007", ["007"]), ("id=7", ["7"]), ("author!=7", ["007", "x"]), ("shelf=1", ["007"])]
)
def test_leading_zeros_count_where_they_tell_values_apart(tmp_path, condition, ids):
    (path := tmp_path / "k.csv").write_text(
        "id,text,author,shelf\n007,a ship,007,01\n7,two ships,7,02\nx,no ship,bond,b\n"
    )
    assert tk.read(path, where=condition).ids == ids


def test_sections_keep_their_zeros_and_prices_are_found_as_written(tmp_path):
    rows = "id,text,section,price\na,one ship,1.1,10.50\nb,two ships,1.10,3.25\nc,a ship,1.2,7.00\n"
    (path := tmp_path / "k.csv").write_text(rows)
    assert tk.read(path).metadata[["section", "price"]].values.tolist() == [["1.1", 10.5], ["1.10", 3.25], ["1.2", 7]]
    for condition, id in {"section=1.10": "b", "section=1.1": "a", "price=10.50": "a", "price=7.00": "c"}.items():
        assert tk.read(path, where=condition).ids == [id]


def test_a_text_that_the_filter_left_out_is_not_called_a_slip(letters):
    with pytest.raises(tk.TextkinError, match="among those that where='subject=sky' keeps"):
        tk.neighbors(letters, "storm", metadata=letters.with_suffix(".csv"), where="subject=sky")


def test_where_reaches_the_numbers_of_a_table(tmp_path):
    (path := tmp_path / "n.csv").write_text("id,Year,a,b\nx,1990,1,2\ny,1994,3,1\nz,1999,2,2\n")
    assert tk.read(path, features="columns", where="year<1995").ids == ["x", "y"]
    assert tk.count(path, features="columns").where("b=2", "a>1").ids == ["z"]


@pytest.mark.parametrize(
    ("cells", "wanted", "kept"),
    [
        (["100", "1e2", "9.5"], "100", "ab"),
        (["1,200", "1,000,000", "3"], "1200", "a"),
        (["1,200", "1,000,000", "3"], "1,200", "a"),
        (["5%", "50%", "n/a"], "5", "a"),
        (["−7", "-7", "7"], "-7", "ab"),
        (["10", "9.5", "1e2"], "10.0", "a"),
        (["1.1", "1.10", "1.9"], "1.1", "a"),
    ],
)
def test_equal_numbers_however_they_are_written(folder, cells, wanted, kept):
    rows = "".join(f'{id},"{cell}",some words\n' for id, cell in zip("abc", cells, strict=True))
    table = folder({"t.csv": f"id,amount,text\n{rows}"}) / "t.csv"
    assert tk.read(table, where=f"amount={wanted}").ids == list(kept)


def test_dots_that_may_mark_thousands_are_not_taken_for_decimals(folder):
    table = folder({"t.csv": "id;amount;text\na;1.200;some words\nb;950;more words\n"}) / "t.csv"
    with pytest.raises(tk.TextkinError, match="decimals or thousands"):
        tk.read(table, where="amount<1000")


def test_signs_of_comparison_as_people_type_them():
    frame = pd.DataFrame({"id": ["a", "b"], "count": [2, 3], "text": "some words"})
    assert tk.read(frame, where="count<>2").ids == ["b"]
    with pytest.raises(tk.TextkinError, match="write count>=2"):
        tk.read(frame, where="count=>2")

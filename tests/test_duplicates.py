import datetime
import random
from collections import Counter
from itertools import combinations

import pandas as pd
import pytest
from python_calamine import CalamineWorkbook
from test_reuse import edited, prose

import textkin as tk


def held(shorter, longer):
    """The definition, in plain Python."""
    runs, places = Counter(zip(longer, longer[1:], longer[2:], strict=False)), set()
    for start, run in enumerate(zip(shorter, shorter[1:], shorter[2:], strict=False)):
        runs[run] -= 1
        places |= {start, start + 1, start + 2} if runs[run] >= 0 else set()
    return len(places)


@pytest.mark.parametrize("threshold", [0.5, 0.8, 0.95])
@pytest.mark.parametrize("seed", range(3))
def test_the_same_as_comparing_every_two(seed, threshold):
    draw = random.Random(seed)
    texts = [prose(f"{seed} {n}", draw.randint(15, 120)) for n in range(60)]
    texts += [edited(text, draw.choice([0, 0.03, 0.1, 0.3]), n) for n, text in enumerate(texts[:40])]
    words, expected = [text.replace(".", "").split() for text in texts], {}
    for pair in combinations(range(len(texts)), 2):
        longer, shorter = sorted((words[row] for row in pair), key=len, reverse=True)
        count = held(shorter, longer)
        if count >= max(threshold * len(longer), 12):
            expected[pair] = count / len(longer)
        elif count >= max(threshold * len(shorter), 20):
            expected[pair] = count / len(shorter)
    table = tk.duplicates(texts, threshold=threshold)
    found = {tuple(sorted(map(int, row[:2]))): row[2] for row in table[["document", "other", "similarity"]].values}
    assert len(expected) > 5
    assert found == pytest.approx(expected)
    assert table.groupby("group")["keep"].sum().eq(1).all()


def test_a_text_inside_two_others_does_not_join_them():
    story = prose("story", 100)
    texts = {"story": story, "one": f"{story} {prose(1, 3000)}", "two": f"{prose(2, 900)} {story}"}
    assert tk.duplicates(texts)[["document", "relation", "keep"]].values.tolist() in (
        [[name, "contains", True], ["story", "inside", False]] for name in ("one", "two")
    )
    assert tk.duplicates(texts, kept=True)["document"].tolist() == ["one", "two"]
    assert ["inside another", "story"] in tk.check(texts).findings[["finding", "document"]].values.tolist()


def test_no_text_is_left_out_unless_a_kept_one_holds_it():
    words = prose(1, 300).replace(".", "").split()
    texts = [" ".join(words[start : start + 100]) for start in range(0, 200, 10)]
    table = tk.duplicates(texts)
    assert set(table["group"]) == {1}
    kept = [texts[int(id)].split() for id in table.loc[table["keep"], "document"]]
    assert len(kept) == 7
    assert all(max(held(text.split(), other) for other in kept) >= 80 for text in texts)
    assert "6 texts must be kept" in table.attrs["notices"][0]


@pytest.mark.parametrize(
    "pair",
    [
        ("A charge of £1", "A charge of $1"),
        ("Just great 😀", "Just great 😡"),
        ("It was 5 degrees", "It was -5 degrees"),
        ("owed -$50", "owed $50"),
        ("dose .5 mg", "dose 5 mg"),
        ("1/2 cup", "1-2 cup"),
        ("grade A-", "grade A"),
        ("balance (500)", "balance 500"),
        ("👍", "👎"),
        ("", "..."),
        ("How do I get money onto my new card", "How do I get money onto my new account"),
    ],
)
def test_short_texts_that_differ_are_no_copies(pair):
    assert tk.duplicates([*pair, "and another"]).empty


def test_thousands_of_near_copies_of_one_text():
    table = tk.duplicates([edited(prose(1, 200), 0.02, seed) for seed in range(3000)])
    assert (len(table), table["group"].max(), table["keep"].sum()) == (3000, 1, 1)


def test_the_kept_table_has_the_users_own_columns(folder, cli):
    rows = ["Nr;Stars;Review", "07;4,5;Lovely soup and bread", "08;1;Cold soup", "09;4,0;lovely soup, and bread!"]
    path = folder({"reviews.csv": "\n".join(rows)}) / "reviews.csv"
    assert cli("duplicates", path, "--text-column", "Review", "--kept", "--format", "csv").rows == [
        {"Nr": "07", "Stars": "4,5", "Review": "Lovely soup and bread"},
        {"Nr": "08", "Stars": "1", "Review": "Cold soup"},
    ]
    assert cli("duplicates", path, "--text-column", "Review", "--kept", "-o", path).code == 2


def test_a_frames_index_comes_back():
    frame = pd.DataFrame({"text": ["fair winds", "rain", "Fair winds"], "stars": [1, 2, 3]}, [30, 10, 20])
    assert tk.duplicates(frame)["document"].tolist() == [30, 20]
    assert tk.duplicates(frame, kept=True).equals(frame[:2])
    named = pd.DataFrame({"name": list("xyz"), "text": ["👍", "👍", "Fine."]}, [(1, 2), (1, 3), (2, 1)])
    assert tk.duplicates(named, kept=True).equals(named.iloc[[0, 2]])


def test_a_workbooks_cells_keep_their_kinds(tmp_path, cli):
    rows = [[1, "+44 fair winds", 1.5, datetime.date(2020, 5, 1), True], [2, "rain", "", "007", False]]
    frame = pd.DataFrame([*rows, [3, *rows[0][1:]]], columns=["id", "text", "price", "day", "paid"], dtype=object)
    tk.write(frame, source := tmp_path / "in.xlsx")
    assert cli("duplicates", source, "--kept", "-o", tmp_path / "out.xlsx").code == 0
    assert (
        CalamineWorkbook.from_path(tmp_path / "out.xlsx").get_sheet_by_index(0, load_merged_cells=False).to_python()[1:]
        == rows
    )
    assert "got an apostrophe in front: '" in cli("duplicates", source, "--kept", "--format", "csv").err


@pytest.mark.parametrize("threshold", [0, 80, "much"])
def test_a_threshold_that_makes_no_sense(threshold):
    with pytest.raises(tk.TextkinError, match="threshold"):
        tk.duplicates(["a", "a"], threshold=threshold)


def test_a_kept_cell_has_its_tabs(cli, tmp_path):
    (tmp_path / "a.csv").write_text('id,text\na,"one\ttwo\nthree"\nb,one two three\nc,four\n')
    cli("duplicates", tmp_path / "a.csv", "--kept", "-o", tmp_path / "b.csv")
    assert (tmp_path / "b.csv").read_text() == 'id,text\na,"one\ttwo\nthree"\nc,four\n'

import numpy as np
import pytest
from authors import KNOWN, WORDS, written

import textkin as tk


def in_chinese(text):
    characters = dict(zip(WORDS, map(chr, range(0x4E00, 0x9000, 97)), strict=False))
    return "".join(characters[word] + "\N{FULLWIDTH COMMA}" for word in text.split())


def test_an_inserted_part_is_found_at_both_ends():
    text = " ".join([written("A", 0, 5000), written("B", 0, 4000), written("A", 0, 5000)])
    table = tk.changepoints({"splice": text, "plain": written("A", 0, 14_000), "short": "a few words"})
    assert list(table.columns[:3]) == ["document", "position", "p_value"]
    assert table["document"].tolist() == ["splice"] * 2
    assert table["position"].tolist() == pytest.approx([5001, 9001], abs=200)
    assert table["begins"][0] == " ".join(text.split()[table["position"][0] - 1 :][:8])
    assert "1 text of under 2,000 words: short" in table.attrs["notices"][0]
    assert tk.changepoints({"splice": text}, min_size=50).empty


def test_p_values_hold_where_nothing_changes():
    table = tk.changepoints({str(seed): written("A", seed, 4000) for seed in range(60)}, min_size=0)
    assert table["document"].nunique() <= 8  # 3 are expected
    assert tk.chart(table[:0]).render("svg").startswith(b"<svg")


def test_chinese_with_its_chapters():
    chapters = [
        f"第{number}回\n{in_chinese(written(author, 0, 2000))}\n"
        for number, author in zip("一二三四", "AABB", strict=True)
    ]
    text = "".join(chapters)
    (change,) = tk.changepoints({"novel": text}).itertuples()
    assert change.position == pytest.approx(tk.count(chapters).lengths[:2].sum(), abs=200)
    assert change.section in ("第二回", "第三回")
    known = {id: in_chinese(own) for id, own in KNOWN.items()}
    windows = tk.rolling(known, "author", {"novel": text}, window=1000, step=1000)
    assert windows.drop_duplicates("section")[["section", "candidate"]].values.tolist() == [
        ["第一回", "A"], ["第二回", "A"], ["第三回", "B"], ["第四回", "B"]
    ]  # fmt: skip


@pytest.mark.parametrize("select", [None, "//l"])
def test_the_scenes_of_tei(folder, select):
    scenes = "".join(
        f"<div type='scene'><sp><speaker>X</speaker><l>{written('A', n, 700)}</l></sp></div>" for n in range(2)
    )
    acts = f"<div type='act' n='1'>{scenes}</div><div type='act' n='2'>{scenes}</div>"
    top = folder({"play.xml": f"<TEI xmlns='http://www.tei-c.org/ns/1.0'><text><body>{acts}</body></text></TEI>"})
    sections = tk.changepoints(top, select=select).attrs["traces"]["play"].sections
    assert sections == [(1 + 700 * n, f"act {1 + n // 2}, scene {1 + n % 2}") for n in range(4)]


def test_headings_by_default_and_by_pattern():
    body = written("A", 0, 1200)
    text = f"CHAPTER I.\n{body}\nact one as you will\nLetter 7\nChapter 2: The sea\n{body}"

    def names(**arguments):
        return [name for _, name in tk.changepoints({"a": text}, **arguments).attrs["traces"]["a"].sections]

    assert names() == ["CHAPTER I", "Chapter 2"]
    assert names(sections=r"^Letter \d") == ["Letter 7"]
    with pytest.raises(tk.TextkinError, match="matches nothing in a"):
        names(sections="^Canto")


def test_most_seams_between_two_novelists_are_found(data):
    novels, seams = tk.read(data("english-novels")), []
    for first in range(0, 50, 4):
        parts = [" ".join(novels.text(novels.ids[row]).split(" ")[2000:10_000]) for row in (first, first + 50)]
        table = tk.changepoints({"splice": " ".join(parts)})
        seams += table[(table["position"] - tk.count(parts).lengths[0]).abs() <= 1000][:1].to_dict("records")
    assert len(seams) >= 0.85 * 13
    assert np.mean([seam["reading"] == "as large as between two authors" for seam in seams]) > 0.5
    assert 0.2 < np.nanmedian([seam["versus_dialogue"] for seam in seams]) < 5


def test_the_sung_finale_of_psyche_is_by_another_hand(data):
    table = tk.changepoints(data("theatre-classique") / "MOLIERE_PSYCHE.xml")
    assert table["section"].iloc[-1] == "ACTE V, SCÈNE DERNIÈRE"
    assert table["versus_dialogue"].isna().all()
    assert b"ACTE IV" in tk.chart(table).render("svg")


def test_a_great_change_is_not_taken_for_a_swing():
    (change,) = tk.changepoints({"a": f"{written('A', 0, 5000)} {written('A', 0, 4000).upper()}!"}).itertuples()
    assert change.position == pytest.approx(5001, abs=100)
    assert change.size > 10


def test_a_brief_episode_is_not_said_to_be_as_another_author(data):
    table = tk.changepoints(data("lovecraft/mountains_of_madness.txt"))
    assert table["size"].max() > 2
    assert not table["reading"].str.contains("two authors").any()

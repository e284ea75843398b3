import random
import sys
from difflib import SequenceMatcher

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT
from lxml import html

import textkin as tk
from textkin.borrowing.alignment import UNMATCHED, aligned
from textkin.borrowing.skeletons import skeletons

sys.path.append(str(ROOT / "benchmarks"))
from plagdet import plagdet

SYLLABLES = [a + b + c for a in "bdgmnprtw" for b in "aeiou" for c in "blmnprt"]
PSALM = (
    "They that go down to the sea in ships, that do business in great waters; these see the works of the Lord, and his "
    "wonders in the deep."
)
OLD_PSALM = (
    "They that goe downe to the sea in shippes, that doe businesse in great waters: these see the workes of the Lorde, "
    "and his woonders in the deepe."
)


def prose(seed, words):
    """Sentences of ten made-up words."""
    draw = random.Random(seed)
    return " ".join("".join(draw.choices(SYLLABLES, k=2)) + "." * (n % 10 == 9) for n in range(words))


def around(passage, seed, words=200):
    return f"{prose(seed, words)} {passage} {prose(f'after {seed}', words)}"


def edited(text, rate, seed):
    """Its first and last words stay."""
    draw, (first, *words, last) = random.Random(seed), text.split()
    changes = [draw.choice(["", "zest", f"{word} zany"]) if draw.random() < rate else word for word in words]
    return " ".join(filter(None, [first, *changes, last]))


@pytest.mark.parametrize("seed", range(12))
def test_a_planted_passage_is_found_in_its_place(seed):
    passage = prose(f"passage {seed}", random.Random(seed).choice([20, 60, 900]))
    copy = edited(passage, seed % 3 * 0.1, seed)
    texts = {"a": "Żółć — " + around(passage, "a"), "b": "«é» " + around(copy, "b"), "c": prose("c", 500)}
    result = tk.reuse(texts)
    (row,) = result.table.itertuples()
    assert (row.document, row.other, row.text, row.other_text) == ("a", "b", passage, copy)
    assert (texts["a"][row.start : row.end], texts["b"][row.other_start : row.other_end]) == (passage, copy)
    ours, theirs = (text.replace(".", "").split() for text in (passage, copy))
    assert row.same == pytest.approx(SequenceMatcher(None, ours, theirs, autojunk=False).ratio(), abs=0.01)
    assert result.pairs[["share", "other_share"]].values.tolist() == [
        [len(ours) / (len(ours) + 401), len(theirs) / (len(theirs) + 401)]
    ]
    runs = result.aligned(1)
    assert ("".join(runs["text"]), "".join(runs["other_text"])) == (passage, copy)


def test_a_quotation_within_a_sentence_takes_none_of_its_frame():
    table = tk.reuse({"a": around(PSALM, 1), "b": around(f"As the preacher says {PSALM[:-1]} or so it runs.", 2)}).table
    assert table["other_text"].tolist() == [PSALM[:-1]]


def test_old_spelling_is_near_and_not_the_same():
    result = tk.reuse({"new": around(PSALM, 1), "old": around(OLD_PSALM, 2)}, alignment=True)
    assert result.table[["words", "same", "near"]].values.tolist() == [[28, 19 / 28, 9 / 28]]
    run = result.alignment.iloc[1]
    assert run.tolist()[:4] == [1, "near", "go down ", "goe downe "]
    assert around(OLD_PSALM, 2)[run["other_start"] :].startswith("goe downe")


@pytest.mark.parametrize(
    "words",
    ["every euery", "upon vpon", "beginning begynnynge", "some fome", "world w0rld", "était étoit", "ἀρχῇ αρχη"],
)
def test_skeletons(words):
    assert len(set(skeletons(words.split()))) == 1
    assert len(set(skeletons([words.split()[0], "other", "1666", "1667"]))) == 4


@pytest.mark.parametrize(
    "passage",
    [
        "学而时习之，不亦说乎？有朋自远方来，不亦乐乎？人不知而不愠，不亦君子乎？",
        "Все счастливые семьи похожи друг на друга, каждая несчастливая семья несчастлива по-своему.",
        "בראשית ברא אלהים את השמים ואת הארץ והארץ היתה תהו ובהו וחשך על פני תהום.",
    ],
)
def test_any_script(passage):
    table = tk.reuse({"a": around(passage, 1), "b": around(passage, 2)}).table
    assert table[["text", "other_text"]].values.tolist() == [[passage, passage]]


@pytest.mark.parametrize("seed", range(20))
def test_the_alignment_is_a_longest_common_subsequence(seed):
    draw = np.random.default_rng(seed)
    a, b = (draw.integers(0, 6, draw.integers(1, 60)).astype(np.int32) for _ in range(2))
    lengths = np.zeros((len(a) + 1, len(b) + 1), int)
    for i, j in np.ndindex(len(a), len(b)):
        lengths[i + 1, j + 1] = lengths[i, j] + 1 if a[i] == b[j] else max(lengths[i, j + 1], lengths[i + 1, j])
    partners = aligned(a, b)
    matched = partners[partners != UNMATCHED]
    assert len(matched) == lengths[-1, -1]
    assert (a[partners != UNMATCHED] == b[matched]).all()
    assert (np.diff(matched) > 0).all()


def test_the_alignment_goes_on_after_a_long_insertion():
    a = np.arange(5000, dtype=np.int32)
    assert (aligned(a, np.insert(a, 1000, np.full(900, -5))) != UNMATCHED).all()


def test_families_go_oldest_first_and_the_later_text_is_the_document():
    years = {"a": "1700", "b": "3 May 1611", "c": "1650?", "d": "44 BC", "e": "1611-01-02"}
    frame = pd.DataFrame({"id": list(years), "date": years.values(), "text": [around(PSALM, id) for id in years]})
    result = tk.reuse(frame)
    assert result.families["document"].tolist() == list("debca")
    assert set(result.table["family"]) == {1}
    assert len(result.table) == 10
    assert all("debca".index(row.document) > "debca".index(row.other) for row in result.table.itertuples())


def test_boilerplate_is_set_apart_and_counts_in_no_share():
    imprint = "Printed by John Windet for Edward Blount, and are to be sold at his shop in Paules Churchyard."
    footer, texts = prose("footer", 40), {}
    for number in range(6):
        texts[number] = " ".join([imprint * (number < 2), around(PSALM * (number in (0, 3)), number), footer])
    result = tk.reuse(texts)
    assert result.table["text"].tolist() == [PSALM]
    assert set(result.boilerplate["text"]) == {imprint, footer}
    assert result.pairs["words"].tolist() == [28]
    assert "16 passages as boilerplate" in result.notices[0]


def test_a_reprint_in_many_texts_is_no_boilerplate_and_is_not_listed_for_every_pair():
    result = tk.reuse([prose("ballad", 300)] * 1000)
    assert (len(result.table), len(result.boilerplate), len(result.families)) == (999, 0, 1000)
    assert "not every pair" in result.notices[0]


def test_a_crowd_of_reprints_is_paired_with_the_oldest():
    frame = pd.DataFrame({"text": prose("ballad", 50), "year": [1800 + (n - 17) % 40 for n in range(40)]})
    assert set(tk.reuse(frame).table["other"]) == {17}


def test_one_line_over_and_over():
    line = "All work and no play makes a dull boy.\n"
    result = tk.reuse({"a": line * 30_000, "b": line * 30_000, "c": around(line * 2, 1)})
    assert result.pairs.iloc[0].tolist()[:4] == ["a", "b", 1, 1]
    assert len(result.table) < 100


def test_two_corpora_may_have_the_same_ids(folder):
    ours = folder({"1.txt": around(PSALM, 1), "2.txt": around(PSALM, 2)}, "ours")
    theirs = folder({"1.txt": around(OLD_PSALM, 3), "2.txt": prose(4, 100)}, "theirs")
    result = tk.reuse(ours, against=theirs)
    assert result.table[["document", "other", "other_text"]].values.tolist() == [[id, "1", OLD_PSALM] for id in "12"]
    assert set(result.edges["Source"]) == {"1", "2", "1 (against)"}
    assert tk.reuse(ours / "1.txt", against=ours).table[["document", "other"]].values.tolist() == [["1", "2"]]


@pytest.mark.parametrize(("only", "pairs"), [("c,a", ["ca"]), ("b", ["ba", "bc"]), (["a", "d"], [])])
def test_only(only, pairs):
    table = tk.reuse({id: around(PSALM * (id != "d"), id) for id in "abcd"}, only=only).table
    assert sorted(map("".join, zip(table["document"], table["other"], strict=True))) == pairs


def test_places_are_those_of_the_files(folder):
    lines = ["A title", "CHAPTER I", "a car-", "riage " + prose(1, 50), "\fCHAPTER II", prose(2, 50), PSALM]
    verse = f'<l n="7">{prose(4, 30)}</l><pb n="xii"/><l n="8">{PSALM}</l><pb n="xiii"/><l n="9">{prose(5, 30)}</l>'
    tei = f'<TEI><text><body><pb n="xi"/><p>{prose(3, 50)}</p><div type="act" n="2">{verse}</div></body></text></TEI>'
    pages = {f"scan/f{n}.txt": PSALM if n == 10 else prose(n + 10, 40) for n in (9, 10, 11)}
    top = folder({"plain.txt": "\r\n".join(lines).encode("utf-16"), "play.xml": tei} | pages)
    places = tk.reuse(top, join_pages=True).families.set_index("document")["place"].to_dict()
    assert places == {"plain": "page 2, CHAPTER II, line 7", "play": "page xii, act 2, line 8", "scan": "page f10"}
    skipped = tk.reuse(top, skip_lines=1, join_pages=True).families.set_index("document")["place"].to_dict()
    assert skipped == places


@pytest.mark.parametrize(
    ("name", "before", "after", "place"),
    [
        ("a.xml", '<pb n="5"/><p>{0}</p><pb/><p>{1}</p><p>', "</p>", ""),
        ("a.xml", '<div type="book" n="1"><div type="chapter" n="7"><p>{0}</p></div><p>', "</p></div>", "book 1"),
        ("a.xml", '<l n="5">{0}</l><l part="I">one</l><l part="F">two.</l><l>', "</l>", "line 7"),
        ("a.xml", '<l id="5">{0}</l><l id="6">', "</l>", "line 6"),
        ("a.xml", '<l n="5">{0}</l><p>{1}</p><p>', "</p>", ""),
        ("a.txt", "CHAPTER I\nCHAPTER II\nCHAPTER III\n\n{0}\n", "", "line 6"),
        ("a.txt", "CHAPTER I\nCHAPTER II\n\nCHAPTER I\n{0}\n", "", "CHAPTER I, line 6"),
        ("a.txt", "CHAPTER II\n{0} as is told in\nBook 3.\n{1}\n", "", "CHAPTER II, line 5"),
        ("a.txt", "CHAPTER II\n{0}\nAPPENDIX\n{1}\n", "", "APPENDIX, line 5"),
    ],
)
def test_no_place_is_named_that_the_source_does_not_give(folder, name, before, after, place):
    text = before.format(prose(1, 40), prose(2, 40)) + PSALM + after
    top = folder({name: f"<TEI><text><body>{text}</body></text></TEI>" if name == "a.xml" else text})
    assert tk.reuse(top, against={"psalm": PSALM}).table["place"].tolist() == [place]


@pytest.mark.parametrize("words", [20, 40, 90, 100, 140, 300])
def test_paragraphs_that_changed_places(words):
    one, two = prose("one", words), prose("two", words)
    result = tk.reuse({"a": f"{one} {two}", "b": around(f"{two} {one}", 1)}, alignment=True)
    assert result.pairs["share"].item() == result.pairs[["same", "moved"]].sum(axis=1).item() == 1
    assert set(result.alignment["kind"]) <= {"same", "moved"}
    assert "".join(result.alignment["text"]).replace(" ", "") in (
        f"{a}{b}".replace(" ", "") for a, b in [(one, two), (two, one)]
    )


@pytest.mark.parametrize("verse", [3, 5, 15, 16])
def test_an_exact_quotation_takes_no_like_verse_beside_it(data, verse):
    chapter = tk.read(data("bibles/kjv.csv")).text("John-3")
    quoted = chapter.splitlines()[verse - 1]
    best = tk.reuse({"sermon": around(quoted, 1)}, against={"John": chapter}).table.iloc[0]
    assert (best["other_text"], best["other_place"], best["same"]) == (quoted, f"line {verse}", 1)
    assert tk.reuse({"John": chapter}, against={"sermon": around(quoted, 1)}).table["text"][0] == quoted


def test_a_refrain_does_not_make_its_stanzas_shared():
    songs = [" ".join(f"{prose(f'{song} {n}', 40)} {PSALM}" for n in range(10)) for song in "ab"]
    assert tk.reuse(songs).pairs["share"].item() == pytest.approx(28 / 68, abs=0.03)


def test_no_passage_of_the_news_has_lost_its_words(data):
    table = tk.reuse(data("c50/train")).table
    assert table[["words", "other_words"]].min().min() >= 6
    assert (table["same"] + table["near"] + table["moved"]).min() > 0.05


@pytest.mark.parametrize(("pages", "carriers", "words_before"), [(12, 12, 400), (35, 5, 0)])
def test_a_story_that_many_papers_reprint_is_no_boilerplate(pages, carriers, words_before):
    story = prose("story", 160)
    texts = [f"{prose(n, words_before)} {story * (n < carriers)} {prose(f'{n} after', 600)}" for n in range(pages)]
    assert len(tk.reuse(texts).families) == carriers


@pytest.mark.parametrize(
    ("dates", "order", "said"),
    [
        (["5 mars 1851", "20 janvier 1851", "1er février 1851"], "bca", ""),
        (["5. März 1851", "20 de enero de 1851", "2 lutego 1851"], "bca", ""),
        (["05/03/1852", "02/04/1851", "01/02/1853"], "bac", "by their years alone"),
        (["5 maaliskuuta 1852", "1851", "1 Jan 1853"], "bac", "only the year was understood: 5 maaliskuuta 1852."),
    ],
)
def test_dates_in_other_spellings(dates, order, said):
    result = tk.reuse(pd.DataFrame({"id": list("abc"), "date": dates, "text": [around(PSALM, id) for id in "abc"]}))
    assert "".join(result.families["document"]) == order
    assert [said in each for each in result.notices] == [True] * bool(said)


def test_a_pdfs_pages(data):
    import pypdfium2

    path = max(data("samples").rglob("*.pdf"), key=lambda each: len(pypdfium2.PdfDocument(each)))
    document = pypdfium2.PdfDocument(path)
    words = document[1].get_textpage().get_text_range().split()
    table = tk.reuse({"quote": " ".join(words[len(words) // 2 :][:40])}, against=path).table
    assert table["other_place"][0].startswith(f"page {document.get_page_label(1) or 2}")


def test_an_index_serves_until_its_texts_have_moved(folder, tmp_path):
    top = folder({"a.txt": around(PSALM, 1), "b.txt": around(PSALM, 2)})
    tk.index(top, path=(index := tmp_path / "texts.textkin"))
    assert tk.reuse(index).table["text"].tolist() == [PSALM]
    top.rename(tmp_path / "moved")
    with pytest.raises(tk.TextkinError) as of_kwic:
        tk.kwic(index, "sea")
    for function in (tk.reuse, tk.duplicates):
        with pytest.raises(tk.TextkinError) as ours:
            function(index)
        assert str(ours.value) == str(of_kwic.value)


def test_the_terminal_the_page_and_the_dot_plot(folder, cli, tmp_path):
    hostile = PSALM.replace("great", "<script>alert</script>\x1b[2J great")
    top = folder({"<b>a.txt": around(hostile, 1), "b.txt": around(PSALM.replace("ships", "shippes"), 2)})
    shown = cli("reuse", top).out
    assert "{ships}" in shown
    assert "\x1b" not in shown
    assert cli("reuse", top, "-o", tmp_path / "a.html").code == 0
    page = html.fromstring((tmp_path / "a.html").read_text("utf-8"))
    assert not page.xpath("//script | //b")
    assert page.xpath("//td/u/text()") == ["ships", "shippes"]
    assert page.xpath("//td/mark/text()") == ["script>alert</script>\\x1b[2J"]
    dots = tk.chart(tk.reuse(top)).spec["data"]["values"]
    assert (len(dots), dots[0]) == (28, {"x": 201, "y": 201, "passage": 1})


@pytest.mark.parametrize("name", ["r.csv", "r.tsv", "r.json", "r.html", "r.txt"])
def test_a_result_beside_the_texts_is_not_taken_for_one(folder, cli, name):
    top = folder({"a.txt": around(PSALM, 1), "b.txt": around(PSALM, 2)})
    assert cli("reuse", top, "-o", top / name).code == 0
    assert tk.read(top).ids == ["a", "b"]


def test_finding_nothing_is_a_result(cli, folder, tmp_path):
    top = folder({"a.txt": prose(1, 100), "b.txt": prose(2, 100), "c.txt": ""})
    assert "No shared passage was found." in cli("reuse", top).out
    assert all(
        cli("reuse", top, "--alignment", "-o", tmp_path / f"r.{end}").code == 0 for end in ("html", "xlsx", "json")
    )
    assert "only one" in cli("reuse", top / "a.txt").err


@pytest.mark.parametrize(
    "pair",
    [
        "II-Samuel-22 Psalms-18",
        "II-Kings-19 Isaiah-37",
        "II-Kings-25 Jeremiah-52",
        "Psalms-14 Psalms-53",
        "Ezra-2 Nehemiah-7",
        "Isaiah-2 Micah-4",
        "Psalms-57 Psalms-108",
        "Psalms-60 Psalms-108",
    ],
)
def test_parallels_in_the_bible(bible, pair):
    row = bible.pairs.set_index(["document", "other"]).loc[tuple(pair.split())]
    assert row["passages"] <= 3
    assert row["other_share"] > 0.25


@pytest.fixture(scope="module")
def bible(data):
    return tk.reuse(data("bibles/kjv.csv"))


def test_a_parallel_that_opens_its_chapters_is_no_boilerplate(bible):
    assert ("II-Kings-21", "II-Chronicles-33") in bible.pairs.set_index(["document", "other"]).index


def test_tyndale_in_his_own_spelling(data):
    pairs = tk.reuse(data("bibles/tyndale.csv"), against=data("bibles/kjv.csv")).pairs
    best = pairs.sort_values("words").groupby("document").last()
    assert (best.index == best["other"]).sum() >= 0.95 * 234


def test_plagdet_by_hand():
    columns = ["document", "other", "start", "end", "other_start", "other_end"]
    truth = pd.DataFrame([["a", "b", 0, 100, 0, 100], ["a", "c", *[np.nan] * 4]], columns=columns)
    found = [["a", "b", 0, 30, 0, 30], ["a", "b", 20, 50, 20, 50], ["a", "c", 0, 9, 0, 9], ["a", "d", 0, 9, 0, 9]]
    assert plagdet(pd.DataFrame(found, columns=columns), truth) == pytest.approx((4 / 7 / np.log2(3), 0.5, 2 / 3, 2))


def test_pan_2013(data):
    top = data("pan13-alignment")
    assert plagdet(tk.reuse(top / "susp", against=top / "src").table, pd.read_csv(top / "truth.csv")).plagdet >= 0.92


def test_the_two_places_of_a_move_are_linked_and_whole():
    one, two, three = ("the " + prose(name, 29) for name in "abc")
    found = tk.reuse(
        {"a": f"{prose(1, 60)} {one} {two} {three} {two[::-1]}", "b": f"{prose(1, 60)} {three} {two} {one} {two[::-1]}"}
    )
    runs = found.aligned(1)
    assert set(runs["kind"]) == {"same", "moved"}
    assert runs["move"].nunique() == 2
    for _, halves in runs.groupby("move"):
        assert halves["text"].sum().strip(" .") == halves["other_text"].sum().strip(" .") != ""


def test_a_refrain_is_no_weaker_for_being_repeated():
    refrain = "And the wind blows cold on the hill where we used to lie in the sun."
    a, b = (" ".join(f"{prose(side * (verse + 1), 40)} {refrain}" for verse in range(60)) for side in "ab")
    found = tk.reuse({"a": a, "b": b}).table["text"]
    assert len(found) and all(refrain in text for text in found)


def test_a_move_keeps_the_words_that_it_shares_with_its_old_place():
    one, two, three = (f"of the old {prose(name, size)}" for name, size in zip("abc", (22, 25, 28), strict=True))
    a, b = (f"{prose(1, 60)} {' '.join(parts)} {prose(2, 60)}" for parts in ([one, two, three], [three, one, two]))
    runs = tk.reuse({"a": a, "b": b}).aligned(1)
    assert runs["text"][runs["kind"] == "moved"].sum().strip() == three


def test_two_quotations_side_by_side_keep_their_own_ends(data):
    table = tk.reuse([data(f"federalist/papers/{number}.txt") for number in (33, 44)]).table
    powers, supremacy = (" ".join(text.split()) for text in table["text"])
    assert "NECESSARY and PROPER" in powers and "SUPREME LAW" not in powers
    assert supremacy.startswith("Constitution and the laws") and supremacy.endswith('notwithstanding."')


@pytest.mark.parametrize(("starts", "gap"), [((1100, 1190, 1280), 40), ((2500, 2500), 10), ((700, 700), 40)])
def test_exact_quotations_close_together_are_no_rewriting(data, starts, gap):
    source, filler = (data(name).read_text().split() for name in ("federalist/papers/10.txt", "lovecraft/kadath.txt"))
    words = filler[:300]
    for number, start in enumerate(starts):
        words += source[start : start + 40] + filler[300 + 50 * number :][:gap]
    found = tk.reuse([" ".join(source), " ".join(words + filler[600:900])])
    assert len(found.table) == len(starts) and found.table["same"].min() > 0.9
    assert found.table[["words", "other_words"]].isin(range(38, 46)).all(axis=None)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("start", "length", "gap", "at"),
    [(572, 20, 3, 17595), (1162, 20, 25, 12492), (2139, 40, 0, 23334), (2230, 40, 0, 6550), (2173, 80, 3, 27286)],
)
def test_a_quotation_said_again_at_once_is_found_twice(data, start, length, gap, at, order):
    """In the last three, the source itself repeats a phrase of the quotation just after it."""
    source, filler = (data(name).read_text().split() for name in ("federalist/papers/10.txt", "lovecraft/kadath.txt"))
    quotation, filler = source[start : start + length], filler[at:]
    words = filler[:300] + quotation + filler[300:][:gap] + quotation + filler[350:][:gap] + filler[600:900]
    table = tk.reuse([" ".join(source), " ".join(words)][::order]).table
    assert len(table) == 2 and table["same"].min() > 0.9
    assert table[["words", "other_words"]].isin(range(length - 2, length + 4)).all(axis=None)


def changed(words, every):
    return ["banana" if place % every == every // 2 else word for place, word in enumerate(words)]


@pytest.mark.parametrize(
    ("quotations", "gap", "lengths"),
    [
        pytest.param(lambda words: [words[:100], changed(words[:100], 10)], 1000, [100, 100], id="again, changed"),
        pytest.param(lambda words: [words[:100], changed(words[:100], 5)], 1000, [100, 100], id="again, changed more"),
        pytest.param(lambda words: [words[:200], words[50:75]], 30, [25, 200], id="a part again"),
        pytest.param(lambda words: [words[:200], words[50:100]], 30, [50, 200], id="a longer part again"),
        pytest.param(lambda words: [words[70:110], words[:40]], 30, [40, 40], id="in the other order"),
    ],
)
def test_each_of_two_quotations_is_a_passage(quotations, gap, lengths):
    source = prose("source", 1200).split()
    first, second = (" ".join(each) for each in quotations(source[500:]))
    later = f"{prose('before', 300)} {first} {prose('between', gap)} {second} {prose('after', 300)}"
    table = tk.reuse([later, " ".join(source)]).table
    assert sorted(table["words"]) == sorted(table["other_words"]) == pytest.approx(lengths, abs=1)


def test_the_words_that_bring_in_a_quotation_are_no_part_of_it(data):
    source, filler = (data(name).read_text().split() for name in ("federalist/papers/10.txt", "lovecraft/kadath.txt"))
    sentences = [place for place in range(100, 2500) if source[place - 1].endswith(".")]
    for start in sentences[::5]:
        later = [*filler[:300], "So. Thus quoth she", *changed(source[start : start + 40], 7), *filler[300:600]]
        table = tk.reuse([" ".join(later), " ".join(source)]).table
        assert "quoth" not in table["text"].item() + table["other_text"].item()


def test_a_chance_phrase_does_not_cut_off_the_start_of_a_quotation(data):
    table = tk.reuse(data("earlyprint-1666/texts"), only=["A41955", "A48797"]).table
    assert all(table[side][0].startswith("he had a voice from Heaven") for side in ("text", "other_text"))
    assert table["words"][table["other_text"].str.startswith("He takes nothing")].item() < 50


@pytest.mark.parametrize("in_order", [False, True])
def test_a_sermon_has_a_passage_for_each_verse_that_it_quotes(data, in_order):
    chapters = pd.read_csv(data("bibles/kjv.csv")).set_index("id")["text"]
    filler, chance = data("lovecraft/kadath.txt").read_text().split(), random.Random(0)
    for name in ("Luke-15", "John-3", "Romans-8", "Matthew-5", "Isaiah-40", "Acts-2"):
        long_verses = [verse for verse in chapters[name].split("\n") if len(verse.split()) >= 22]
        verses = chance.sample(long_verses[::2], 5)
        parts = []
        for verse in sorted(verses, key=long_verses.index) if in_order else verses:
            parts += [" ".join(filler[chance.randrange(30_000) :][:20]) + ".", verse]
        table = tk.reuse({"sermon": "\n".join(parts)}, against={name: chapters[name]}).table
        exact = table["text"][table["same"] > 0.85]
        assert all(exact.str.contains(verse[20:-20], regex=False).any() for verse in verses), name
        assert table["same"].min() > 0.5, name


@pytest.mark.parametrize("name", ["Romans-8", "Genesis-3", "Matthew-5"])
def test_verses_are_traced_among_like_verses_and_words_of_the_same_subject(data, name):
    old, new = (
        pd.read_csv(data(f"bibles/{each}.csv")).set_index("id")["text"] for each in ("kjv", "twentieth-century")
    )
    filler, chance = " ".join(new[["Galatians-3", "Romans-5"]]).split(), random.Random(0)
    long_verses = [verse for verse in old[name].split("\n") if len(verse.split()) >= 22]
    for _ in range(60):
        verses = chance.sample(long_verses, 5)
        sermon = "\n".join(f"{' '.join(filler[chance.randrange(1000) :][:20])}. {verse}" for verse in verses)
        table = tk.reuse({"sermon": sermon}, against={name: old[name]}).table
        assert (table["same"] + table["moved"]).min() > 0.5, verses
        for middle in (verse[20:-20] for verse in verses):
            assert any(middle in row.text and middle in row.other_text for row in table.itertuples()), middle


def test_verses_quoted_in_a_row_are_each_found_in_a_table_of_verses():
    verses = {f"verse {number}": prose(f"verse {number}", 18) for number in range(8)}
    sermon = around(" ".join(verses.values()), 1)
    assert set(tk.reuse({"sermon": sermon}, against=verses).table["other"]) == set(verses)


def test_a_quotation_is_followed_through_short_verses(data, tmp_path):
    chapters = pd.read_csv(data("bibles/kjv.csv")).set_index("id")["text"]
    rows = [
        (*name.rsplit("-", 1), number, verse)
        for name, own in chapters.items()
        for number, verse in enumerate(own.split("\n"), 1)
    ]
    pd.DataFrame(rows, columns=["book", "chapter", "verse", "text"]).to_csv(
        bible := tmp_path / "bible.csv", index=False
    )
    quoted = {"law": chapters["Exodus-20"].split("\n")[12:16], "mount": chapters["Matthew-5"].split("\n")[2:10]}
    sermons = {name: around(" ".join(verses), number) for number, (name, verses) in enumerate(quoted.items())}
    found = tk.reuse(sermons, against=bible, id_column="book,chapter,verse").table
    assert {f"Exodus 20:{verse}" for verse in range(13, 17)} <= set(found["other"])
    assert sorted(found["other"][found["document"] == "mount"]) == sorted(
        f"Matthew 5:{verse}" for verse in range(3, 11)
    )
    assert "numbers from 0" in str(tk.reuse(sermons, against=bible).notices)


def test_a_column_that_no_table_has_is_refused(folder):
    top = folder({"texts/a.txt": prose("a", 30), "other.csv": f"name,text\nb,{prose('a', 30)}\n"})
    with pytest.raises(tk.TextkinError, match="no table has a column 'nonsense'"):
        tk.reuse(top / "texts", against=top / "other.csv", id_column="nonsense")


def test_what_is_put_into_a_copy_counts_neither_in_its_words_nor_in_its_likeness():
    first, second = prose("first", 60), prose("second", 60)
    found = tk.reuse([f"{first} {second}", f"{first} {prose('put in', 40)} {second}"])
    assert found.table["same"].item() == pytest.approx(240 / 280, abs=0.02)
    assert found.pairs[["words", "same"]].values.tolist() == [[120, 1]]

"""Words as readers of the language see them, and the search for them."""

import numpy as np
import pytest
from helpers import bag
from scipy.stats import chi2_contingency
from test_first_release import RUNS

import textkin as tk
from textkin.counting.function_words import function_words


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("C'est qu’il l'aime aujourd'hui, jusqu'à l'hiver", "c est qu il l aime aujourd'hui jusqu à l hiver"),
        ("dell'acqua un'isola", "dell acqua un isola"),
        ("I'll o'clock it's o'er ma'am all's", "i'll o'clock it's o'er ma'am all's"),
        ("It froze.We left:nobody came.I did", "it froze we left nobody came i did"),
        ("U.S.A Ph.D e.g 3.14 S:t", "u.s.a ph.d e.g 3.14 s:t"),
        ("the mill¹² stood", "the mill stood"),
    ],
)
def test_words_need_no_flag(text, words):
    assert set(bag(text)) == set(words.split())


@pytest.mark.parametrize(
    "spellings",
    [
        "cœur coeur",
        "كتاب كِتَاب كتـاب",
        "שָׁלוֹם שלום",
        "ещё еще",
        "за́мок замок",
        "καὶ καί",
        "ϲοφόϲ σοφός",
        "și şi",
        "schoͤn schön",
        "می‌روم میروم",
        "ג׳ירפה ג'ירפה",
    ],
)
def test_one_word_in_two_dresses(spellings):
    assert list(bag(spellings).values()) == [len(spellings.split())]
    assert len(tk.kwic([spellings], spellings.split()[0])) == len(spellings.split())


def test_letters_that_differ_stay_apart():
    assert len(bag("мой мои côte cote schon schön Maße Masse")) == 8


def test_an_old_recipe_or_index_keeps_its_word_rules(tmp_path):
    (tmp_path / "old.toml").write_text("[versions]\ndefaults = 1")
    assert set(bag("l'amour cœur froze.We", recipe=tmp_path / "old.toml")) == {"l'amour", "cœur", "froze.we"}
    assert tk.weigh(RUNS / "letters.textkin").apply(["l'amour"]).counts.terms == ["l'amour"]


def test_french_posts_are_not_related_by_their_elisions():
    posts = {
        "a": "C'est l'amour qu'il chante, c'est vrai",
        "b": "C'est l'orage qu'il craint, c'est tout",
        "c": "Le pain de la ville",
    }
    assert tk.related(posts).empty


@pytest.mark.parametrize(
    ("code", "text", "kept"),
    [
        ("ru", "война и мир, а это жизнь", "война мир жизнь"),
        ("de", "Gott und die Zeit für den Mann", "gott zeit mann"),
        ("el", "ο πόλεμος και η ζωή της", "πόλεμος ζωή"),
        ("vi", "nhà của những người", "nhà người"),
        ("fr", "c'est l'homme qu'il a vu", "homme vu"),
    ],
)
def test_stop_lists_hold_function_words_only(code, text, kept):
    assert set(bag(text, stop_words=code)) == set(kept.split())


@pytest.mark.parametrize("code", function_words())
def test_a_list_removes_each_of_its_words(code):
    assert bag(" ".join([*function_words()[code], "zebra"]), stop_words=code) == {"zebra": 1}


def test_a_broad_list_is_said_to_be_so():
    assert "may also hold nouns" in tk.count(["talo ja puu"], stop_words="fi").notices[0]


@pytest.mark.parametrize(
    ("code", "text", "lemmas"),
    [
        ("en", "Went goes mice", {"go": 2, "mouse": 1}),
        ("la", "regem regibus amavit", {"rex": 2, "amo": 1}),
        ("de", "Häuser ging", {"haus": 1, "gehen": 1}),
    ],
)
def test_lemmas(code, text, lemmas):
    assert bag(text, lemmas=True, language=code) == lemmas
    assert tk.kwic([text], next(iter(lemmas)), lemmas=True, language=code)["match"][0] == text.split()[0]


def test_lemmas_need_a_language_with_a_dictionary():
    with pytest.raises(tk.TextkinError, match="needs to know the language"):
        bag("x", lemmas=True)
    with pytest.raises(tk.TextkinError, match="no dictionary for Zulu"):
        bag("x", lemmas=True, language="zu")


@pytest.mark.parametrize(
    "table", ["selfe,self\nVpon,upon", "# mine\r\nselfe\tself\r\n\r\nvpon ; upon\r\n", '"selfe";"self"\nvpon upon']
)
def test_old_spellings(folder, tmp_path, table):
    file, text = folder({"forms.csv": table}) / "forms.csv", "Selfe vpon self"
    assert bag(text, spelling=file) == bag(text, spelling={"selfe": "self", "vpon": "upon"}) == {"self": 2, "upon": 1}
    assert bag(text, spelling=file, stop_words="en", keep_case=True) == {"Self": 1, "self": 1}
    assert tk.kwic([text], "self", spelling=file)["match"].tolist() == ["Selfe", "self"]
    tk.index({"a": text, "b": "other"}, tmp_path / "i.textkin", spelling=file)
    file.unlink()
    assert tk.neighbors(tmp_path / "i.textkin", text="selfe")["neighbor"].tolist() == ["a"]


def test_a_spelling_is_one_word_for_one(folder):
    with pytest.raises(tk.TextkinError, match="line 2"):
        bag("x", spelling=folder({"f.txt": "a,b\ntis,it,is"}) / "f.txt")
    with pytest.raises(tk.TextkinError, match="one word to one"):
        bag("x", spelling={"tis": "it is"})


@pytest.mark.parametrize(
    ("term", "regex", "matches"),
    [
        ("walk*", False, ["Walked", "walks"]),
        ("?alks", False, ["walks", "talks"]),
        ("she *alk*", False, ["she walks", "she talks"]),
        ("(w|t)alk(s|ing)", True, ["walks", "talks"]),
        ("alk", True, []),
    ],
)
def test_wildcards_and_patterns(term, regex, matches):
    assert tk.kwic(["Walked on the sidewalk, she walks; she talks."], term, regex=regex)["match"].tolist() == matches


def test_collocates_against_scipy():
    texts = ["a strong tea b c d e strong tea f", "g h strong i j k l tea"]
    table = tk.kwic(texts, "tea", collocates=1).set_index("term")
    assert table.loc["strong", ["count", "before", "after", "total"]].tolist() == [2, 2, 0, 3]
    assert set(table.index) == {"strong", "b", "f", "l"}
    expected = chi2_contingency(np.array([[2, 3], [1, 9]]), correction=False, lambda_="log-likelihood")
    assert table.loc["strong", "score"] == pytest.approx(expected.statistic)


def test_real_french(data):
    assert len(tk.kwic(data("theatre-classique/RACINE_PHEDRE.xml"), "amour")) == 35


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("de", "Haus Häuser Buch Bücher Macht macht", ["buch", "haus", "machen", "macht"]),
        ("fr", "m'aime me s'aime se l'aime le", ["aimer", "le", "moi", "se"]),
        ("ru", "нём он", ["он"]),
        ("la", "vir uir virī", ["uir"]),
    ],
)
def test_lemmas_go_by_the_word_as_it_was_printed(language, text, expected):
    assert tk.count([text], lemmas=True, language=language).terms == expected


def test_latin_however_it_was_edited():
    assert tk.count(["quæ quae ejus eius vt ut vīta uita"], language="la").terms == ["eius", "quae", "uita", "ut"]
    assert tk.count(["quæ uel vt ejus rosa"], stop_words="la").terms == ["rosa"]


def test_a_spelling_files_header_is_no_rule_and_two_rules_must_agree(folder):
    top = folder({"a.csv": "Original;Modern\nselfe;self", "b.csv": "hie,high\nhie,he"})
    assert tk.count(["original selfe"], spelling=top / "a.csv").terms == ["original", "self"]
    with pytest.raises(tk.TextkinError, match="both 'high' and 'he'"):
        tk.count(["hie"], spelling=top / "b.csv")


@pytest.mark.parametrize(
    ("term", "regex", "expected"),
    [
        ("l'a*", False, ["l'amour"]),
        ("l'*", False, ["l'amour", "l'été"]),
        ("dit-*", False, ["dit-il"]),
        ("* cœurs", False, ["deux cœurs"]),
        ("cœurs?", True, ["cœurs"]),
    ],
)
def test_patterns_are_cut_and_folded_as_words_are(term, regex, expected):
    assert tk.kwic(["C'est l'amour, dit-il, de deux cœurs l'été"], term, regex=regex)["match"].tolist() == expected

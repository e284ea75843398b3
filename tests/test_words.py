import random
import unicodedata
from collections import Counter

import numpy as np
import pytest
import regex
from helpers import bag, bags
from icu4py.breakers import WordBreaker
from sklearn.feature_extraction.text import CountVectorizer

import textkin as tk
from textkin.tokenizing import stream
from textkin.tokenizing.strings import StringTable

FRAGMENTS = [
    *"abcXYZ019éłßσЖжאבعرकिाँ漢字日本語かなカナ한글ไทย",
    *" \n\t'.,:;\"@-!?()/%$“”„«»—–…·、。\u00a0\u200b\u0301\u200d’😀",
    *["  ", "the", "Pneumonoultramicroscopic", "3.14", "l'", "ﬁ", "①"],
]


def random_texts(seed, count=60, fragments=FRAGMENTS):
    chooser = random.Random(seed)
    return ["".join(chooser.choices(fragments, k=chooser.randrange(1, 120))) + " end" for _ in range(count)]


def icu_words(text):
    text = unicodedata.normalize("NFKC", text.replace("’", "'"))
    return [word.lower() for word in WordBreaker(text, "en") if regex.search(r"[\p{L}\p{N}]", word)]


@pytest.mark.parametrize("seed", range(8))
def test_words_are_those_of_icu_on_the_whole_text(seed):
    texts = random_texts(seed)
    assert list(bags(tk.count(texts, tokens="unicode")).values()) == [Counter(icu_words(text)) for text in texts]


def test_every_letter_that_skips_icu_agrees_with_it():
    letters = [chr(code) for code in range(0x2000) if unicodedata.category(chr(code))[0] in "LMN"]
    text = " ".join(f"a{letter}b {letter}{letter}1" for letter in letters if letter not in "İʼΣϹ\u0e33\u0eb3")
    assert bag(text, tokens="unicode") == Counter(icu_words(text))


def test_a_real_novel_agrees_with_icu(data):
    text = (data("polish-novels") / "balucki_burmistrz_1887.txt").read_text("utf-8-sig").replace("_", " ")
    assert bag(text, tokens="unicode") == Counter(icu_words(text))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("I saw a cat.", "i saw a cat"),
        ("भारत की नदियाँ", "भारत की नदियाँ"),
        ("Ἐν ἀρχῇ ἦν ὁ ΛΟΓΟΣ·", "ἐν ἀρχῇ ἦν ὁ λογος"),
        ("Բարեւ, աշխարհ։", "բարեւ աշխարհ"),
        ("مرحبا، بالعالم؟", "مرحبا بالعالم"),
        ("שלום, עולם!", "שלום עולם"),
        ("ฉันทำงานที่บ้าน", "ฉัน ทำงาน ที่ บ้าน"),
        ("我们喜欢中国。", "我们 喜欢 中国"),
        ("café cafe\u0301", "café café"),
        ("don't don’t", "don't don't"),
        ("ſoul soul", "soul soul"),
        ("_very_ very __very__ snake_case", "very very very snake_case"),
        ("beau\u00adtiful \ufeffbeautiful", "beautiful beautiful"),
        ("İstanbul istanbul", "istanbul istanbul"),
        ("nul\0byte", "nul byte"),
    ],
)
def test_default_rules(text, words):
    assert bag(text) == Counter(words.split())


@pytest.mark.parametrize(
    ("text", "settings", "words"),
    [
        ("l'amour d’un roi", {"language": "fr"}, "l amour d un roi"),
        ("Qu'aujourd'hui jusqu'à", {"language": "French"}, "qu aujourd'hui jusqu à"),
        ("dell'arte un'ora", {"language": "it"}, "dell arte un ora"),
        ("l'amour", {"language": "en"}, "l'amour"),
        ("l'amour d'un roi", {"language": "fr", "stop_words": "fr"}, "amour roi"),
        ("new_york, e.g. 東京都 _a_", {"tokens": "whitespace"}, "new_york, e.g. 東京都 _a_"),
        ("don't b2b नदियाँ", {"tokens": "letters"}, "don t b b नदियाँ"),
        ("The cat isn't the dog", {"stop_words": ["The", "isn’t"]}, "cat dog"),
        ("The Cat", {"stop_words": "en", "keep_case": True}, "Cat"),
        ("walks walked was", {"stem": True, "language": "en", "stop_words": ["walks", "was"]}, "walk"),
        ("1,000 3.14 2nd b2b", {"drop_numbers": True}, "b2b"),
        ("“Don't,” he said—no...", {"punctuation": True}, "“ don't , ” he said — no . . ."),
    ],
)
def test_other_rules(text, settings, words):
    assert bag(text, **settings) == Counter(words.split())


def test_stop_words_from_a_file(folder):
    listed = folder({"stop.txt": "# mine\r\nThe | article\r\nisn’t, and\r\n".encode("utf-16")}) / "stop.txt"
    assert bag("The article isn't mine and", stop_words=listed) == {"article": 1, "mine": 1}


@pytest.mark.parametrize(
    "pattern",
    [
        r"\b\w\w+\b",
        r"[a-z]+(?:'[a-z]+)?",
        r"\S+",
        r"\w+ \w+",
        r"^\w+",
        r"(?<=\s)\w",
        r"[^.]+",
        r"\w*",
        r"\w(?!\W)",
    ],
)
def test_a_pattern_finds_what_it_would_in_the_whole_text(pattern):
    texts = random_texts(1, fragments=[*"abAB1é .,'\n", "the"])
    expected = [Counter(filter(None, regex.findall(pattern, text.lower()))) for text in texts]
    assert list(bags(tk.count(texts, token_pattern=pattern)).values()) == expected


@pytest.mark.parametrize("sizes", [(1, 1), (2, 2), (1, 3), (4, 5)])
@pytest.mark.parametrize("features", ["words", "chars"])
def test_ngrams_equal_scikit_learn(features, sizes):
    texts = random_texts(2, fragments=[*"abAł漢  \n\u2003,", "the"])
    options = {"analyzer": "char"} if features == "chars" else {"token_pattern": r"\S+"}
    peer = CountVectorizer(ngram_range=sizes, **options)
    expected = peer.fit_transform([" ".join(text.split()) for text in texts])
    counts = tk.count(texts, features=features, ngram=sizes, tokens="whitespace" if features == "words" else None)
    assert counts.terms == peer.get_feature_names_out().tolist()
    assert (counts.matrix != expected).nnz == 0


@pytest.mark.parametrize(("words", "sizes"), [(3, [3]), (20, [10, 10]), (24, [10, 14]), (25, [10, 10, 5])])
def test_chunks_lose_nothing_and_remember_their_text(words, sizes):
    counts = tk.count({"Eliot_Mill": "word, " * words}, chunk=10)
    assert counts.lengths.tolist() == sizes
    assert counts.ids == [f"Eliot_Mill#{number + 1}" for number in range(len(sizes))]
    assert set(counts.metadata["parent"]) == {"Eliot_Mill"}
    assert set(counts.metadata["author"]) == {"Eliot"}


def test_dropping_the_remainder():
    counts = tk.count(["a " * 27 + "b", "c " * 20, "d"], chunk=10, drop_remainder=True)
    assert counts.lengths.tolist() == [10, 10, 10, 10, 1]


def test_chunks_have_the_same_edges_whatever_is_counted():
    text = {"t": "the cat, the dog; the hen"}
    assert list(bags(tk.count(text, chunk=2, stop_words="en", punctuation=True)).values()) == [
        {"cat": 1, ",": 1},
        {"dog": 1, ";": 1},
        {"hen": 1},
    ]
    assert bags(tk.count(text, chunk=2, ngram=2))["t#2"] == {"the dog": 1}
    assert bags(tk.count(text, chunk=2, features="chars", ngram=8))["t#2"] == {"the dog;": 1}


def test_batches_threads_and_a_full_cache_change_nothing(monkeypatch):
    texts = random_texts(3, 200)
    expected = tk.count(texts, ngram="1-2", threads=1)
    monkeypatch.setattr("textkin.reading.batches.BATCH_BYTES", 300)
    monkeypatch.setattr(stream, "_PIECE_MEMORY", 500)
    counts = tk.count(texts, ngram="1-2", threads=4)
    assert counts.terms == expected.terms == sorted(expected.terms)
    assert (counts.matrix != expected.matrix).nnz == (counts.capitals != expected.capitals).nnz == 0


def test_string_table_tells_apart_strings_with_a_long_common_start():
    chooser = random.Random(0)
    strings = [
        "x" * chooser.randrange(40) + "".join(chooser.choices("abé", k=chooser.randrange(9))) for _ in range(30000)
    ]
    table = StringTable()
    assert table.strings(table.number_strings(strings)) == strings
    assert table.strings(table.in_order(np.arange(table.size))) == sorted(set(strings))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"stem": True}, "language="),
        ({"stem": True, "language": "la"}, "no stemmer for Latin"),
        ({"stop_words": "englsh"}, "Did you mean 'english'"),
        ({"stop_words": "missing.txt"}, "no file"),
        ({"token_pattern": "("}, "regular expression"),
        ({"ngram": "3-1"}, "`ngram`"),
        ({"features": "chars", "stem": True}, "`stem` would not be used"),
        ({"stop_words": ["word"]}, "nothing to count"),
        ({"stemm": True}, "Did you mean 'stem'"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(tk.TextkinError, match=message):
        tk.count(["word"], **settings)


@pytest.mark.parametrize(
    ("pattern", "matches"),
    [
        ("king|new york", ["king", "New York", "king"]),
        ("(king|new) york", ["New York", "king York"]),
        ("[k|]ing york|don’t", ["don’t", "king York"]),
    ],
)
def test_a_regular_expression_reads_as_it_does_elsewhere(pattern, matches):
    assert tk.kwic(["The king and New York don’t know king York."], pattern, regex=True)["match"].tolist() == matches


def test_kwic_says_which_words_of_a_phrase_it_passes_over():
    found = tk.kwic(["king of England, king in England"], "king of england", stop_words="en")
    assert "Left out of the phrase as stop words: of." in str(found.attrs["notices"])
    assert not tk.kwic(["king of England"], "king england", stop_words="en").attrs["notices"]


CHINESE = "有朋自远方来，不亦乐乎？北京是中国的首都。我爱中国。"


@pytest.mark.parametrize("term", ["中*", "中?", "*国", "*国*"])
def test_wildcards_in_an_unspaced_script(term):
    assert tk.kwic([CHINESE], term)["match"].tolist() == ["中国", "中国"]


@pytest.mark.parametrize(
    ("term", "matches"),
    [
        ("北京大*", ["北京大学"]),
        ("北京大学*", ["北京大学"]),
        ("?子曰", ["孔子曰", "孟子曰"]),
        ("？子曰", ["孔子曰", "孟子曰"]),
        ("食べ*", ["食べる", "食べた"]),
        ("北京?学", ["北京大学"]),
        ("北京北*", []),
        ("不亦*乎", ["不亦說乎", "不亦君子乎"]),
    ],
)
def test_a_wildcard_needs_no_knowledge_of_where_words_were_cut(term, matches):
    texts = [
        "首都是北京。北京大学很大。孔子曰：学。孟子曰：民为贵。",
        "食べる、食べた。",
        "不亦說乎？不亦君子乎？不亦。乎",
        "。",
    ]
    assert tk.kwic(texts, term)["match"].tolist() == matches


def test_a_wildcard_does_not_deny_what_lies_inside_a_longer_word():
    assert "stands 1 time in the texts, but 0" in tk.kwic(["他在图书馆。"], "书?").attrs["notices"][0]
    assert len(tk.kwic(["他在图书馆。"], "*书?*")) == 1


def test_among_characters_a_wildcard_is_said_to_be_none():
    assert "stand for themselves" in tk.kwic([CHINESE], "中*", features="chars").attrs["notices"][0]


def test_kwic_does_not_deny_characters_that_are_cut_into_other_words():
    (said,) = tk.kwic([CHINESE], "国").attrs["notices"]
    assert "stands 2 times in the texts, but 0 as whole words" in said
    assert len(tk.kwic([CHINESE], "国", features="chars")) == 2
    assert not tk.kwic([CHINESE], "中国").attrs["notices"]


def test_context_keeps_a_letter_with_its_accent():
    (line,) = tk.kwic([unicodedata.normalize("NFD", "ὁ θεὸς ἦν ὁ λόγος")], "ἦν", width=3).itertuples()
    assert (line.left, line.right) == ("ς ", " ο\u0314")
    assert tk.kwic([unicodedata.normalize("NFD", "ἦν ὁ λόγος")], "ἦν", width=2)["right"].item() == " ο\u0314"

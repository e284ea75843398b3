"""Whatever shows or cuts a text agrees with what was counted."""

import random
import unicodedata

import pytest
from helpers import bag, bags
from test_authorship import KNOWN, written

import textkin as tk
from textkin.core.settings import Counting
from textkin.tokenizing import characters
from textkin.tokenizing.tokens import Tokenizer

ODD = [
    "the",
    "Soul",
    "ſoul",
    "ﬁne",
    "cafe\u0301",
    "don’t",
    "l’amour",
    "so\u00adft",
    "\u200ename",
    "学校",
    "ｶﾞｲﾄﾞ",
    "น้ำ",
    "한글",
    "3.14",
    "_x_",
]
GAPS = [" ", " ", "\n", "—", ", ", "\u00a0", "，", "…", "/", " “"]


def odd_text(seed, words=120):
    chance = random.Random(seed)
    return "".join(chance.choice(ODD) + chance.choice(GAPS) for _ in range(words))


@pytest.mark.parametrize(
    "rules", [{}, {"punctuation": True}, {"language": "fr"}, {"tokens": "letters"}, {"token_pattern": r"\w+ ?"}]
)
def test_each_span_holds_its_token(rules):
    tokenizer = Tokenizer(Counting(**rules))
    for seed in range(5):
        tokens = tokenizer.tokenize(odd_text(seed).encode(), b"", odd_text(seed + 9).encode())
        terms = tokenizer.lexicon.terms.strings(tokens.terms)
        for term, start, end in zip(terms, tokens.starts, tokens.ends, strict=True):
            original = tokens.text[start:end].decode()
            plain = unicodedata.normalize("NFKC", original).lower().replace("’", "'").replace("\u00ad", "")
            assert plain == unicodedata.normalize("NFKC", term) or (original, term) == ("…", ".")


@pytest.mark.parametrize("rules", [{}, {"stop_words": ["the"]}, {"features": "chars", "ngram": 2}, {"language": "fr"}])
def test_a_passage_is_what_was_counted(rules):
    text = odd_text(1)
    corpus = tk.read({"a": text}, chunk=25, **rules)
    counted = bags(tk.count(corpus))
    assert len(counted) >= 5
    assert {id: bag(corpus.text(id), **rules) for id in counted} == counted
    assert "".join(map(corpus.text, counted)) == text


def test_passage_ids(letters):
    corpus = tk.read(letters, chunk=8)
    assert corpus.text("storm#02") == corpus.text("Storm#2")
    with pytest.raises(tk.TextkinError, match="passages, and no number 99"):
        corpus.text("storm#99")
    with pytest.raises(tk.TextkinError, match="Give the `chunk`"):
        tk.read(letters).text("storm#2")


def test_kwic_in_one_passage():
    texts = {"a": "x one two three x x five six x", "b": "x"}
    table = tk.kwic(texts, "x", chunk=4, only="a#2")
    assert table[["document", "position"]].values.tolist() == [["a#2", 1], ["a#2", 2], ["a#2", 5]]
    assert tk.kwic(texts, "x", chunk=4, only="a#1,b")["document"].tolist() == ["a#1", "b#1"]
    assert tk.kwic(texts, "x", chunk=4, drop_remainder=True, only="a")["position"].tolist() == [1, 1, 2]


def test_kwic_normalizes_each_character_a_few_times_at_most(monkeypatch):
    seen, normalize = [], characters.normalize
    monkeypatch.setattr(characters, "normalize", lambda text, *how: seen.append(len(text)) or normalize(text, *how))
    text = "我们去学校…ｶﾞ" * 1500
    assert tk.kwic([text], "学校")["match"].tolist() == ["学校"] * 1500
    assert sum(seen) < 3 * len(text)


@pytest.mark.parametrize("gap", [" ", "、", "·/"])
def test_rolling_needs_no_spaces(gap):
    text = (written("A", 8) + " " + written("C", 9)).replace(" ", gap)
    table = tk.rolling(KNOWN, "author", {"q": text}, window=600, step=600)
    assert table[["start", "candidate"]].values.tolist() == [[1, "A"], [601, "A"], [1201, "C"], [1801, "C"]]


def test_show_prints_a_text_or_a_passage_as_it_was_read(cli, folder, tmp_path):
    top = folder(
        {"a.html": "<nav>Home</nav><p>One, two.</p><p>Three <b>four</b>.</p>", "b.txt": "Title\nbell\a\n\nend"}
    )
    assert cli("show", top, "a").out.split() == ["One,", "two.", "Three", "four."]
    assert cli("show", top, "A.html#02", "--chunk", 2).out.split() == ["Three", "four."]
    assert cli("show", top, "b", "--skip-lines", 1).out == "bell\\x07\n\nend\n"
    cli("show", top, "b", "-o", tmp_path / "b.txt")
    assert (tmp_path / "b.txt").read_text() == tk.show(top, "b") == "Title\nbell\a\n\nend"
    tk.index(top, tmp_path / "i.textkin", chunk=2)
    assert tk.show(tmp_path / "i.textkin", "a#1").split() == ["One,", "two."]
    assert "--chunk" in cli("show", top, "a#2").err


@pytest.mark.parametrize("term", ["ght ", " nig", "t li", "ight"])
def test_kwic_finds_a_character_ngram_with_its_spaces(term):
    text = "A night light, at knights'  night\nwatch"
    counts = tk.count([text], features="chars", ngram=4).to_frame().set_index("term")["count"]
    assert len(tk.kwic([text], term, features="chars")) == counts[term]

"""Every flag of every command changes the result, is refused by name, or only says how to run or print."""

import json
import shlex
import zipfile

import click
import numpy as np
import pytest
from browsing import shards

from textkin.cli.main import program

ONLY_HOW_TO_RUN_OR_PRINT = {"seed", "threads", "scheduler", "quiet", "format", "output", "save_recipe", "table"}

NEED_A_MODEL = {"model", "revision", "embed"}  # test_meaning.py has these

# What each command needs to run at all, after its source.
NEEDS = {
    "explain": "Ann_0 Bob_1",
    "kwic": "walks",
    "show": "Ann_0",
    "index": "-o out.textkin",
    "groups": "--by author --permutations 20",
    "keywords": "--by author --group Ann --top 0",
    "compare": "--metrics cosine,manhattan --draws 2",
    "related": "--min-score 0.01",
    "terms": "--top 0",
    "attribute": "--label author --unknown Ann_0",
    "evaluate": "--label author --folds 2",
    "verify": "--label author --candidate Ann --unknown Ann_0",
    "rolling": "--label author --window 100 --unknown Ann_0",
    "sweep": "--label author --mfw 10,20 --p 0.5,1 --iterations 3",
}

# For each setting: the source, the flags that give it something to do, and its value.
SHARED = {
    "metadata": ("texts", "--where shelf=low", "facts.csv"),
    "id_column": ("texts", "--metadata twice.csv --where shelf=low", "other"),
    "text_column": ("table.csv", "", "summary"),
    "name_pattern": ("texts", "--where number!=3", "{author}_{number}"),
    "where": ("texts", "", "id!=Cat_2,Cat_1,Bob_3"),
    "skip_lines": ("texts", "", "3"),
    "encoding": ("texts", "", "cp437"),
    "select": ("tei", "", "//l"),
    "field": ("tei", "--where shelf=low", "shelf=//classCode"),
    "word_form": ("tei", "", "lemma"),
    "footnotes": ("tei", "", ""),
    "join_pages": ("paged", "", ""),
    "lemmas": ("texts", "--language en", ""),
    "spelling": ("texts", "", "spelling.csv"),
    "skip_bad": ("spoiled", "", ""),
    "features": ("texts", "", "chars"),
    "tokens": ("texts", "", "whitespace"),
    "token_pattern": ("texts", "", r"\w{4,}"),
    "ngram": ("texts", "", "2"),
    "language": ("texts", "", "en"),
    "stop_words": ("texts", "", "en"),
    "stem": ("texts", "--language en", ""),
    "keep_case": ("texts", "", ""),
    "punctuation": ("texts", "", ""),
    "drop_numbers": ("texts", "", ""),
    "mask": ("texts", "", "4"),
    "chunk": ("texts", "", "70"),
    "drop_remainder": ("texts", "--chunk 170", ""),
    "mfw": ("texts", "", "8"),
    "skip_mfw": ("texts", "", "6"),
    "min_df": ("texts", "", "100%"),
    "max_df": ("texts", "", "95%"),
    "min_count": ("texts", "", "75"),
    "max_count": ("texts", "", "60"),
    "vocabulary": ("texts", "", "the,of,walks,ship,and"),
    "exclude": ("texts", "", "the,of,ship,and,walks"),
    "drop_names": ("texts", "", ""),
    "preset": ("texts", "", "style"),
    "vector_column": ("texts", "--metadata vectors.csv", "vector"),
    "weight": ("texts", "", "count"),
    "lsa": ("texts", "", "3"),
    "lsa_unscaled": ("texts", "--lsa 9", ""),
    "metric": ("texts", "", "chebyshev"),
    "p": ("texts", "", "0.4"),
    "recipe": ("texts", "", "skipping.toml"),
}

# The same for the commands' own options. A command's name goes before an option that differs there.
OWN = {
    "against": ("texts", "", "new.txt"),
    "alignment": ("texts", "", ""),
    "among": ("texts", "--by author", "Bob"),
    "bins": ("texts", "--metadata facts.csv --by year", "1805"),
    "by": ("texts", "--metadata facts.csv", "shelf"),
    "candidate": ("texts", "", "Bob"),
    "centroid": ("texts", "--by author", "Bob"),
    "centroids": ("texts", "--color author", ""),
    "clusters": ("texts", "", "2"),
    "collocates": ("texts", "", "3"),
    "regex": ("texts walk.", "", ""),
    "color": ("texts", "", "author"),
    "culling": ("texts", "", "100"),
    "approximate": ("texts", "", ""),
    "draws": ("texts", "", "3"),
    "each": ("texts", "--by author --top 1", ""),
    "file": ("texts", "", "new.txt"),
    "file_column": ("texts", "--file table.csv", "summary"),
    "folds": ("texts", "", "3"),
    "group": ("texts", "", "Bob"),
    "iterations": ("texts", "", "7"),
    "imposters": ("texts", "", "Bob"),
    "k": ("texts", "", "1"),
    "keywords against": ("texts", "", "Bob"),
    "keywords bins": ("texts", "--metadata facts.csv --by year --group 'under 1805'", "1805"),
    "keywords by": ("texts", "--metadata facts.csv --group low", "shelf"),
    "keywords method": ("texts", "", "craig"),
    "kept": ("texts", "", ""),
    "kmeans": ("texts", "--clusters 7", ""),
    "label": ("texts", "--metadata facts.csv", "patron"),
    "link_pattern": ("texts", "", "/posts/{id}"),
    "linkage": ("texts", "--weight count", "average"),
    "map bins": ("texts", "--metadata facts.csv --color year --centroids", "1805"),
    "map method": ("texts", "", "pca"),
    "method": ("texts", "", "centroid"),
    "metrics": ("texts", "", "burrows"),
    "min_score": ("texts", "", "0.9"),
    "min_similarity": ("texts", "", "0.2"),
    "min_size": ("texts", "", "500"),
    "min_words": ("texts", "", "195"),
    "no_passages": ("texts", "", ""),
    "of": ("texts", "", "Bob_1"),
    "only": ("texts", "", "Bob_1,Cat_0"),
    "other_texts": ("texts", "--chunk 70", ""),
    "permutations": ("texts", "", "50"),
    "report unknown": ("texts", "--label author", "Bob_1"),
    "reference": ("texts", "", "texts"),
    "scaling": ("texts", "", "all"),
    "sections": ("texts", "", "comet"),
    "share": ("texts", "", "0.3"),
    "sort": ("texts", "--by author", "neighbors"),
    "step": ("texts", "", "40"),
    "strength": ("texts", "--mfw 5:30:5", "1"),
    "tag_weight": ("table.csv", "", "0.9"),
    "tags": ("table.csv", "", "t0"),
    "task": ("texts", "", "verification"),
    "test": ("texts", "", "tei"),
    "text": ("texts", "", "ship"),
    "threshold": ("texts", "", "0.97"),
    "title": ("texts", "", "Mine"),
    "to": ("texts", "", "Bob_1"),
    "topics k": ("texts", "", "7"),
    "topics words": ("texts", "--by author", "ship"),
    "top": ("texts", "", "2"),
    "unknown": ("texts", "", "Bob_1"),
    "width": ("texts", "", "5"),
    "window": ("texts", "", "150"),
    "words": ("texts", "", "ship"),
    "x": ("texts", "--y length", "the"),
    "y": ("texts", "--x length", "the"),
}

# Where a command needs something else. A source may bring operands of its own.
SPECIAL = {
    "check skip_bad": None,  # it always does
    "explain chunk": ("texts Ann_0#1 Bob_1#1", "", "70"),
    "explain drop_remainder": ("texts Ann_0#1 Bob_1#1", "--chunk 170", ""),
    "kwic keep_case": ("texts The", "", ""),
    "network tokens": ("texts", "--mfw 12 --metric burrows", "whitespace"),
    "network drop_numbers": ("texts", "--mfw 12 --metric burrows", ""),
    "related drop_numbers": ("texts", "--stop-words en", ""),
    "reuse against": ("texts", "", "tei"),
    "show chunk": ("texts Ann_0#1", "", "70"),
    "show drop_remainder": ("texts Ann_0#1", "--chunk 170", ""),
    "show id_column": ("texts Ann_3", "--metadata twice.csv --where shelf=low", "other"),
    "show where": ("nested 0", "", "folder=b"),
    "verify method": ("texts", "", "imposters"),
    "verify preset": ("texts", "", "topic"),
}

WORDS = """the of and walks ship é a to Carter in 1850 walked l'amour The well-known sea, garden. café apple moon sails anchor
winter frost comet Jupiter harbor seedling eclipse rigging orchard telescope gale blossom""".split()  # noqa: SIM905


@pytest.fixture
def corpus(folder, tmp_path, monkeypatch, name):
    """Twelve texts by three authors, with something in them for every flag."""
    random, habits = np.random.default_rng(0), {}
    files = {"new.txt": "the ship walks", "skipping.toml": "skip_lines = 3", "spoiled/bad.json": "{"}
    files |= {"spelling.csv": "walked,walks\nof,the", "nested/a/0.txt": "one", "nested/b/0.txt": "two"}
    facts, twice, table = ["id,shelf,year,patron"], ["id,other,shelf"], ["id,text,summary,tags"]
    ids = [f"{author}_{number}" for author in ("Ann", "Bob", "Cat") for number in range(4)]
    for place, id in enumerate(ids):
        habit = habits.setdefault(id[:3], random.gamma(12, size=len(WORDS))) * random.gamma(3, size=len(WORDS))
        odds = habit / np.arange(3, len(WORDS) + 3)
        lines = [" ".join(random.choice(WORDS, 20, p=odds / odds.sum())) for _ in range(10)]
        if name == "changepoints":  # it needs long texts that change
            lines = [
                " ".join(random.choice(WORDS, 400, p=np.roll(odds, 9 * (line > 2)) / odds.sum())) for line in range(10)
            ]
        if name in ("reuse", "duplicates"):  # they need texts that repeat each other, but for some words
            base = habits.setdefault(place % 4, lines)
            changes = [("walks", "walked"), ("é a", "a"), ("of", "the"), ("l'amour", "amour"), ("well-", "ill-")]
            lines = [line.replace(*changes[(n + place) % 5]) for n, line in enumerate(base[: 10 - place // 8])]
        shelf = "high" if place % 4 == 3 else "low"
        files[f"texts/{id}.txt"] = files[f"spoiled/{id}.txt"] = "\n".join(lines)
        files |= {f"paged/{id}/1.txt": "\n".join(lines[:5]), f"paged/{id}/2.txt": "\n".join(lines[5:])}
        verse = "".join(f"<l>{line}</l>" for line in lines[:6]).replace("the", '<w lemma="walks on">the</w>')
        files[f"tei/{id}.xml"] = (
            f"<TEI><teiHeader><classCode>{shelf}</classCode></teiHeader>"
            f"<text><body>{verse}<note>{lines[0]} walks</note><p>{' '.join(lines[6:])}</p></body></text></TEI>"
        )
        facts.append(f"{id},{shelf},{1800 + place},{['Ann', 'Bob'][place % 2]}")
        twice.append(f"{id},{ids[place ^ 1 if place % 4 > 1 else place]},{shelf}")
        table.append(f'{id},"{" ".join(lines)}","{" ".join(lines[:7])}",t{place % 3}')
    tables = {"facts.csv": facts, "twice.csv": twice, "table.csv": table}
    tables["vectors.csv"] = ["id,vector", *(f"{id},{' '.join(map(str, random.normal(size=4)))}" for id in ids)]
    monkeypatch.chdir(folder(files | {name: "\n".join(rows) for name, rows in tables.items()}, "project"))


def without_method(value):
    """The findings alone: a flag that shows only in the description of the method has changed nothing."""
    if isinstance(value, dict):
        return {
            key: without_method(part)
            for key, part in value.items()
            if key not in ("recipe", "methods", "notices", "notes", "caption", "command", "prose")
        }
    return [without_method(part) for part in value] if isinstance(value, list) else value


def outcome(cli, name, words):
    run = cli(name, *words, "-q", *([] if name in ("report", "index") else ["--format", "json"]))
    if run.code:
        return run.err
    if name == "index":
        with zipfile.ZipFile("out.textkin") as index:
            return [member.CRC for member in index.infolist()[1:]], cli(
                "neighbors", "out.textkin", "--format", "csv"
            ).out
    if name == "report":
        return without_method(shards(run.out))
    return without_method(json.loads(run.out))


@pytest.mark.parametrize("name", sorted(program.commands.keys() - {"explore"}))  # which has test_explore.py
def test_no_flag_is_ignored(cli, corpus, name):
    ignored, without = [], {}
    for option in program.commands[name].params:
        if not isinstance(option, click.Option) or option.name in ONLY_HOW_TO_RUN_OR_PRINT | NEED_A_MODEL:
            continue
        key = f"{name} {option.name}"
        if key in SPECIAL and SPECIAL[key] is None:
            continue
        source, others, value = SPECIAL.get(key) or OWN.get(key) or OWN.get(option.name) or SHARED[option.name]
        start = source.split() if " " in source else [source, *NEEDS.get(name, "").split()]
        words = (*start, *shlex.split(others))
        if words not in without:
            without[words] = outcome(cli, name, words)
        if isinstance(without[words], str) and "Leave" in without[words]:  # what it needs is refused, so try it alone
            words = tuple(start)
        if option.opts[0] == "--unknown" in words:  # it is taken once only
            found = outcome(cli, name, [*words[:-1], value])
        else:
            found = outcome(cli, name, [*words, option.opts[0], *filter(None, [value])])
        if isinstance(found, str):
            ignored += [] if option.opts[0] in found else [f"{option.opts[0]} is refused, but not by name: {found}"]
        elif found == without.get(words, found):
            ignored.append(f"{option.opts[0]} changes nothing")
    assert not ignored, "\n".join(ignored)

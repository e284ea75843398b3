import json
import re

import pandas as pd
import pytest

import textkin as tk


def test_findings(folder, letters, cli):
    texts = {path.name: path.read_text() for path in letters.iterdir()}
    faults = {
        "storm2.txt": texts["storm.txt"].replace("\n", "\r\n"),
        "wreck2.txt": texts["wreck.txt"].replace("cliff", "tower"),
        "blank.txt": "",
        "stub.txt": "Déjà vu à Noël, voilà l’été.".encode("cp1252"),
        "bad.xml": "<a>",
        "cover.jpg": "x",
    }
    top = folder(texts | faults)
    (top / "comet.txt").rename(top / "komet.txt")
    report = json.loads(cli("check", top, "--metadata", letters.with_suffix(".csv"), "--format", "json").out)
    found = {(each["finding"], each["document"]) for each in report["findings"]}
    assert found == {
        *[("duplicate", "storm2"), ("near duplicate", "wreck2"), ("empty", "blank"), ("very short", "stub")],
        *[("encoding", "stub"), ("unreadable", "bad.xml"), ("skipped", "cover.jpg"), ("no text", "comet")],
        *[("no metadata", id) for id in ("storm2", "wreck2", "blank", "stub", "komet")],
    }
    assert (report["documents"], report["encodings"]["utf-8"]) == (13, 11)


def test_a_clean_corpus(letters, cli):
    checkup = tk.check(letters)
    assert checkup.summary["tokens"] == checkup.documents["tokens"].sum() == tk.count(letters).matrix.sum()
    assert "Nothing looks wrong" in cli("check", letters).out


def found(kind, source, **settings):
    findings = tk.check(source, **settings).findings
    return dict(findings[findings["finding"] == kind][["document", "detail"]].values)


def test_one_name_in_several_spellings(letters):
    names = [
        "Molière",
        "Molière",
        "MOLIERE (1622-1673)",
        "Vale, Ann",
        "Ann Vale",
        "Dumas (1802-1870)",
        "Dumas (1824-1895)",
        "Marshall",
        "Marshal",
    ]
    facts = pd.DataFrame({"id": tk.read(letters).ids, "author": names})
    details = sorted(found("spellings", letters, metadata=facts).values())
    assert [sorted(re.findall("'(.*?)'", each)) for each in sorted(details, key=len)] == [
        ["Marshal", "Marshall"],
        ["Ann Vale", "Vale, Ann"],
        ["MOLIERE (1622-1673)", "Molière"],
    ]
    with pytest.raises(tk.TextkinError, match=r"look like one name: .*'MOLIERE \(1622-1673\)' = 'Molière'"):
        tk.attribute(letters, "author", "wreck", metadata=facts)


def test_a_year_out_of_line(letters):
    facts = pd.read_csv(letters.with_suffix(".csv"))
    facts.loc[facts["id"] == "frost", "year"] = 2008
    assert list(found("odd year", letters, metadata=facts)) == ["frost"]


def test_damage_and_other_languages(letters):
    texts = {path.stem: path.read_text() for path in letters.iterdir()}
    french = "Nous avons vu la mer et les navires qui sont dans le port, mais il ne les a pas vus. " * 4
    texts |= {
        "scan": texts["storm"].replace("o", "0"),
        "old": texts["wreck"] + " thefe muft fhall",
        "fr": french,
        "both": texts["frost"] + french,
    }
    assert set(found("OCR damage", texts)) == {"scan", "old"}
    assert found("language", texts) == {
        "fr": "it looks like French, and most like English",
        "both": "it mixes French and English",
    }


def test_a_notebook_shows_a_table():
    assert "<td>&lt;b&gt;</td>" in tk.check({"a": "the same", "<b>": "the same"})._repr_html_()


def test_accents_that_were_spoiled_before():
    sound = "L'été d'un homme, não irmã"
    assert set(found("garbled", {"sound": sound, "spoiled": sound.encode().decode("cp1252")})) == {"spoiled"}


def test_spare_rows_come_last_and_initials_are_no_language(data):
    found = tk.check(data("earlyprint-1666/texts"), metadata=data("earlyprint-1666/metadata.csv")).findings
    assert (found["finding"].tail(174) == "no text").all()
    assert "A51877" not in found.loc[found["finding"] == "language", "document"].tolist()

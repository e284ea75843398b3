import json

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

"""Scans, letters, articles, subtitles and treebanks: each reads as a person would read it."""

import itertools
import random
from collections import Counter

import pytest
from helpers import bags, texts_of
from loky import ProcessPoolExecutor
from test_formats import zipped
from test_guesses import said

import textkin as tk

TEXT = "The café kept a lantern burning."
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
OFFICE = " ".join(f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "text"))
MESSAGE = (
    "From: =?utf-8?q?Ren=C3=A9e?= <r@example.org>\nDate: Sun, 31 Dec 1995 23:00:00 -0800\nSubject: Night\nMIME-Version: 1.0\n"
    "Content-Type: text/plain; charset=iso-8859-1\nContent-Transfer-Encoding: quoted-printable\n\n"
    "The caf=E9 kept a lan=\ntern burning.\n\nOn Friday, Bob wrote:\n> Is it dark?\n"
)


def alto(*lines):
    return f"<alto xmlns='http://www.loc.gov/standards/alto/ns-v4#'><Page>{''.join(f'<TextLine>{line}</TextLine>' for line in lines)}</Page></alto>"


def strings(words):
    return "<SP/>".join(f"<String CONTENT='{word}'/>" for word in words.split())


def equivalent(text):
    return f"<TextEquiv><Unicode>{text}</Unicode></TextEquiv>"


def pdf(*pages):
    """Each page is PDF's own operators for its text."""
    font = b"<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>>>"
    kids = b" ".join(b"%d 0 R" % (3 + 2 * number) for number in range(len(pages)))
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"<</Type/Pages/Kids[%s]/Count %d>>" % (kids, len(pages))]
    for page in pages:
        content = f"BT /F 12 Tf 14 TL 50 700 Td {page} ET".encode("cp1252")
        objects.append(
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents %d 0 R/Resources%s>>" % (len(objects) + 2, font)
        )
        objects.append(b"<</Length %d>>stream\n%s\nendstream" % (len(content), content))
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % pair for pair in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>\n%%EOF"


def run(text, style=""):
    return f"<r><rPr>{style}</rPr><t>{text}</t></r>"


ROWS = [
    ("1", "The", "the", "DET"),
    ("2", "café", "café", "NOUN"),
    ("3", "kept", "keep", "VERB"),
    ("4-5", "a", "_", "_"),
    ("4", "one", "one", "NUM"),
    ("5", "x", "x", "X"),
    ("6", "lantern", "lantern", "NOUN"),
    ("7", "burning", "burn", "VERB"),
    ("8", ".", ".", "PUNCT"),
]
TREEBANK = "# sent_id = 1\n" + "".join(
    "\t".join([*row, *"_" * 5, "SpaceAfter=No" if row[0] == "7" else "_"]) + "\n" for row in ROWS
)
# Each holds TEXT. Those in WITH_NOTES also have the note "Of oil".
SOURCES = {
    "alto.xml": alto(strings("The café kept a lan") + "<HYP CONTENT='-'/>", strings("tern burning.")),
    "alto-mended.xml": alto(
        strings("The café kept a")
        + "<String CONTENT='lan' SUBS_TYPE='HypPart1' SUBS_CONTENT='lantern'/><HYP CONTENT='-'/>",
        "<String CONTENT='tern' SUBS_TYPE='HypPart2' SUBS_CONTENT='lantern'/>" + strings("burning."),
    ),
    "page.xml": "<PcGts><Page><ReadingOrder><OrderedGroup><RegionRefIndexed index='1' regionRef='b'/><RegionRefIndexed index='0' regionRef='a'/>"
    f"</OrderedGroup></ReadingOrder><TextRegion type='page-number'>{equivalent('12')}</TextRegion>"
    f"<TextRegion id='b'><TextLine><Word>{equivalent('tern')}</Word>{equivalent('tern burning.')}</TextLine></TextRegion>"
    f"<TextRegion id='a'><TextLine>{equivalent('The café kept a lan⸗')}</TextLine>{equivalent('The café kept a lan⸗')}</TextRegion></Page></PcGts>",
    "scan.html": "<html><body><div class='ocr_page'>"
    + "".join(
        "<span class='ocr_line'>"
        + "".join(f"<span class='ocrx_word'>{word}</span>" for word in line.split())
        + "</span>"
        for line in ("The café kept a lan-", "tern burning.")
    )
    + "</div></body></html>",
    "plain.txt": "The café kept a lan-\r\ntern burning.",
    "a.pdf": pdf("(The café) ' /F 7 Tf 5 Ts (3) Tj /F 12 Tf 0 Ts ( kept a lan-) Tj (tern burning.) '"),
    "a.eml": MESSAGE,
    "html.eml": "Content-Type: text/html; charset=utf-8\n\n<p>The café kept a <b>lan</b>tern burning.</p><blockquote type=cite>Dark?</blockquote>",
    "a.vtt": "WEBVTT\n\nNOTE not said\n\nfirst\n00:01.000 --> 00:02.000 align:start\n<v Ann>The café kept\n\nsecond\n00:02.000 --> 00:03.000\nThe café kept\na<00:00:02.500><c> lantern</c> burning.\n",
    "a.srt": "1\r\n00:00:01,000 --> 00:00:02,000\r\n<i>The café</i> kept\r\n\r\n2\r\n00:00:02,000 --> 00:00:03,000\r\na lantern burning.\r\n",
    "a.conllu": TREEBANK,
}
WITH_NOTES = {
    "a.rtf": r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Times;}}The caf\'e9 kept a {\b lan}tern burning.{\footnote Of oil}\par}",
    "a.odt": zipped(
        {
            "content.xml": f"<office:document-content {OFFICE}><office:body><text:p>The<text:s/>café kept a <text:span>lan</text:span>tern<office:annotation><text:p>Why?</text:p></office:annotation> burning.<text:note><text:note-citation>1</text:note-citation><text:note-body><text:p>Of oil</text:p></text:note-body></text:note></text:p></office:body></office:document-content>"
        }
    ),
    "a.docx": zipped(
        {
            "word/document.xml": f"<document xmlns='{WORD}'><p>{run('The')}<r><ptab/></r>{run('secret ', '<vanish/>')}<r><ruby><rt>{run('kafe')}</rt><rubyBase>{run('café')}</rubyBase></ruby></r>"
            + run("3", "<vertAlign val='superscript'/>")
            + f"{run(' kept a lantern burning.')}</p></document>",
            "word/footnotes.xml": f"<footnotes xmlns='{WORD}'><p>{run('Of oil')}</p></footnotes>",
        }
    ),
    "a.nxml": "<article><front><article-meta><abstract><p>The café kept</p></abstract></article-meta></front><body><p>a <italic>lan</italic>tern<xref ref-type='bibr'>4</xref> burning.</p></body><back><ref-list>Vale 1990</ref-list><fn>Of oil</fn></back></article>",
    "tei.xml": "<TEI><text><body><p>The café kept a lantern burning.<note>Of oil</note></p></body></text></TEI>",
    "a.html": "<p>The café<sup><a href='#n'>3</a></sup> kept a lantern burning.</p><div class='footnotes'>Of oil</div>",
    "a.md": "The café[^a] kept a lantern burning.\n\n[^a]: Of oil",
}
ALL = SOURCES | WITH_NOTES


def text_in(folder, name, content, **settings):
    (text,) = texts_of(folder({name: content}) / name, **settings).values()
    return text


@pytest.mark.parametrize("name", ALL)
def test_the_text_and_nothing_else(folder, name):
    assert text_in(folder, name, ALL[name]) == TEXT


@pytest.mark.parametrize(
    "name", [name for name in ALL if isinstance(ALL[name], str) and not name.endswith((".eml", ".rtf"))]
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_as_windows_saves_it(folder, name, encoding):
    assert text_in(folder, name, ALL[name].replace("\r\n", "\n").replace("\n", "\r\n").encode(encoding)) == TEXT


@pytest.mark.parametrize("name", ["a.rtf", "a.vtt", "a.srt", "a.conllu", "a.nxml", "alto.xml"])
def test_markup_is_known_by_its_start_under_any_name(folder, name):
    assert text_in(folder, "a.txt", ALL[name]) == TEXT


@pytest.mark.parametrize("name", WITH_NOTES)
def test_footnotes_are_said_and_can_be_read(folder, name):
    assert text_in(folder, name, ALL[name], footnotes=True) == f"{TEXT} Of oil"
    assert "the notes are left out" in said(folder({name: ALL[name]}))


def test_a_hyphen_of_the_authors_own_stays(folder):
    lines = ["A well-", "known sea-", "wall, the sea-wall of pre-", "and post-war Anglo-", "Saxon self-", "ish times"]
    expected = "A well- known sea- wall, the sea-wall of pre- and post-war Anglo- Saxon selfish times"
    assert text_in(folder, "a.txt", "\n".join(lines)) == expected
    assert text_in(folder, "a.pdf", pdf(" ".join(f"({line}) '" for line in lines))) == expected


def test_the_users_own_tokens_get_the_text_as_it_is(folder):
    corpus = tk.read(folder({"a.txt": "lan-\ntern"}))
    assert (tk.count(corpus).terms, tk.count(corpus, token_pattern=r"\w+").terms) == (["lantern"], ["lan", "tern"])


def test_running_heads_and_pages_without_text(folder):
    pages = [
        f"(A HISTORY OF LAMPS {number}) ' ({word}) ' ({number}) '"
        for number, word in enumerate(["oil", "gas", "wax"], 9)
    ]
    assert text_in(folder, "a.pdf", pdf(*pages, "")) == "oil gas wax"
    assert "1 of 4 pages have no text" in said(folder({}))


def test_a_folder_of_pages_is_one_text_on_request(folder, tmp_path):
    pages = {
        "p2.xml": alto(strings("kept a lan-")),
        "p10.xml": alto(strings("tern burning.")),
        "p1.xml": alto(strings("The café")),
    }
    top = folder({f"{book}/{name}": page for book in ("first", "second") for name, page in pages.items()})
    assert len(tk.read(top)) == 6
    assert texts_of(top, join_pages=True) == {"first": TEXT, "second": TEXT}
    assert texts_of(top / "first", join_pages=True) == {"first": TEXT}
    tk.index(top, tmp_path / "i.textkin", join_pages=True)
    assert len(tk.kwic(tmp_path / "i.textkin", "lantern")) == 2


def test_a_mailbox_is_its_messages(folder):
    box = "".join(f"From r@example.org Sun Dec 31 23:00:00 1995\n{MESSAGE}\n" for _ in range(2))
    top = folder({"sent.mbox": box, "note.txt": "x"})
    assert texts_of(top) == {"note": "x", "sent/1": TEXT, "sent/2": TEXT}
    assert tk.read(top / "sent.mbox").metadata.iloc[0].to_dict() == {
        "title": "Night",
        "author": "Renée",
        "date": "1995-12-31",
    }
    assert "quoted replies are left out" in said(top)


def test_lemmas_and_parts_of_speech(folder):
    assert text_in(folder, "a.conllu", TREEBANK, word_form="lemma") == "the café keep one x lantern burn ."
    assert text_in(folder, "a.conllu", TREEBANK, word_form="pos") == "DET NOUN VERB NUM X NOUN VERB PUNCT"
    tagged = "<TEI><body><w pos='PRP$'>my</w><w pos='n1-nn'>Ann</w></body></TEI>"
    assert tk.count(folder({"a.xml": tagged}, "tei"), word_form="pos", ngram=2).terms == ["prps n1_nn"]


def test_an_epubs_author_and_date(folder):
    facts = "<creator o:role='trl'>Marsh</creator><creator>Vale</creator><date o:event='modification'>2020</date><date>1801</date>"
    package = f"<package xmlns:o='http://www.idpf.org/2007/opf'>{facts}<item id='1' href='a.html'/><itemref idref='1'/></package>"
    book = zipped(
        {
            "META-INF/container.xml": "<c full-path='p.opf'/>",
            "p.opf": package,
            "a.html": "<p>x<a epub:type='noteref'>1</a></p>",
        }
    )
    corpus = tk.read(folder({"a.epub": book}))
    assert (corpus.text("a"), corpus.metadata.iloc[0].tolist()) == ("x\n", ["Vale", 1801])


def test_one_text_in_five_formats(data):
    found = {
        file.suffix: Counter(*bags(tk.count(file)).values())
        for file in data("samples/one-text-in-five-formats").iterdir()
    }
    assert len(found) == 5
    for one, other in itertools.combinations(found.values(), 2):
        assert one == other


def test_real_samples(data):
    ocr = bags(tk.count(data("samples/ocr")))
    assert ocr["lorem-ipsum-scan.gt.page"] == ocr["lorem-ipsum-scan.ocr.tesseract.alto"]
    assert tk.read(data("samples/tei")).metadata["year"].tolist() == [1844, 1865, 1895, 1594]
    treebank = data("samples/other/latin.conllu")
    written = [
        line.removeprefix("# text = ")
        for line in treebank.read_text("utf-8").split("\n")
        if line.startswith("# text = ")
    ]
    assert tk.read(treebank).text("latin").split("\n") == written


FUZZED = ALL | {
    "a.ris": "TY  - BOOK\nTI  - Tides\nAU  - Vale\nER  - \n",
    "a.mbox": f"From r Sun 23:00 1995\n{MESSAGE}",
    "a.tsv": 'id\ttext\na\t"x y"\nb\t"z\n',
    "b.md": "---js\n{a: 1}\n---\n{% comment %}x{% endcomment %}y",
}


@pytest.mark.parametrize("name", FUZZED)
def test_a_spoiled_file_raises_only_our_own_error(tmp_path, name):
    chooser, file, read = random.Random(name), tmp_path / name, 0
    original = FUZZED[name].encode() if isinstance(FUZZED[name], str) else FUZZED[name]
    for _ in range(60):
        start = chooser.randrange(len(original))
        middle = chooser.choice(
            [b"", chooser.randbytes(2), original[chooser.randrange(len(original)) :][:30], b"9" * 30, b"\n", b"-1"]
        )
        file.write_bytes(original[:start] + middle + original[start + chooser.choice([0, 1, 8, len(original)]) :])
        try:
            read += len(tk.read(file).metadata) + len(tk.count(file))
        except tk.TextkinError as error:
            assert str(error)
    assert read or isinstance(FUZZED[name], bytes)


@pytest.fixture
def processes(monkeypatch):
    """Any folder is worth processes. The list holds the pools that were started."""
    started = []
    monkeypatch.setattr("textkin.reading.batches.WORTH_PROCESSES", 1e-9)
    monkeypatch.setattr("textkin.reading.batches._SAMPLE_SECONDS", 0)
    monkeypatch.setattr(
        "loky.ProcessPoolExecutor", lambda cores: started.append(ProcessPoolExecutor(cores)) or started[-1]
    )
    return started


def test_other_processes_read_as_this_one_does(folder, processes):
    top = folder({f"{number:02}{name}": content for number, (name, content) in enumerate(ALL.items())})
    here = tk.count(top, threads=1)
    assert not processes
    there = tk.count(top, threads=2)
    assert processes
    assert (bags(there), there.notices) == (bags(here), here.notices)
    assert there.metadata.equals(here.metadata)


def test_an_error_in_another_process_is_worded_for_the_caller(folder, processes, cli):
    top = folder({"a.rtf": ALL["a.rtf"], "b.rtf": ALL["a.rtf"], "c.rtf": "no markup"})
    run = cli("count", top, "--threads", 2)
    assert processes
    assert "c.rtf is not RTF" in run.err
    assert "--skip-bad" in run.err
    assert "Traceback" not in run.err


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        (
            "t.xml",
            f"<PcGts><TableRegion><TableCell><TextLine>{equivalent('John')}</TextLine></TableCell></TableRegion></PcGts>",
            "John",
        ),
        (
            "n.xml",
            f"<PcGts><TextRegion>{equivalent('Oil')}</TextRegion><TextRegion type='footnote'>{equivalent('ibid')}</TextRegion></PcGts>",
            "Oil",
        ),
        (
            "a.rtf",
            r"{\rtf1 Kept {\deleted\revauthdel1 gone }{\revised new }{\v hidden }\v shy\v0 end c:\\v}",
            "Kept new end c:\\v",
        ),
        ("b.rtf", r'{\rtf1 See {\field{\*\fldinst{HYPERLINK "https://example.org"}}{\fldrslt{this}}}}', "See this"),
        (
            "a.eml",
            "Subject: x\n\nJa.\n\n-----Ursprungliche Nachricht-----\nVon: Bob\nGesendet: Montag\nAn: Anna\n\nKommst du?",
            "Ja.",
        ),
        (
            "b.eml",
            "Content-Type: text/html\n\n<p>Yes.</p><p><b>From:</b> Bob<br><b>Sent:</b> Monday<br><b>To:</b> Ann</p><p>Well?</p>",
            "Yes.",
        ),
        (
            "c.eml",
            "Content-Type: multipart/mixed; boundary=b\n\n--b\n\nLook\n--b\nContent-Type: image/png\n\nx\n--b\n\nat this\n--b--",
            "Look at this",
        ),
        ("d.eml", MESSAGE.replace("\n", "\r"), TEXT),
        ("a.conllu", TREEBANK.replace("\n", "\r"), TEXT),
        ("a.html", "<p>Oil</p><ol class='references'><li>Vale 1801</li></ol>", "Oil"),
        ("a.txt", "GOVERN-\nMENT of X-\nRAYS", "GOVERNMENT of X- RAYS"),
    ],
)
def test_what_a_person_would_read(folder, name, content, expected):
    assert text_in(folder, name, content) == expected


def test_only_pages_are_joined_each_once_and_without_their_heads(folder):
    bodies = ["The café", "kept a lan-", "tern burning."]
    files = {
        f"book/{number}.xml": alto(strings(f"LAMPS {number}"), strings(body)) for number, body in enumerate(bodies)
    }
    top = folder(files | {"book/0.txt": "The café", "letters/1.rtf": ALL["a.rtf"], "letters/note.txt": "x"})
    assert texts_of(top, join_pages=True) == {"book": TEXT, "letters/1": TEXT, "letters/note": "x"}


@pytest.mark.parametrize(
    ("source", "profile", "year"),
    [
        ("<origDate when='0875'/><acquisition><date>1753</date></acquisition>", "", 875),
        ("<date>1923</date>", "<correspAction type='sent'><date when='1789-07-14'/></correspAction>", 1789),
    ],
)
def test_manuscripts_and_letters(folder, source, profile, year):
    authors = "<titleStmt><author>Vale</author><author>Marsh</author></titleStmt>"
    header = f"<fileDesc>{authors}<sourceDesc>{source}</sourceDesc></fileDesc>{profile}"
    facts = tk.read(folder({"a.xml": f"<TEI><teiHeader>{header}</teiHeader><body>x</body></TEI>"})).metadata.loc["a"]
    assert (int(facts["year"]), facts["author"]) == (year, "Vale; Marsh")


def test_no_word_is_taken_for_a_part_of_speech(folder):
    tagged = "<TEI><body><p><w pos='N'>oil</w> <w>lamp</w></p><p>not tagged</p></body></TEI>"
    assert tk.count(folder({"a.xml": tagged}), word_form="pos").terms == ["n", "x"]


def test_a_retyped_text_breaks_only_at_its_own_hyphens(folder):
    text = "to-day, to-night, sea-wall; to-\nday, to-\nnight, Sea-\nwall and a horse-\nfight"
    assert text_in(folder, "a.txt", text) == " ".join(text.split())


def test_an_empty_file_holds_no_word(folder):
    assert tk.read(folder({"a.txt": "", "b.txt": "oil"})).text("a") == ""

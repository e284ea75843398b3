"""Each reader beside its bare library, for docs/benchmarks.md. Usage: python benchmarks/formats.py [JOB ...]"""

import email
import shutil
import tempfile
import zipfile
from contextlib import closing
from email.header import decode_header, make_header
from itertools import batched
from pathlib import Path
from xml.sax.saxutils import escape

import conllu
import pandas as pd
import pypdfium2
import pysubs2
import rispy
from harness import corpus, median_time, median_times, passages, run
from lxml import etree, html
from striprtf.striprtf import rtf_to_text

import textkin as tk

FOLDER_SECONDS = 6  # of reading on one thread


def alto(path):
    lines = etree.parse(path).iter("{*}TextLine")
    return "\n".join(" ".join(word.get("CONTENT") for word in line.iter("{*}String")) for line in lines)


def page(path):
    return "\n".join(line.findtext("{*}TextEquiv/{*}Unicode", "") for line in etree.parse(path).iter("{*}TextLine"))


def hocr(path):
    words = etree.parse(path, etree.HTMLParser()).xpath("//span[@class='ocrx_word']")
    return " ".join("".join(word.itertext()) for word in words)


def odt(path):
    with zipfile.ZipFile(path) as archive:
        root, facts = (etree.fromstring(archive.read(name)) for name in ("content.xml", "meta.xml"))
    return facts.findtext(".//{*}title"), "\n".join("".join(paragraph.itertext()) for paragraph in root.iter("{*}p"))


def message(path):
    whole = email.message_from_bytes(path.read_bytes())
    headers = [str(make_header(decode_header(whole.get(name, "")))) for name in ("Subject", "From", "Date")]
    body = next(part for part in whole.walk() if part.get_content_type() == "text/plain")
    return headers, body.get_payload(decode=True).decode(body.get_content_charset())


def jats(path):
    return "".join(etree.parse(path).find("body").itertext())


def subtitles(path):
    return "\n".join(event.plaintext for event in pysubs2.load(path))


def treebank(path):
    return "\n".join(" ".join(token["form"] for token in each) for each in conllu.parse(path.read_text("utf-8")))


def pdf(path):
    with closing(pypdfium2.PdfDocument(path)) as document:
        return "\n".join(page.get_textpage().get_text_range() for page in document)


def epub(path):
    with zipfile.ZipFile(path) as archive:
        chapters = [archive.read(name) for name in archive.namelist() if name.endswith(".xhtml")]
    return "\n".join(html.fromstring(chapter).text_content() for chapter in chapters)


def write_epub(path, paragraphs):
    chapters = {f"{number}.xhtml": own for number, own in enumerate(batched(paragraphs, 50, strict=False))}
    items = "".join(f"<item id='{name}' href='{name}'/><itemref idref='{name}'/>" for name in chapters)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/epub+zip", zipfile.ZIP_STORED)
        archive.writestr("META-INF/container.xml", "<container><rootfile full-path='book.opf'/></container>")
        archive.writestr("book.opf", f"<package>{items}</package>")
        for name, own in chapters.items():
            body = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in own)
            archive.writestr(name, f"<html><head><meta charset='utf-8'/></head><body>{body}</body></html>")


def samples(scratch):
    """Name, file and bare reader. Where no real file is of a usual size, one is made of passages of the novels."""
    real = corpus("samples")
    cues = (
        f"{n}\n00:{n // 60:02}:{n % 60:02},000 --> 00:{n // 60:02}:{n % 60:02},900\n{text}\n"
        for n, text in enumerate(passages(1500, 8), 1)
    )
    (scratch / "film.srt").write_text("\n".join(cues), "utf-8")
    records = (
        f"TY  - JOUR\nTI  - {text[:60]}\nAU  - Anon\nPY  - 1900\nAB  - {text}\nER  - \n" for text in passages(5000, 150)
    )
    (scratch / "library.ris").write_text("\n".join(records), "utf-8")
    write_epub(scratch / "novel.epub", passages(1500, 80))
    five = real / "one-text-in-five-formats"
    return [
        ("ALTO", real / "ocr/test.alto2.xml", alto),
        ("PAGE", real / "ocr/order.page.xml", page),
        ("hOCR", real / "ocr/tess.hocr", hocr),
        ("PDF", real / "pdf/multi-column-2p.pdf", pdf),
        ("EPUB", scratch / "novel.epub", epub),
        ("ODT", five / "eng_spa_mult.odt", odt),
        ("RTF", five / "eng_spa_mult.rtf", lambda path: rtf_to_text(path.read_text("latin-1"))),
        ("E-mail", five / "eng_spa_mult.eml", message),
        ("JATS", real / "other/pone.0234687.nxml", jats),
        ("Subtitles", scratch / "film.srt", subtitles),
        ("CoNLL-U", real / "other/latin.conllu", treebank),
        ("RIS", scratch / "library.ris", lambda path: pd.DataFrame(rispy.loads(path.read_text("utf-8")))),
    ]


def copies(file, seconds, scratch):
    """A folder of as many copies as take about so long to read."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    corpus = tk.read(file)
    once = median_time(lambda: list((corpus if len(corpus) == 1 else tk.read(file)).texts()))
    for number in range(max(round(seconds / once), 1)):
        shutil.copy(file, folder / f"{number}{file.suffix}")
    return folder


def one_thread():
    print("| Format | textkin, a file | Bare library | Our time over its |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        for name, file, bare in samples(Path(scratch)):
            files = list(copies(file, 0.3, scratch).iterdir())
            jobs = (lambda: list(tk.read(files, threads=1).texts()), lambda: list(map(bare, files)))  # noqa: B023
            own, other = (each / len(files) for each in median_times(*jobs, budget=2))
            print(f"| {name} | {own * 1000:.3g} ms | {other * 1000:.3g} ms | {own / other:.2f} |", flush=True)


def both_cores():
    print("| Format | Counting a folder on one core | On two | Gain |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        for name, file, _ in samples(Path(scratch)):
            folder = copies(file, FOLDER_SECONDS, scratch)
            tk.count(file)
            one, two = (median_time(lambda: tk.count(folder, threads=threads)) for threads in (1, 2))  # noqa: B023
            print(f"| {name} | {one:.3g} s | {two:.3g} s | {one / two:.1f}× |", flush=True)
            shutil.rmtree(folder)


if __name__ == "__main__":
    run([one_thread, both_cores])

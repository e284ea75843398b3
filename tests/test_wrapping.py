"""Chinese and Japanese give the same words wherever their lines end, and with or without readings."""

import pytest

import textkin as tk

CHINESE = "我们今天在图书馆里研究中国历史，下午又去博物馆参观古代文物，晚上回到大学继续讨论经济发展的问题。" * 6
JAPANESE = "わたしたちは図書館で日本の歴史を研究してから、博物館でコンピューターの展示を見学しました。" * 6
TEI = '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader/><text><body><p>{}</p></body></text></TEI>'
SAVED = {
    "plain": ("a.txt", "\n", "{}\n"),
    "Windows": ("a.txt", "\r\n", "{}\r\n"),
    "old Mac": ("a.txt", "\r", "{}\r"),
    "Markdown": ("a.md", "\n", "{}\n"),
    "HTML": ("a.html", "\n    ", "<html><body><p>{}</p></body></html>"),
    "TEI": ("a.xml", '\n<lb n="1"/>', TEI),
    "TEI on one line": ("a.xml", "<pb/><lb/>", TEI),
    "e-mail": ("a.eml", "\n", "From: a@example.org\nContent-Type: text/plain; charset=utf-8\n\n{}\n"),
}


def lines_of(text, width):
    return [text[start : start + width] for start in range(0, len(text), width)]


def counted(source):
    counts = tk.count(source)
    return dict(zip(counts.terms, counts.matrix.toarray()[0].tolist(), strict=True))


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize(
    ("text", "width"), [(CHINESE, 17), (CHINESE, 35), (JAPANESE, 23)], ids=["17", "35", "Japanese"]
)
def test_wrapped_lines_count_as_one_line(folder, saved, text, width):
    name, line_end, frame = SAVED[saved]
    assert counted(folder({name: frame.format(line_end.join(lines_of(text, width)))})) == counted({"a": text})


def test_kwic_finds_a_word_across_a_line_end(folder):
    lines = lines_of(CHINESE, 12)
    assert lines[0].endswith("中")
    assert len(tk.kwic(folder({"a.txt": "\n".join(lines)}), "中国")) == 6


def test_a_passage_keeps_the_line_of_its_file(folder):
    quoted = (
        "春天的早晨老师带领学生走进森林观察各种植物和昆虫并且认真记录它们的颜色形状以及生活习惯然后写成报告交给校长"
    )
    top = folder({"a.txt": "\n".join(lines_of(CHINESE[:100] + "。" + quoted, 20)), "b.txt": quoted})
    (passage,) = tk.reuse(top).table.itertuples()
    assert {passage.place, passage.other_place} == {"line 6", ""}


@pytest.mark.parametrize(
    "text",
    [
        "白日依山尽\n黄河入海流\n欲穷千里目\n更上一层楼\n",
        f"第一回宴桃园豪杰三结义于其中\n国家{CHINESE}\n",
        "".join(f"{'新闻标题在这里' * 5}"[:length] + "\n" for length in (12, 27, 15, 21, 30, 14, 18, 25)),
        "国破山河在城春草木深\n感时花溅泪恨别鸟惊心\n烽火连三月家书抵万金\n",
        "秋の田のかりほの庵の苫をあらみわが衣手は露にぬれつつ\n春過ぎて夏来にけらし白妙の衣ほすてふ天の香具山\n"
        "田子の浦にうち出でて見れば白妙の富士の高嶺に雪は降りつつ\n奥山に紅葉踏み分け鳴く鹿の声聞く時ぞ秋は悲しき\n",
        "我们 今天 在 图书馆 里 研究 其中\n国家 下午 又 去 博物馆 参观 古代\n文物\n",
    ],
    ids=["verse", "heading", "headlines", "couplets", "waka", "words set apart"],
)
def test_lines_that_the_writer_ended_stay(folder, text):
    assert tk.read(folder({"a.txt": text})).text("a") == text


def test_paragraphs_stay_apart_in_markup(folder):
    top = folder({"a.html": "<p>其中</p>\n<p>国家</p>", "b.xml": TEI.format("其中\n\n国家")})
    assert tk.count(top).terms == ["其中", "国家"]


@pytest.mark.parametrize("saved", ["Markdown", "HTML", "TEI", "TEI on one line"])
def test_verses_stay_apart_in_markup(folder, saved):
    name, line_end, frame = SAVED[saved]
    verses = ["国破山河在", "城春草木深", "感时花溅泪", "恨别鸟惊心"]
    assert counted(folder({name: frame.format(line_end.join(verses))})) == counted({"a": " ".join(verses)})


def test_columns_without_stops_are_joined(folder):
    bare = CHINESE.replace("，", "").replace("。", "")
    assert counted(folder({"a.txt": "\n".join(lines_of(bare, 19))})) == counted({"a": bare})


RUBY = "<ruby><rb>東</rb><rt>とう</rt></ruby><ruby><rb>京</rb><rp>（</rp><rt>きょう</rt><rp>）</rp></ruby>で花を見た。"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.html", f"<p>{RUBY}</p>"),
        ("a.xml", TEI.format(RUBY)),
        ("a.txt", "｜東京《とうきょう》で花［＃「花」に傍点］を見た。"),
    ],
)
def test_readings_are_no_part_of_the_text(folder, name, text):
    assert tk.read(folder({name: text})).text("a").strip() == "東京で花を見た。"


def test_a_chinese_title_is_no_reading(folder):
    assert tk.read(folder({"a.txt": "他读《红楼梦》。"})).text("a") == "他读《红楼梦》。"


def test_readings_do_not_shift_the_line_of_a_passage(folder):
    quoted = (
        "春天的早晨老师带领学生走进森林观察各种植物和昆虫并且认真记录它们的颜色形状以及生活习惯然后写成报告交给校长"
    )
    top = folder({"a.txt": "東京《とうきょう》。\n" * 9 + quoted + "。\n終。", "b.txt": quoted})
    (passage,) = tk.reuse(top).table.itertuples()
    assert {passage.place, passage.other_place} == {"line 10", ""}


@pytest.mark.parametrize("width", range(25, 42, 2))
def test_readings_may_be_wrapped_too(folder, width):
    marked = JAPANESE.replace("歴史", "歴史《れきし》").replace("図書館", "｜図書館《としょかん》［＃傍点］")
    assert counted(folder({"a.txt": "\n".join(lines_of(marked, width))})) == counted({"a": JAPANESE})


def test_aozoras_legend_and_colophon_are_no_part_of_the_text(folder):
    rule = "-" * 55
    legend = f"{rule}\n【テキスト中に現れる記号について】\n\n《》：ルビ\n（例）獰悪《どうあく》\n{rule}\n"
    top = folder({"a.txt": f"{legend}\n{JAPANESE}\n\n底本：「全集」\n入力：某\n青空文庫作成ファイル：\n"})
    assert tk.read(top).text("a").strip() == JAPANESE

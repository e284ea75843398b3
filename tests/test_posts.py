import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd
import pytest
from helpers import texts_of

import textkin as tk
from textkin.reading import download

RSS = """\n <?xml version="1.0"?><rss version="2.0"><channel><title>Blog</title>
<item><title>Rye &amp; spelt</title><link>https://example.org/2020/rye/</link><category>Bread</category>
<pubDate>Fri, 31 Jan 2020 10:00:00 GMT</pubDate><description>&lt;p&gt;The sourdough needs rye&lt;/p&gt;flour</description></item>
<item><title>Loaves</title><link>javascript:alert(1)</link><category>bread</category>
<description>My sourdough flour&nbsp;is here</description></item>
<item><title>Gears</title><link>https://example.org/gears.html</link><description>The chain is on my bicycle</description></item>
</channel></rss>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>Chains</title><link href="https://example.com/chains"/>
<category term="cycling"/><content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>Oil the bicycle</p><p>chain</p></div></content></entry></feed>"""


def test_feeds(folder):
    top = folder({"blog.xml": RSS, "other.atom": ATOM})
    assert texts_of(top / "other.atom") == {"chains": "Oil the bicycle chain"}
    assert texts_of(top)["blog/rye"] == "The sourdough needs rye flour"
    post = tk.read(top / "blog.xml", where="date>2020-01-01").metadata.loc["rye"]
    assert post[["title", "date", "tags"]].tolist() == ["Rye & spelt", "2020-01-31", ["Bread"]]


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path == "/slow":
                time.sleep(1)
                return
            if self.path == "/caf%C3%A9/feed":
                self.send_response(200)
                self.send_header("Content-Type", "application/rss+xml; charset=iso-8859-2")
                self.end_headers()
                item = "<item><link>/a/</link><description>żółć</description></item>"
                self.wfile.write(f"<rss><channel>{item}</channel></rss>".encode("iso-8859-2"))
                return
            redirects = {"/moved": "/feed", "/elsewhere": "ftp://127.0.0.1:1/feed"}
            self.send_response(302 if self.path in redirects else 200 if self.path == "/feed" else 404)
            self.send_header("Location", redirects.get(self.path, ""))
            self.end_headers()
            self.wfile.write(RSS.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as httpd:
        threading.Thread(target=httpd.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{httpd.server_port}"
        httpd.shutdown()


def test_an_address_with_an_accent_and_a_servers_charset(server, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    corpus = tk.read(f"{server}/café/feed")
    assert (corpus.text("a"), corpus.metadata["link"].item()) == ("żółć\n", f"{server}/a/")


def test_a_feed_by_its_address(server, cli, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    assert list(json.loads(cli("related", f"{server}/moved").out)) == ["rye", "alert(1)", "gears"]
    assert "404" in cli("related", f"{server}/gone").err
    assert "unknown url type: ftp" in cli("related", f"{server}/elsewhere").err
    monkeypatch.setattr(download, "PATIENCE", 0.2)
    assert "timed out" in cli("related", f"{server}/slow").err
    monkeypatch.setattr(download, "LARGEST_DOWNLOAD", 100)
    assert "larger than the limit" in cli("related", f"{server}/feed").err


def test_related(folder, cli):
    top = folder({"blog.xml": RSS, "other.atom": ATOM})
    posts = json.loads(cli("related", top / "blog.xml").out)
    assert posts["gears"] == []
    (loaves,) = posts["rye"]
    assert (loaves["title"], loaves["link"], loaves["words"], loaves["tags"]) == (
        "Loaves",
        "",
        ["flour", "sourdough"],
        ["bread"],
    )
    assert cli("related", top, "-o", top / "related.json").code == 0
    assert cli("related", top, "-o", top / "related.json").err.endswith("own output: related.json.\n")
    assert [post["link"] for post in json.loads((top / "related.json").read_text())["blog/gears"]] == [
        "https://example.com/chains"
    ]


def test_the_score_blends_words_and_tags(folder):
    source = folder({"blog.xml": RSS})
    words, tags, blend = (tk.related(source, tag_weight=weight)["score"][0] for weight in (0, 1, 0.3))
    assert (tags, blend) == pytest.approx((1, 0.7 * words + 0.3))


@pytest.mark.parametrize("weight", [0.3, 0.9, 1])
def test_a_post_without_tags_goes_by_its_words(weight):
    texts = ["apples in the orchard", "apples fall in the orchard", "ripe apples fall", "pears", "a chain", "a bike"]
    posts = pd.DataFrame({"id": list("abcdef"), "text": texts, "tags": ["fruit", "fall", "", "fruit", "", "sport"]})
    by_words, blended = (
        tk.related(posts, tag_weight=each).set_index(["document", "neighbor"])["score"] for each in (0, weight)
    )
    for pair in ("b", "c"), ("c", "b"), ("c", "a"):
        assert blended[pair] == pytest.approx(by_words[pair])
    assert blended.get(("a", "b"), 0) == pytest.approx((1 - weight) * by_words["a", "b"])
    assert blended["a", "d"] == pytest.approx(weight)
    untagged = tk.related(posts.drop(columns="tags"), tag_weight=weight)
    assert untagged["score"].tolist() == by_words.tolist()
    assert ("no post has a tag" in str(untagged.attrs["notices"])) == (weight != 0.3)


def test_drafts_are_never_named(folder):
    post = "---\ntitle: Bread\n{}\n---\nsourdough flour".format
    files = {"_posts/2020-01-31-rye.md": post(""), "b.md": post("permalink: /own/"), "c.md": post("draft: true")}
    table = tk.related(
        folder(files | {"d.md": post("published: false"), "_drafts/e.md": post("")}), link_pattern="/{year}/{slug}.html"
    )
    assert table["link"].tolist() == ["/own/", "/2020/rye.html"]
    assert table.attrs["posts"] == ["_posts/2020-01-31-rye", "b"]


@pytest.mark.parametrize(
    ("metric", "expected"),
    [("euclidean", [3**0.5, 2, 7**0.5]), ("cosine", [1 - 0.70711, 1, 1 - 0.23570])],
)
def test_tag_queries(folder, cli, metric, expected):
    tags = {"x": "a, B, c, d, e, two words", "y": "other", "z": "a, A, f, g, h, i, j"}
    top = folder({f"{id}.md": f"---\ntags: [{own}]\n---\ntext" for id, own in tags.items()})

    def distances(*settings):
        rows = cli("neighbors", top, "--tags", "a,b,c", "--metric", metric, "--format", "csv", *settings).rows
        return {row["neighbor"]: float(row["distance"]) for row in rows}

    assert distances("--preset", "tags") == pytest.approx(dict(zip("xyz", expected, strict=True)), abs=1e-5)
    assert distances("--where", "id!=x") == pytest.approx(dict(zip("yz", expected[1:], strict=True)), abs=1e-5)
    assert tk.neighbors(tk.count(top), tags=["a", "b", "c"], metric=metric)["distance"].tolist() == pytest.approx(
        sorted(expected), abs=1e-5
    )


def test_the_five_feeds(data):
    for feed in data("feeds").iterdir():
        counts, markup = tk.count(feed), feed.read_text("utf-8")
        assert len(counts) == markup.count("</item>") + markup.count("</entry>")
        assert counts.metadata["link"].str.startswith("http").all()
        assert (
            not {"href", "nbsp"} & set(counts.terms) or "Tender" in feed.name or "Trotter" in feed.name
        )  # these quote HTML
    assert len(tk.related(data("feeds"))) > 50


FOREIGN = {
    "Chinese": [
        "我用 compose 文件在 Docker 里运行 nginx，代理把所有的请求发送到 Postgres。",
        "Docker 代理很快，代理服务稳定。",
    ],
    "Korean": [
        "Docker 컨테이너에서 nginx 프록시를 실행하고 모든 요청을 Postgres 서버로 보냅니다.",
        "Docker 컨테이너에서 프록시를 실행합니다.",
    ],
    "Turkish": [
        "Bu yazıda Docker ile nginx ve Postgres için bir vekil kuruyoruz, çünkü bu çok daha kolay.",
        "Docker ile bir vekil kurmak için bu dosya ve şu komut yeter, ama her şey değil.",
    ],
}


@pytest.mark.parametrize("language", FOREIGN)
@pytest.mark.parametrize("stem", [False, True])
def test_a_language_without_function_words_is_told_from_english(language, stem):
    posts = {
        "en1": "I run nginx in Docker with a compose file, and the proxy sends all of the requests to Postgres.",
        "en2": "The proxy is slow when it has to wait for the disk, and we do not know why.",
        "en3": "We bake the bread in an oven, and it is good with the flour from a mill.",
        "en4": "She made the bread on a Sunday, and it was as good as any that we had.",
    } | dict(zip(["x1", "x2"], FOREIGN[language], strict=True))
    table = tk.related(posts, stem=stem)
    pairs = set(zip(table["document"], table["neighbor"], strict=True))
    assert ("x1", "x2") in pairs
    assert all(one[0] == other[0] for one, other in pairs)


def test_finnish_is_not_taken_for_catalan():
    posts = {
        "bread": "Leipä on hyvää ja se oli uunissa, mutta en ole koskaan tehnyt sitä niin, että hän ei olisi syönyt.",
        "tax": "Vero on korkea ja se oli yllätys, mutta en ole vielä maksanut sitä, koska me emme ole saaneet laskua.",
        "bike": "Pyörä on uusi ja se oli kallis, mutta en ole myynyt sitä, vaikka he ovat jo kysyneet, ja ho ha.",
    }
    table = tk.related(posts)
    assert table.empty
    assert "seem to be in Finnish" in str(table.attrs["notices"])


def test_japanese_posts_are_not_related_by_the_endings_of_their_verbs():
    posts = {
        "tax": "税金の書類をなくしてしまいました。とても困っていました。それから役所へ行きました。",
        "bike": "自転車の鍵を落としてしまいました。ずっと探していました。それから家へ帰りました。",
        "bread": "小麦粉でパンを作ります。これはとても簡単です。",
    }
    assert tk.related(posts).empty

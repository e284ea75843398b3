"""Which posts `related` names, from sources, built pages and sitemaps. No generator is needed here."""

import datetime
import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd
import pytest
from test_formats import zipped

import textkin as tk

BODY = "Sourdough starter and rye flour make a dense loaf."


def post(*lines, body=BODY):
    return "\n".join(["---", *lines, "---", body])


def keys(source, **settings):
    return tk.related(source, **settings).attrs["posts"]


HIDING = [
    "draft: true",
    "Draft: 'yes'",
    "published: false",
    "date: 2099-01-01",
    "date: 1 March 2099",
    "publishDate: 2099-01-01T10:00:00+02:00",
    "expiryDate: 2001-01-01",
    "permalink: false",
    "headless: true",
]


@pytest.mark.parametrize("line", HIDING)
@pytest.mark.parametrize("way", ["folder", "glob", "corpus", "index", "archive", "table"])
def test_an_unpublished_post_is_named_by_no_way_in(folder, tmp_path, way, line):
    files = {"a.md": post("title: A"), "b.md": post("title: B"), "c.md": post("title: SECRET", line)}
    top = folder(files)
    source = {
        "folder": lambda: top,
        "glob": lambda: top / "*.md",
        "corpus": lambda: tk.read(top),
        "index": lambda: tk.index(top, tmp_path / "i.textkin"),
        "archive": lambda: folder({"p.zip": zipped(files)}, "zipped") / "p.zip",
        "table": lambda: tk.read(top).metadata.assign(text=BODY),
    }[way]()
    assert keys(source) == ["a", "b"]


@pytest.mark.parametrize(
    "spoiled",
    [
        post("title: [SECRET", "draft: true"),
        "---\ntitle: SECRET\ndraft: true\n" + BODY,
        post("draft:true"),
        post("date: 2020-13-45"),
        "+++\ntitle = SECRET\n+++\n",
    ],
)
def test_front_matter_that_cannot_be_read_keeps_its_post_out(folder, spoiled):
    files = {"hugo.toml": "", "content/posts/a.md": post(), "content/posts/b.md": post(), "content/posts/c.md": spoiled}
    table = tk.related(folder(files))
    assert table.attrs["posts"] == ["posts/a.md", "posts/b.md"]
    assert "front matter cannot be read: content/posts/c.md" in " ".join(table.attrs["notices"])


def test_the_hour_counts_in_the_sites_own_zone(folder):
    in_two_hours = (datetime.datetime.now(datetime.UTC) + datetime.timedelta(hours=2)).strftime("%Y-%m-%dT%H:%M:%S")
    files = {"content/posts/a.md": post(), "content/posts/b.md": post(f"date: {in_two_hours}")}
    assert len(keys(folder(files | {"hugo.toml": ""}))) == 1
    assert len(keys(folder(files | {"hugo.toml": 'timeZone = "Asia/Tokyo"'}))) == 2
    assert len(keys(folder(files | {"hugo.toml": "buildFuture = true"}))) == 2


def test_the_folder_of_posts_keeps_its_keys_and_its_projects_rules(folder):
    files = {
        "hugo.toml": "",
        "content/_index.md": post("cascade:", "  build: {render: never}", "  target: {path: '/posts/{x,y}*'}"),
        "content/posts/rye/index.md": post("link: https://example.org/elsewhere"),
        "content/posts/rye/data.txt": BODY,
        "content/posts/spelt.md": post("url: /own/"),
        "content/posts/xmas.md": post(),
    }
    table = tk.related(folder(files) / "content/posts", link_pattern="/posts/{slug}/")
    assert table[["document", "link"]].values.tolist() == [["rye/index", "/own/"], ["spelt", "/posts/rye/"]]


def test_a_projects_json_has_no_link_and_its_folder_is_made(folder, cli):
    top = folder({"_posts/2020-01-01-a.md": post(), "_posts/2020-01-02-b.md": post(), "_config.yml": "title: x"})
    for _ in range(2):
        assert cli("related", top, "-o", top / "_data/related.json").code == 0
    (entry,) = json.loads((top / "_data/related.json").read_text())["_posts/2020-01-01-a.md"]
    assert (entry["id"], entry["link"]) == ("_posts/2020-01-02-b.md", None)
    assert "no folder" in cli("related", top, "-o", top / "dtaa/related.json").err


def test_no_output_replaces_a_projects_own_file(folder, cli):
    top = folder(
        {
            "package.json": '{"x": "@11ty/eleventy"}',
            "posts/posts.json": "{}",
            "posts/a.md": post(),
            "posts/b.md": post(),
        }
    )
    folder({".eleventy.js": "", "posts/2020.njk": post()})
    for name in ("package.json", "posts/posts.json", ".eleventy.js", "posts/2020.njk"):
        before = (top / name).read_bytes()
        assert cli("related", top, "-o", top / name, "--format", "json").code == 2
        assert (top / name).read_bytes() == before


def test_the_words_tell_the_language_where_nothing_else_does():
    english = "We run Docker and nginx on the server that is in our office, and it has {}."
    french = "Nous avons Docker et nginx sur le serveur qui est dans notre bureau, avec {}."
    posts = {"a": english.format("disks"), "b": english.format("fans"), "c": english.format("lights")}
    table = tk.related(posts | {"x": french.format("disques"), "y": french.format("lampes")}, min_score=0)
    assert table.groupby("document")["neighbor"].agg(sorted)[["a", "x"]].tolist() == [["b", "c"], ["y"]]


def test_short_posts_take_a_language_of_the_longer_ones():
    english = [
        "Docker runs on the server that is in our office",
        "Docker for the cat",
        "A fan for Docker",
        "On the Docker",
    ]
    french = ["Docker est sur le serveur qui est dans notre bureau", "Docker pour le chat", "Un Docker et une lampe"]
    table = tk.related(english + french, min_score=0)
    is_french = table[["document", "neighbor"]].astype(int) >= len(english)
    assert is_french["document"].equals(is_french["neighbor"]) and table["document"].nunique() == 7


def test_a_language_may_have_short_posts_alone():
    english = ["Knee pain after a ride", "The chain broke on a ride", "A chain for my bike", "The pain in the knee"]
    french = ["J'ai fait du pain de seigle avec un levain", "Le levain et le pain"]
    table = tk.related(english + french, min_score=0)
    is_french = table[["document", "neighbor"]].astype(int) >= len(english)
    assert is_french["document"].equals(is_french["neighbor"]) and table["document"].nunique() == 6
    assert "the" not in table["words"].sum()


def test_a_post_without_function_words_goes_by_the_words_of_the_others():
    posts = {
        "rye": "I bake a loaf of rye with the flour that is in our house",
        "spelt": "The flour for a loaf of spelt is in the house",
        "mill": "We get the flour from a mill that is near",
        "seigle": "Je fais un pain de seigle avec le levain et la farine",
        "épeautre": "La farine et le levain sont dans le pain que nous aimons",
        "levain": "Farine, eau, patience : voilà mon levain",
        "short": "Rye flour, spelt flour",
    }
    table = tk.related(posts)
    neighbors = table.groupby("document")["neighbor"].agg(set)
    assert neighbors["levain"] == {"seigle", "épeautre"} and neighbors["short"] <= {"rye", "spelt", "mill"}
    assert "Too short to be sure of the language: levain, short." in str(table.attrs["notices"])


@pytest.mark.parametrize("named", [{}, {"language": "en"}, {"stop_words": "en"}])
def test_each_language_has_its_own_stems_and_common_words(named):
    posts = pd.DataFrame(
        [
            ("a", "en", "The loaves and the baking"),
            ("b", "English", "She bakes the bread"),
            ("x", "fr", "Le cheval et le pain"),
            ("y", "French", "Les chevaux et la ville"),
            ("z", "fr", "Le train et le musée"),
        ],
        columns=["id", "lang", "text"],
    )
    table = tk.related(posts, stem=True, **named)
    assert table[["document", "neighbor"]].sum(axis=1).tolist() == ["ab", "ba", "xy", "yx"]
    assert len(tk.related(posts[2:], stem=True)) == 2
    assert "seem to be in French, but language='en'" in str(tk.related(posts[2:], language="en").attrs["notices"][0])
    assert "take the place of the language's" in tk.related(posts[2:], stop_words=["pain"]).attrs["notices"][0]


@pytest.mark.parametrize("id", ["/posts/{}/", "posts/{}/index"])
def test_a_posts_own_folder_is_no_language(id):
    assert len(tk.related({id.format("la"): "La La Land in Paris", id.format("trip"): "Paris by train"})) == 2


def page(title, head="", body=f"<time>2020</time><p>{BODY}</p>"):
    menu = "<nav><a href='/blog/about/'>About</a><a href='/blog/posts/rye/'>Rye</a></nav>"
    return f"<html lang='en'><head><title>{title} | Bakery</title>{head}</head><body>{menu}<main><h1>{title}</h1>{body}</main></body></html>"


CARD = f"<h2><a href='/blog/posts/rye/'>Rye</a></h2><time>2020</time><p>{BODY}</p>"
BUILT = {
    "index.html": page("Home", body=CARD),
    "404.html": page("Lost"),
    "about/index.html": page("About", body=f"<p>{BODY}</p>"),
    "posts/rye/index.html": page("Rye"),
    "posts/blé noir.html": page("Buckwheat", body=f"<time>2020</time><p>{BODY} {BODY}</p>{CARD}"),
    "posts/oat/index.html": page("Oat", "<link rel='canonical' href='https://example.org/blog/'>"),
    "posts/copy/index.html": page("Copy", "<link rel='canonical' href='https://example.org/blog/posts/rye/'>"),
    "posts/old/index.html": page("Old", "<meta http-equiv='Refresh' content='0; URL=/blog/posts/rye/'>"),
    "posts/quiet/index.html": page("Quiet", "<meta name='ROBOTS' content='follow, NOINDEX'>"),
    "posts/page/2/index.html": page("Older"),
    "tags/bread/index.html": page("Bread"),
    "grains/rye/index.html": page("Of rye", body=CARD),
}
POSTS = {"/blog/posts/bl%C3%A9%20noir.html": "Buckwheat", "/blog/posts/oat/": "Oat", "/blog/posts/rye/": "Rye"}


def sitemap(names, kind="url"):
    entries = "".join(
        f"<{kind}><loc>https://site.invalid/blog/{name.removesuffix('index.html')}</loc></{kind}>" for name in names
    )
    return f"<urlset>{entries}</urlset>" if kind == "url" else f"<sitemapindex>{entries}</sitemapindex>"


def titles_by_link(source):
    table = tk.related(source)
    assert sorted(table.attrs["posts"]) == sorted(set(table["link"]))
    return dict(zip(table["link"], table["title"], strict=True))


def test_a_built_sites_posts_at_their_addresses(folder):
    assert titles_by_link(folder(BUILT)) == POSTS


MAPPED = BUILT | {
    "posts/preview/index.html": page("SECRET"),
    "sitemap.xml": sitemap(["en/sitemap.xml", "sitemap.xml"], "sitemap"),
    "en/sitemap.xml": sitemap([*BUILT, "posts/gone/", "../../outside.html"]),
}


@pytest.mark.parametrize("name", ["", "sitemap.xml"])
def test_a_sitemap_says_which_pages_count(folder, name):
    folder({"outside.html": page("SECRET")}, "above")
    assert titles_by_link(folder(MAPPED, "above/site") / name) == POSTS


def test_a_sitemap_by_its_address_fetches_from_its_own_host(folder, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=folder(MAPPED, "host/blog").parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            assert titles_by_link(f"http://127.0.0.1:{server.server_port}/blog/sitemap.xml") == POSTS
        finally:
            server.shutdown()


def test_too_large_a_sitemap_is_refused(folder, monkeypatch):
    monkeypatch.setattr("textkin.sites.sitemap.MOST_PAGES", 5)
    with pytest.raises(tk.TextkinError, match="over 5 pages"):
        tk.related(folder(MAPPED))


def test_hidden_pages_and_posts_with_the_names_of_lists(folder):
    posts = ["2020/archive/", "posts/tags/", "posts/c/", "posts/c/other/", "oat.html"]
    files = {name + "index.html" * name.endswith("/"): page(name) for name in posts}
    files |= {name: page("SECRET") for name in ("drafts/a.html", "hidden.html", "index2.html", "authors.html")}
    home = page("Home", body="".join(f"<a href='/{name}'>{name}</a>" for name in posts))
    assert keys(folder(files | {"index.html": home})) == sorted(f"/{name}" for name in posts)


@pytest.mark.parametrize(
    ("files", "hidden"),
    [
        (
            {
                "hugo.toml": '[[module.mounts]]\nsource = "content"\ntarget = "content"\nexcludeFiles = "p/own/**"',
                "content/p/2099-01-01-a.md": post(),
            },
            "content/p/own/x.md",
        ),
        (
            {
                "_config.yml": "defaults: [{scope: {path: _posts/wip}, values: {published: false}}]",
                "_posts/2020-01-01-a.md": post(),
            },
            "_posts/wiper/2020-01-01-x.md",
        ),
        ({".eleventy.js": 'module.exports = () => ({templateFormats: ["md"]});', "p/a.md": post()}, "p/x.html"),
        ({"a.md": "Title: A\n\nFlour", "b.md": "Title: B\nStatus: hidden\n\nFlour"}, "_drafts/x.md"),
    ],
)
def test_what_a_sites_settings_hide(folder, files, hidden):
    (key,) = keys(folder(files | {hidden: post("date: 2020-01-01")}))
    assert key.removesuffix(".md").endswith("a")


def test_eleventys_input_folder_is_no_project_of_its_own(folder):
    settings = 'module.exports = (c) => { c.ignores.add("src/wip/**"); return {dir: {input: "src"}}; };'
    top = folder({".eleventy.js": settings, "src/_includes/a.njk": "", "src/p/a.md": post(), "src/wip/b.md": post()})
    assert keys(top / "src") == ["p/a"]


def test_a_folder_is_a_language_only_if_its_words_agree():
    text = "We run Docker and nginx on the server that is in our office."
    assert len(tk.related({"it/a": text, "hr/b": text})) == 2
    assert len(tk.related({"en/a": text, "en-gb/a": text})) == len(tk.related({"en-gb/a": text, "a": text})) == 0


@pytest.mark.parametrize("pattern", ["/x/{title}/", "/{year}/"])
def test_a_pattern_that_makes_no_link_of_a_posts_own(pattern):
    with pytest.raises(tk.TextkinError, match="must have"):
        tk.related({"a": BODY, "b": BODY}, link_pattern=pattern)


def test_an_undated_page_that_links_below_itself_is_a_list_only_if_it_says_little(folder):
    def leading_to(address, paragraphs):
        return page("Guide", body=f"<p>{BODY * paragraphs} See <a href='{address}'>more</a>.</p>")

    files = {f"{name}/part/index.html": page("Part", body=f"<p>{BODY}</p>") for name in ("guide", "shelf")}
    files |= {"guide/index.html": leading_to("/guide/part/", 20), "shelf/index.html": leading_to("/shelf/part/", 2)}
    assert keys(folder(files, "public")) == ["/guide/", "/guide/part/", "/shelf/part/"]

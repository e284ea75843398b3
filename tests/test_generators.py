"""Sites that Hugo, Jekyll and Eleventy really build, with the tutorial's own templates."""

import json
import re
import shlex
import shutil
import subprocess
from urllib.parse import unquote, urljoin

import pytest
from conftest import ROOT
from lxml import html

import textkin as tk

TUTORIAL = (ROOT / "docs/tutorials/related-posts.md").read_text("utf-8")
PARTS = dict(re.findall(r"^## (\w+)\n(.*?)(?=^## |\Z)", TUTORIAL, re.DOTALL | re.MULTILINE))
BODIES = {"en": "Sourdough starter and flour make a loaf.", "fr": "Sourdough starter, levain et farine."}
OUTPUT = {"Hugo": "public", "Jekyll": "_site", "Eleventy": "_site"}


def post(title, *lines, language="en"):
    """A title says the post's language, or that it is SECRET."""
    title = title if title.startswith(("SECRET", "Page")) else f"{language} {title}"
    return "\n".join(["---", f"title: {json.dumps(title)}", *lines, "---", BODIES[language]])


def tutorial_files(generator):
    return dict(re.findall(r"Save as\s`([^`]+)`:\n\n```[\w-]+\n(.*?)```", PARTS[generator], re.DOTALL))


def templates(generator):
    return {name: text for name, text in tutorial_files(generator).items() if not name.endswith(".md")}


@pytest.fixture
def build(folder, cli, monkeypatch):
    """Write the files, and run the tutorial's commands there."""

    def run(generator, files):
        if not shutil.which(generator.lower()):
            pytest.skip(f"{generator} is not installed")
        # What npm install leaves.
        package = {"package.json": '{"dependencies": {"@11ty/eleventy": "3"}}'} if generator == "Eleventy" else {}
        monkeypatch.chdir(top := folder(package | files, "site"))
        ours, theirs = re.search(r"```sh\n(.*?)```", PARTS[generator], re.DOTALL)[1].splitlines()
        ours = ours.replace("_data", "src/_data") if (top / "src").exists() else ours
        done = cli(*shlex.split(ours)[1:])
        assert done.code == 0, done.err
        built = subprocess.run(theirs.removeprefix("npx @11ty/").split(), capture_output=True, text=True)
        assert built.returncode == 0, built.stdout + built.stderr
        return top

    return run


def lists_in(output, base=""):
    """For each post's title, those that its list names. Every link must lead to the page of that title."""
    pages = {
        f"{base}/{path.relative_to(output).as_posix()}".removesuffix("index.html"): path
        for path in output.rglob("*.html")
    }
    trees = {address: html.fromstring(path.read_text("utf-8") + "<p>") for address, path in pages.items()}
    titles = {address: tree.findtext(".//h1") or "" for address, tree in trees.items()}
    lists = {}
    for address, tree in trees.items():
        links = tree.xpath("//nav[@class='related-posts']//a")
        assert [titles.get(unquote(urljoin(address, link.get("href")))) for link in links] == [
            link.text for link in links
        ]
        lists[titles[address]] = [link.text for link in links]
    return lists


@pytest.mark.parametrize("generator", PARTS)
def test_the_tutorial_in_an_empty_project(build, generator):
    top = build(generator, tutorial_files(generator))
    assert "Spelt bread" in (top / re.search(r"at the end of `(.*?)`", PARTS[generator])[1]).read_text("utf-8")
    assert lists_in(top / OUTPUT[generator])["Spelt bread"] == ["Rye bread"]


HUGO = templates("Hugo") | {
    "hugo.toml": """baseURL = "https://example.org/blog/"
ignoreFiles = ["scratch"]
[permalinks]
notes = "/:year/:slug/"
[languages.en]
weight = 1
[languages.fr]
weight = 2
[[cascade]]
draft = true
[cascade._target]
path = "/posts/embargo/**"
""",
    "layouts/_default/list.html": "<h1>Page {{ .Title }}</h1>{{ range .Pages }}<h2><a href='{{ .RelPermalink }}'>{{ .Title }}</a></h2>{{ .Summary }}{{ end }}",
    "content/about.md": post("Page about"),
    "content/posts/_index.fr.md": post("Page liste", language="fr"),
    "content/posts/My First Post.md": post("<b>first</b> & best", "tags: [bread]", "aliases: [/old/]"),
    "content/posts/rye/index.md": post("rye", "categories: [baking]"),
    "content/posts/rye/index.fr.md": post("seigle", language="fr"),
    "content/posts/rye/notes.md": post("SECRET attachment"),
    "content/posts/rye/Dockerfile": "SECRET flour",
    "content/posts/épeautre.fr.md": post("épeautre", "slug: autre", language="fr"),
    "content/posts/toml.md": f'+++\ntitle = "en toml"\ndate = 2020-01-01T10:00:00Z\nDraft = false\n+++\n{BODIES["en"]}',
    "content/notes/2020-01-01-v1.2.md": post("dated", "date: 2020-01-01", "expiryDate: 2099-01-01"),
    "content/posts/draft/index.md": post("SECRET draft", "Draft: true"),
    "content/posts/draft/notes.md": post("SECRET notes"),
    "content/posts/future.md": post("SECRET future", "date: 2099-01-01"),
    "content/posts/later.md": post("SECRET later", "date: 2020-01-01", "publishDate: 2099-01-01T00:00:00+02:00"),
    "content/posts/expired.md": post("SECRET expired", "expiryDate: 2001-01-01"),
    "content/posts/headless/index.md": post("SECRET headless", "headless: true"),
    "content/posts/scratch.md": post("SECRET ignored"),
    "content/posts/embargo/a.md": post("SECRET by the settings"),
    "content/wip/_index.md": post("SECRET section", "cascade:", "  draft: true"),
    "content/wip/deep/child.md": post("SECRET cascade"),
}
HUGO_BY_FOLDERS = templates("Hugo") | {
    "hugo.toml": 'baseURL = "https://example.org/blog/"',
    "config/_default/languages.toml": '[en]\ncontentDir = "content/english"\n[fr]\ncontentDir = "content/french"',
    "content/english/posts/a.md": post("a"),
    "content/english/posts/b.md": post("b"),
    "content/french/posts/a.md": post("a", language="fr"),
    "content/french/posts/b.md": post("SECRET", "draft: true", language="fr"),
    "content/french/posts/c.md": post("c", language="fr"),
}
JEKYLL = templates("Jekyll") | {
    "_config.yml": """baseurl: /blog
exclude: [old]
defaults:
  - {scope: {path: ""}, values: {layout: post, lang: en}}
  - {scope: {path: fr}, values: {lang: fr}}
  - {scope: {path: _posts/held}, values: {published: false}}
""",
    "index.html": "---\nlayout: null\n---\n{% for post in site.posts %}<a href='{{ post.url | relative_url }}'>{{ post.title | escape }}</a>{% endfor %}",
    "_posts/2020-01-01-rye.md": post("<b>rye</b> & more", "categories: baking bread"),
    "_posts/2020-01-02-Two Words.markdown": post("moved", "date: 2020-03-05 23:00:00 -0500"),
    "_posts/2020/2020-1-3-spelt.html": post("linked", "link: https://example.com/other"),
    "food/_posts/2020-01-04-own.md": post("own", "permalink: /:year/:title/"),
    "fr/_posts/2020-01-01-rye.md": post("seigle", language="fr"),
    "_posts/2020-01-05-blé.md": post("blé", "lang: fr", language="fr"),
    "_posts/notes.md": post("SECRET undated"),
    "_posts/2099-01-01-future.md": post("SECRET future"),
    "_posts/2020-01-06-later.md": post("SECRET later", "date: 2099-01-01"),
    "_posts/2020-01-07-off.md": post("SECRET unpublished", "published: no"),
    "_posts/held/2020-01-08-held.md": post("SECRET by default"),
    "_drafts/2020-01-09-draft.md": post("SECRET draft"),
    "old/_posts/2020-01-10-old.md": post("SECRET excluded"),
}
ELEVENTY = {f"src/{name}": text for name, text in templates("Eleventy").items()} | {
    "eleventy.config.mjs": """export default function (config) {
  config.addPreprocessor("drafts", "*", (data) => (data.draft ? false : undefined));
  config.ignores.add("src/posts/old/**");
}
export const config = {dir: {input: "src"}};
""",
    ".eleventyignore": "src/posts/scratch.md",
    "src/_includes/other.liquid": '<h1>{{ title | escape }}</h1>{{ content }}{% include "related-posts.liquid" %}',
    "src/index.njk": "{% for post in collections.all %}{% if post.url %}<a href='{{ post.url }}'>{{ post.data.title }}</a>{% endif %}{% endfor %}",
    "src/about.md": post("Page about", "layout: post.njk"),
    "src/posts/2020-01-05-dated.md": post("<b>dated</b> & more", "layout: other.liquid"),
    "src/posts/rye/rye.md": post("<i>rye</i>", "tags: bread"),
    "src/posts/templated.md": post("templated", 'permalink: "/b/{{ title | slugify }}/"', "date: Last Modified"),
    "src/posts/script.md": f'---js\nconst title = "en script";\n---\n{BODIES["en"]}',
    "src/posts/français/français.11tydata.cjs": 'module.exports = {lang: "fr", eleventyComputed: {x: (data) => data.draft}};',
    "src/posts/français/seigle.md": post("seigle", language="fr"),
    "src/posts/français/blé.md": post("blé", language="fr"),
    "src/posts/draft.md": post("SECRET draft", "draft: true"),
    "src/posts/scripted.md": f'---js\nconst title = "SECRET script";\nconst draft = true;\n---\n{BODIES["en"]}',
    "src/posts/unwritten.md": post("SECRET unwritten", "permalink: false"),
    "src/posts/wip/wip.json": '{"permalink": false}',
    "src/posts/wip/a.md": post("SECRET by its folder"),
    "src/posts/own.md": post("SECRET by its data"),
    "src/posts/own.11tydata.json": '{"draft": true}',
    "src/posts/scratch.md": post("SECRET ignored"),
    "src/posts/old/a.md": post("SECRET ignored by the settings"),
}


@pytest.mark.parametrize(
    ("generator", "files", "base", "size"),
    [
        ("Hugo", HUGO, "/blog", 6),
        ("Hugo", HUGO_BY_FOLDERS, "/blog", 4),
        ("Jekyll", JEKYLL, "/blog", 6),
        ("Eleventy", ELEVENTY, "", 6),
    ],
    ids=["Hugo", "Hugo by folders", "Jekyll", "Eleventy"],
)
def test_every_post_has_its_list_and_nothing_hidden_is_named(build, generator, files, base, size):
    top = build(generator, files)
    output = top / OUTPUT[generator]
    lists = {title: own for title, own in lists_in(output, base).items() if title[:3] in ("en ", "fr ")}
    assert len(lists) == size
    for title, own in lists.items():
        assert sorted(own) == sorted(other for other in lists if other[:2] == title[:2] and other != title)
    (written,) = top.rglob("related.json")
    assert len(json.loads(written.read_text("utf-8"))) == size
    assert [path for path in [written, *output.rglob("*.html")] if b"SECRET" in path.read_bytes()] == []

    of_built = tk.related(output, k=20, min_score=0, where="title!=Page about")
    assert len(of_built.attrs["posts"]) == size
    assert set(of_built["title"]) <= set(lists)
    for link in of_built["link"]:
        assert (output / (unquote(link).removeprefix(f"{base}/") + "index.html" * link.endswith("/"))).is_file()


@pytest.mark.parametrize(
    ("generator", "hiding"), [("Hugo", "draft: true"), ("Jekyll", "published: false"), ("Eleventy", "permalink: false")]
)
def test_the_template_skips_a_post_that_was_withdrawn_since(build, generator, hiding):
    top = build(generator, tutorial_files(generator))
    (spelt,) = (path for path in top.rglob("*.md") if "Spelt" in path.read_text())
    spelt.write_text(spelt.read_text().replace("---\n", f"---\n{hiding}\n", 1))
    shutil.rmtree(top / OUTPUT[generator])
    subprocess.run([generator.lower(), *["build"] * (generator == "Jekyll")], check=True, capture_output=True)
    (rye,) = (path for path in (top / OUTPUT[generator]).rglob("*.html") if "rye" in str(path.relative_to(top)))
    assert "Related posts" not in rye.read_text()


@pytest.mark.parametrize(
    "plugin", ["", 'config.addPlugin(await config.resolvePlugin("@11ty/eleventy/html-base-plugin"));']
)
def test_eleventy_below_a_path_prefix(build, plugin):
    settings = f'export default async function (config) {{ {plugin} return {{pathPrefix: "/blog/"}}; }}'
    files = tutorial_files("Eleventy") | {
        "eleventy.config.mjs": settings,
        "_includes/other.liquid": ELEVENTY["src/_includes/other.liquid"],
        "posts/oat.md": post("oat", "layout: other.liquid"),
        "posts/top.md": post("top", "layout: other.liquid", "permalink: top.html"),
        "posts/deep.md": post("deep", "permalink: a/b/deep.html"),
    }
    assert {len(own) for own in lists_in(build("Eleventy", files) / "_site", "/blog").values()} == {4}


def test_jekyll_builds_only_its_newest_posts_under_a_limit(build):
    posts = {f"_posts/2020-01-0{day}-p.md": post(f"Day {day}", "layout: post") for day in (3, 4)}
    posts |= {
        "_posts/2020-01-02-old.md": post("SECRET old", "layout: post"),
        "_posts/2020-01-01-redated.md": post("Redated", "layout: post", "date: 2020-02-01"),
        "_posts/2020-01-09-withdrawn.md": post("SECRET withdrawn", "published: false"),
        "_posts/2099-01-01-coming.md": post("SECRET coming"),
    }
    top = build("Jekyll", templates("Jekyll") | posts | {"_config.yml": "limit_posts: 3"})
    built = lists_in(top / "_site")
    assert sorted(built) == ["en Day 3", "en Day 4", "en Redated"]
    assert all(len(own) == 2 for own in built.values())
    assert "SECRET" not in (top / "_data/related.json").read_text("utf-8")

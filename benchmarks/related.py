"""Related posts as a whole command, for docs/benchmarks.md. Usage: python benchmarks/related.py"""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import compare, passages, run

# It skips drafts and uses the tags, but renders no Markdown and knows no generator.
SCRIPT = """
import json, pathlib, sys
import numpy as np, yaml
from sklearn.feature_extraction.text import TfidfVectorizer

site, posts = pathlib.Path(sys.argv[1]), {}
for path in sorted((site / "content").rglob("*.md")):
    _, matter, body = path.read_text("utf-8").split("---", 2)
    matter = yaml.load(matter, yaml.CSafeLoader)
    if not matter.get("draft"):
        posts[path.name] = (matter["title"], " ".join([matter["title"], *matter["tags"], body]))
vectors = TfidfVectorizer(stop_words="english", sublinear_tf=True).fit_transform(text for _, text in posts.values())
scores = (vectors @ vectors.T).toarray()
np.fill_diagonal(scores, 0)
keys, best = list(posts), np.argpartition(scores, -5)[:, -5:]
related = {
    key: [{"id": keys[at], "title": posts[keys[at]][0], "score": row[at]} for at in own[np.argsort(-row[own])]]
    for key, row, own in zip(keys, scores, best)
}
(site / "theirs.json").write_text(json.dumps(related))
"""


def write_site(site, size):
    chooser = random.Random(0)
    (site / "content" / "posts").mkdir(parents=True)
    (site / "hugo.toml").write_text('baseURL = "/"')
    for number, text in enumerate(passages(size, 800)):
        words = text.split()
        paragraphs = (" ".join(words[start : start + 80]) for start in range(0, len(words), 80))
        tags = ", ".join(f"tag{each}" for each in chooser.sample(range(100), 3))
        matter = f"title: Post {number}\ndate: 2020-01-01T10:00:00Z\ntags: [{tags}]\ndraft: {number % 50 == 0}"
        body = "## A heading\n\n" + " See [this](/posts/1/).\n\n".join(paragraphs)
        (site / "content" / "posts" / f"{number}.md").write_text(f"---\n{matter}\n---\n{body}", "utf-8")


def whole_command():
    for size in (100, 2_000, 10_000):
        with tempfile.TemporaryDirectory() as folder:
            write_site(Path(folder), size)
            ours = [sys.executable, "-m", "textkin", "related", folder, "-o", f"{folder}/data/related.json"]
            jobs = [
                lambda command=command: subprocess.run(command, check=True, capture_output=True)
                for command in (ours, [sys.executable, "-c", SCRIPT, folder])
            ]
            compare(f"Related posts for {size:,} posts of 800 words", jobs[0], {"A scikit-learn script": jobs[1]})


if __name__ == "__main__":
    run([whole_command])

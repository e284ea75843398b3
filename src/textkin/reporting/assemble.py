"""Put the page's files and its data into one HTML file."""

import base64
import gzip
import html
import json
from importlib.resources import files
from typing import Any

from textkin.charts.chart import MARK, script_json, vega_script
from textkin.core.blocks import map_blocks, slices

_FOLDER = files("textkin.reporting") / "page"
_TEXTS_A_SHARD = 20  # the page unpacks a shard when one of its texts is opened
_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' data:; style-src 'unsafe-inline'; img-src data: blob:"
)
_OF_A_SERVER = ("server.js", "controls.js", "welcome.js", "questions.js")


def offline_page(corpus: dict[str, Any], views: dict[str, Any], texts: list[Any], threads: int | None) -> str:
    """Its shards are the corpus, each view, and runs of texts."""
    corpus = corpus | {"shardSize": _TEXTS_A_SHARD, "viewShards": list(views)}
    parts = [corpus, *views.values(), *(texts[part] for part in slices(len(texts), _TEXTS_A_SHARD))]
    shards = map_blocks(_packed, parts, "Packing the page", threads)
    scripts = {name: code for name, code in _scripts().items() if name not in _OF_A_SERVER}
    held = [f'<script type="text/plain" class="shard">{shard}</script>' for shard in shards]
    scripts["source.js"] = scripts.pop("shards.js")
    return _page(corpus["title"], scripts, _POLICY, held)


def live_page() -> str:
    """The same page with no data, which it asks its server for."""
    scripts = {name: code for name, code in _scripts().items() if name != "shards.js"}
    scripts["source.js"] = scripts.pop("server.js")
    return _page("Explore", scripts, f"{_POLICY}; connect-src 'self'", [])


def _scripts() -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in sorted(_FOLDER.iterdir(), key=str) if file.name.endswith(".js")}


def _page(title: str, scripts: dict[str, bytes], policy: str, data: list[str]) -> str:
    # An import map lets the scripts stay ordinary modules, with no bundler.
    modules = {f"page/{name}": f"data:text/javascript;base64,{_base64(code)}" for name, code in scripts.items()}
    return "\n".join(
        [
            f'<!doctype html><meta charset="utf-8">{MARK}<html lang="en">',
            f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
            '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">',
            f"<title>{html.escape(title)} · textkin</title>",
            f"<style>{(_FOLDER / 'style.css').read_text('utf-8')}</style>",
            (_FOLDER / "body.html").read_text("utf-8"),
            *data,
            f"<script>{vega_script()}</script>",
            f'<script type="importmap">{script_json({"imports": modules})}</script>',
            '<script type="module">import "page/main.js";</script>\n',
        ]
    )


def as_json(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False).encode(errors="replace")


def _packed(value: object) -> str:
    return _base64(gzip.compress(as_json(value), 4, mtime=0))


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()

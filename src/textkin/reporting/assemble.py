"""Put the page's files and its data into one HTML file."""

import base64
import gzip
import html
import json
from importlib.resources import files
from typing import Any

from textkin.charts.chart import MARK, script_json, vega_script
from textkin.core.blocks import map_blocks, slices

_TEXTS_A_SHARD = 20  # the page unpacks a shard when one of its texts is opened
_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' data:; style-src 'unsafe-inline'; img-src data: blob:"
)


def page(corpus: dict[str, Any], texts: list[Any], threads: int | None) -> str:
    folder = files("textkin.reporting") / "page"
    sources = {
        file.name: file.read_bytes() for file in sorted(folder.iterdir(), key=lambda file: file.name) if file.is_file()
    }
    # An import map lets the scripts stay ordinary modules, with no bundler.
    modules = {
        f"page/{name}": f"data:text/javascript;base64,{_base64(code)}"
        for name, code in sources.items()
        if name.endswith(".js")
    }
    parts = [corpus | {"shardSize": _TEXTS_A_SHARD}, *(texts[part] for part in slices(len(texts), _TEXTS_A_SHARD))]
    shards = map_blocks(_packed, parts, "Packing the page", threads)
    return "\n".join(
        [
            f'<!doctype html><meta charset="utf-8">{MARK}<html lang="en">',
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
            '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">',
            f"<title>{html.escape(corpus['title'])} · textkin</title>",
            f"<style>{sources['style.css'].decode()}</style>",
            sources["body.html"].decode(),
            *(f'<script type="text/plain" class="shard">{shard}</script>' for shard in shards),
            f"<script>{vega_script()}</script>",
            f'<script type="importmap">{script_json({"imports": modules})}</script>',
            '<script type="module">import "page/main.js";</script>\n',
        ]
    )


def _packed(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return _base64(gzip.compress(text.encode(errors="replace"), 6, mtime=0))


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()

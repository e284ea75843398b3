"""A chart: one Vega-Lite definition, which becomes PNG, SVG, PDF, an offline page or notebook output."""

import json
import os
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import vl_convert

from textkin.charts.fonts import needs_fonts, with_fonts
from textkin.charts.theme import Spec
from textkin.core.errors import TextkinError
from textkin.core.keywords import FilePath
from textkin.core.method import Method
from textkin.counting.protect import write_file

MARK = '<meta name="generator" content="textkin">'
_FOR_WIDE_LETTERS = {"left": 60, "right": 60, "top": 14, "bottom": 40}  # the renderer measures them in the wrong font
_PAGE = """<!doctype html><meta charset="utf-8">{mark}<title>textkin</title>
<meta name="viewport" content="width=device-width"><div id="chart"></div>
<script>{library}</script>
<script>vegaEmbed("#chart", {spec}, {{actions: false}})</script>
"""


@dataclass(frozen=True, repr=False)
class Chart:
    spec: Spec  # with its data; `altair.Chart.from_dict` takes it for further changes
    ran: Method

    def render(self, format: str) -> bytes:
        if format == "html":
            return _PAGE.format(mark=MARK, library=vega_script(), spec=script_json(self.spec)).encode(errors="replace")
        if format == "svg":
            return _svg(self.spec).encode()
        if format in ("png", "pdf"):
            if needs_fonts(svg := _svg(self.spec)):
                svg = with_fonts(_svg(self.spec | {"padding": _FOR_WIDE_LETTERS}))
            return vl_convert.svg_to_png(svg, ppi=200) if format == "png" else vl_convert.svg_to_pdf(svg)
        raise TextkinError(f"A chart cannot be saved as {format!r}. Choose png, svg, pdf or html.")

    def save(self, path: FilePath) -> None:
        """Write the chart as .png, .svg, .pdf or .html."""
        write_file(path, self.render(os.path.splitext(path)[1][1:].lower()), self.ran)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return {"image/svg+xml": self.render("svg").decode()}

    def __repr__(self) -> str:
        return f"<Chart: {' '.join(self.spec['title']['text'])}>"


def _svg(spec: Spec) -> str:
    return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])


@cache
def vega_script() -> str:
    code: str = vl_convert.javascript_bundle()  # type: ignore[call-arg]
    notice = (files("textkin.charts") / "vega_license.txt").read_text("utf-8")
    return f"/*!\n{notice}*/\n" + code.replace("</script", "<\\/script").replace("<!--", "<\\x21--")


def script_json(value: object) -> str:
    """JSON that cannot end the script it stands in."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")

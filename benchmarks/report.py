"""Write the figures of `results.json` into `docs/benchmarks.md`, and draw its plot."""

import json
import re
from pathlib import Path

from jinja2 import ChainableUndefined, Environment, FileSystemLoader, Undefined

from benchmarks.plot import draw

_HERE = Path(__file__).parent
_DOCS = _HERE.parent / "docs"
_FIGURES = re.compile(r"(?<=<!-- figures -->\n).*(?=<!-- end of figures -->)", re.DOTALL)


def _show(figure: float | Undefined, style: str = ".2f", unit: str = "") -> str:
    return "not measured" if isinstance(figure, Undefined) else f"{figure:{style}}{unit}"


def main() -> None:
    results = json.loads((_HERE / "results.json").read_text("utf-8"))
    templates = Environment(loader=FileSystemLoader(_HERE), undefined=ChainableUndefined)
    templates.filters["show"] = _show
    tables = templates.get_template("figures.md.jinja").render(results)
    page = _DOCS / "benchmarks.md"
    page.write_text(_FIGURES.sub(lambda _: f"{tables}\n", page.read_text("utf-8")), "utf-8")
    draw(results).savefig(_DOCS / "recall-latency.png", dpi=140)


if __name__ == "__main__":
    main()

"""Draw recall against latency for each system that was measured."""

from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, StrMethodFormatter

from benchmarks.data import Record

_SYSTEMS = {
    "support_memory": ("support-memory", "#1a6b54"),
    "hindsight_lean": ("Hindsight, lean", "#6b7280"),
    "hindsight_default": ("Hindsight, default (sample)", "#6b7280"),
}


def draw(results: Record) -> Figure:
    figure = Figure(figsize=(7, 3.8), layout="constrained")
    axes = figure.subplots()
    for name, (label, colour) in _SYSTEMS.items():
        if scores := results["locomo"].get(name):
            timed = results.get("speed", {}).get(name, {}).get("one_client", scores)
            milliseconds, recall = timed["median_ms"], scores["context_recall"]
            axes.scatter(milliseconds, recall, s=70, color=colour, zorder=3)
            axes.annotate(
                f"{label}\n{recall:.2f} in {milliseconds:,.1f} ms",
                (milliseconds, recall),
                xytext=(0, 10),
                textcoords="offset points",
                ha="center",
            )
    axes.set(xscale="log", xlim=(1, 20_000), ylim=(0.5, 1))
    axes.set(xlabel="Median time of a call, ms (log scale)", ylabel="Evidence in 500 tokens")
    axes.set_title("LoCoMo, with no LLM on either side", loc="left")
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#e5e7eb")
    return figure

"""The geometry of the overview's charts, in percent, so that an SVG fits any width."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from itertools import count

from memory_service.admin.overview import Activity

_BAR_SHARE = 0.7


@dataclass(frozen=True)
class Bar:
    series: int
    x: float
    y: float
    height: float
    title: str


@dataclass(frozen=True)
class Chart:
    bars: list[Bar]
    bar_width: float
    scale: list[str]
    """The labels of the top, the middle and the base."""
    days: list[str]
    """The labels of the first and the last day."""


def daily_chart(
    days: Mapping[date, Activity], series: Mapping[str, str], *, as_rate: bool = False
) -> Chart:
    """A column for each day, stacking the figures that `series` maps to their labels."""
    stacks = [[getattr(figures, name) for name in series] for figures in days.values()]
    top = 1 if as_rate else _round_up(max(map(sum, stacks)))
    step = 100 / len(days)
    bars = []
    for position, (day, stack) in enumerate(zip(days, stacks, strict=True)):
        x, y = step * (position + (1 - _BAR_SHARE) / 2), 100.0
        for number, (label, value) in enumerate(zip(series.values(), stack, strict=True)):
            # A rate of nothing is a result, while a count of nothing is not.
            if value or (as_rate and value is not None):
                height = max(100 * value / top, 1)
                y -= height
                title = f"{_label(day)}: {percent(value) if as_rate else f'{value:,}'} {label}"
                bars.append(Bar(number, round(x, 2), round(y, 2), round(height, 2), title))
    scale = [percent(value) if as_rate else short(value) for value in (top, top / 2, 0)]
    return Chart(bars, round(step * _BAR_SHARE, 2), scale, [_label(min(days)), _label(max(days))])


def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"


def short(number: float) -> str:
    for size, suffix in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if abs(number) >= size:
            return f"{round(number / size, 1):g}{suffix}"
    return f"{number:g}"


def _round_up(highest: int) -> int:
    """The nearest round number above, whose half is whole too."""
    tops = (lead * 10**power for power in count() for lead in (2, 4, 6, 8, 10))
    return int(next(top for top in tops if top >= highest))


def _label(day: date) -> str:
    return f"{day.day} {day:%b}"

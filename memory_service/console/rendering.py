"""Templates and their helpers. Everything that they print is escaped."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, urlencode

from anonymization.findings import PLACEHOLDER
from memory_service.admin.tickets import Said
from memory_service.console import charts

if TYPE_CHECKING:
    from jinja2 import Environment

ROOT = "/admin"
_CODE = re.compile(r"```\n?(.+?)\n?```|`([^`\n]+)`", re.DOTALL)
_SHORT_TRANSCRIPT = 8


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


def link(*segments: str, **query: object) -> str:
    """A console address. An id stays one segment, whatever it holds."""
    path = "/".join([ROOT, *(quote(segment, safe="") for segment in segments)])
    given = {name: value for name, value in query.items() if value}
    return f"{path}?{urlencode(given)}" if given else path


def plural(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def _code_parts(text: str) -> Iterator[tuple[bool, str]]:
    """The text's stretches, each with whether it is code."""
    for position, part in enumerate(_CODE.split(text)):
        if part:
            yield position % 3 > 0, part


def _marked_parts(text: str, doubtful: Sequence[str]) -> Iterator[tuple[str, str]]:
    """The text's stretches, each as `plain`, `placeholder` or `doubtful`."""
    words = "|".join(map(re.escape, sorted(doubtful, key=len, reverse=True))) or "(?!)"
    pattern = rf"({PLACEHOLDER.pattern})|(?<![^\W_])((?i:{words}))(?![^\W_])"
    for position, part in enumerate(re.split(pattern, text)):
        if part:
            yield ("plain", "placeholder", "doubtful")[position % 3], part


def _abridged(messages: Sequence[Said], solution_ids: Sequence[str]) -> Iterator[Said | int]:
    """The opening, the solution and the answers to it, with a count for each stretch left out."""
    solving = [n for n, message in enumerate(messages) if message.id in solution_ids]
    kept = {0, len(messages) - 1, *solving, *(n + 1 for n in solving)}
    for is_kept, stretch in groupby(
        range(len(messages)), lambda n: n in kept or len(messages) <= _SHORT_TRANSCRIPT
    ):
        if is_kept:
            yield from (messages[n] for n in stretch)
        else:
            yield len(list(stretch))


def _day(moment: date) -> str:
    return f"{moment.day} {moment:%b %Y}"


def _moment(moment: datetime) -> str:
    return f"{_day(moment)}, {moment:%H:%M}"


@cache
def _environment() -> Environment:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("memory_service.console"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(link=link, daily_chart=charts.daily_chart)
    environment.filters.update(
        abridged=_abridged,
        code_parts=_code_parts,
        day=_day,
        marked_parts=_marked_parts,
        moment=_moment,
        number="{:,}".format,
        percent=charts.percent,
        plural=plural,
        short=charts.short,
    )
    return environment

"""Reads that run for every question or every poll, at the cost of the driver alone."""

from collections.abc import Callable, Iterable, Sequence
from itertools import repeat
from typing import Any, NamedTuple

from sqlalchemy import (
    ARRAY,
    BigInteger,
    ColumnElement,
    Connection,
    Dialect,
    Select,
    any_,
    bindparam,
    func,
    select,
)

_Convert = Callable[[Any], Any]

# The keys go as one parameter, so that the statement's text never changes.
_LISTED = select(func.json_each(bindparam("keys")).table_valued("value").c.value)
_ARRAY = bindparam("keys", type_=ARRAY(BigInteger))


class _Compiled(NamedTuple):
    sql: str
    fixed: dict[str, Any]
    positions: Sequence[str] | None
    inward: dict[str, _Convert]
    outward: dict[int, _Convert]


class Lookup[Row: tuple[Any, ...]]:
    """SQLAlchemy writes the statement and converts its values, but doesn't run it.

    Running it through a `Connection` takes three times as long as SQLite takes to answer.
    """

    def __init__(
        self,
        statement: Select[*tuple[Any, ...]],
        row: type[Row],
        *,
        by: ColumnElement[int] | None = None,
    ) -> None:
        """With `by`, the rows are those whose value in that column is among `keys`."""
        self._statement = statement
        self._row = row
        self._by = by
        self._compiled: dict[str, _Compiled] = {}

    def rows(self, db: Connection, **values: Any) -> list[Row]:
        sql, fixed, positions, inward, outward = self._compile(db.dialect)
        values = fixed | values
        for name, convert in inward.items():
            values[name] = convert(values[name])
        parameters = values if positions is None else [values[name] for name in positions]
        driver: Any = db.connection.driver_connection
        rows: Iterable[tuple[Any, ...]] = driver.execute(sql, parameters).fetchall()
        if rows and outward:
            columns: list[Any] = list(zip(*rows, strict=True))
            for place, convert in outward.items():
                columns[place] = map(convert, columns[place])
            rows = zip(*columns, strict=True)
        return list(map(tuple.__new__, repeat(self._row), rows))

    def _compile(self, dialect: Dialect) -> _Compiled:
        if known := self._compiled.get(dialect.name):
            return known
        statement, by = self._statement, self._by
        inward: dict[str, _Convert] = {}
        if by is not None and dialect.name == "sqlite":
            # A list of integers prints as JSON.
            statement, inward = statement.where(by.in_(_LISTED)), {"keys": str}
        elif by is not None:
            statement = statement.where(by == any_(_ARRAY))
        compiled = statement.compile(dialect=dialect)
        inward |= {
            name: convert
            for bound, name in compiled.bind_names.items()
            if (convert := bound.type.dialect_impl(dialect).bind_processor(dialect))
        }
        outward: dict[int, _Convert] = {
            place: convert
            for place, column in enumerate(statement.selected_columns)
            if (convert := column.type.dialect_impl(dialect).result_processor(dialect, None))
        }
        known = _Compiled(compiled.string, compiled.params, compiled.positiontup, inward, outward)
        return self._compiled.setdefault(dialect.name, known)

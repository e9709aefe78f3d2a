"""Queries whose SQL is built once. Building a small query costs several times more than running it.

Only for those that run at every move, socket or second:

    @prepared
    def _match_at(code: str) -> QuerySet[Match]:
        return Match.objects.filter(code=code)

    matches = _match_at("abc")  # A list.

The function is called once, with placeholders. So it can only compare its arguments with columns,
and must not read the time or anything else that changes.
"""

from collections.abc import Callable
from datetime import datetime
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, Field, QuerySet
from django.db.models.query import ModelIterable

P = ParamSpec("P")
Row = TypeVar("Row")


class _Placeholder(Expression):
    def __init__(self, position: int) -> None:
        super().__init__(output_field=Field())
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


class _Compiled:
    def __init__(self, queryset: QuerySet[Any, Any]) -> None:
        assert not queryset.query.select_related, "Only one model's fields can be read."
        self.compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        self.sql, self.params = self.compiler.as_sql()
        self.converters = self.compiler.get_converters([each[0] for each in self.compiler.select])
        self.model = queryset.model if queryset._iterable_class is ModelIterable else None

    def run(self, arguments: tuple[Any, ...]) -> list[Any]:
        database = connections[DEFAULT_DB_ALIAS]
        values = [
            database.ops.adapt_datetimefield_value(value) if isinstance(value, datetime) else value
            for value in arguments
        ]
        params = [values[p.position] if isinstance(p, _Placeholder) else p for p in self.params]
        with database.cursor() as cursor:
            cursor.execute(self.sql, params)
            rows = self.compiler.apply_converters(cursor.fetchall(), self.converters)
        if self.model is None:
            return [tuple(row) for row in rows]
        names = [field.attname for field in self.model._meta.concrete_fields]
        return [self.model.from_db(DEFAULT_DB_ALIAS, names, row) for row in rows]


def prepared(build: Callable[P, QuerySet[Any, Row]]) -> Callable[P, list[Row]]:
    """For a query of whole rows, or a `values_list` of tuples. Pass its arguments by position."""

    @cache
    def compiled() -> _Compiled:
        placeholders: Any = map(_Placeholder, range(build.__code__.co_argcount))
        return _Compiled(build(*placeholders))  # type: ignore[call-arg]

    @wraps(build)
    def run(*arguments: P.args, **by_name: P.kwargs) -> list[Row]:
        assert not by_name
        return compiled().run(arguments)

    return run

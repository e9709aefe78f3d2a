"""Tells a database outage (down, busy or full) from a bug."""

from django.db import InterfaceError, OperationalError

DATABASE_AWAY = (OperationalError, InterfaceError)


def outage_behind(error: BaseException | None) -> BaseException | None:
    """The database outage in this exception's chain, if any. Sessions, for example, wrap it."""
    while error is not None and not isinstance(error, DATABASE_AWAY):
        error = error.__cause__ or error.__context__
    return error

"""Distinguishes a database outage (down, busy or full) from a bug in the code."""

from django.db import InterfaceError, OperationalError

DATABASE_AWAY = (OperationalError, InterfaceError)
DEADLOCK = "40P01"  # PostgreSQL's SQLSTATE code for a deadlock.


def is_outage(error: BaseException) -> bool:
    """Whether the error means the database is unavailable. A deadlock is a bug, not an outage."""
    is_deadlock = getattr(error.__cause__, "sqlstate", None) == DEADLOCK
    return isinstance(error, DATABASE_AWAY) and not is_deadlock


def outage_behind(error: BaseException | None) -> BaseException | None:
    """Return the database outage among the exception and its causes, or None if there is none."""
    while error is not None and not is_outage(error):
        error = error.__cause__ or error.__context__
    return error

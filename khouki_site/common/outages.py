"""Tells a database outage (down, busy or full) from a bug."""

from django.db import InterfaceError, OperationalError

DATABASE_AWAY = (OperationalError, InterfaceError)
DEADLOCK = "40P01"  # PostgreSQL's error code.


def is_outage(error: BaseException) -> bool:
    """A deadlock is an OperationalError too, but it is a bug, and the log needs its traceback."""
    is_deadlock = getattr(error.__cause__, "sqlstate", None) == DEADLOCK
    return isinstance(error, DATABASE_AWAY) and not is_deadlock


def outage_behind(error: BaseException | None) -> BaseException | None:
    """The database outage in this exception's chain, if any. Sessions, for example, wrap it."""
    while error is not None and not is_outage(error):
        error = error.__cause__ or error.__context__
    return error

"""Telling a database that is away, busy or full from a fault in the code."""

from django.db import InterfaceError, OperationalError

DATABASE_AWAY = (OperationalError, InterfaceError)


def outage_behind(error: BaseException | None) -> BaseException | None:
    """The outage that led to this error, if one did. Sessions, for one, disguise it."""
    while error is not None and not isinstance(error, DATABASE_AWAY):
        error = error.__cause__ or error.__context__
    return error

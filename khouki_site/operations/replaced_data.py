"""Reads the data that a restore replaces, to learn what has happened since the backup.

That data may be damaged, or have another release's schema. So each query selects only the columns
that it needs, and may raise `Unreadable`.
"""

from contextlib import suppress
from datetime import datetime
from typing import Any, TypeVar

from django.core.exceptions import ObjectDoesNotExist
from django.db import Error as DatabaseError
from django.db import connection, connections
from django.db.models import Model, QuerySet
from django.utils import timezone

from accounts.models import User
from khouki_site.operations import schema

ALIAS = "replaced"

Row = TypeVar("Row")


class Unreadable(Exception):
    pass


class ReplacedData:
    """Reads the database that a restore replaces, while the backup is the default database.

    Create it before changing the backup's rows: `__init__` compares the two to see which is newer.
    """

    def __init__(self) -> None:
        try:
            self.created_at = schema.created_at(connections[ALIAS])
            served_at = schema.last_served_at(connections[ALIAS])
        except (DatabaseError, ObjectDoesNotExist):
            raise Unreadable from None
        backup_served_at = schema.last_served_at(connection)
        self.is_older = _is_later(backup_served_at, served_at)
        self.was_served_since = served_at != backup_served_at and not self.is_older

        users = User.objects.values_list("pk", "date_joined", "access_changed_at")
        theirs = {(pk, joined): changed for pk, joined, changed in self.rows(users)}
        # Match users by id and joining time, because a restore can give an id to a new user.
        both = [
            (pk, own, theirs[pk, joined]) for pk, joined, own in users if (pk, joined) in theirs
        ]
        self.is_of_this_site = bool(both)
        # The users whose data in the replaced database is at least as recent as in the backup.
        self.user_ids = {
            pk for pk, own, changed in both if not (self.is_older or _is_later(own, changed))
        }
        # The users whose access changed after the backup, for example by signing out.
        self.changed_user_ids = {pk for pk, own, changed in both if own != changed} & self.user_ids

    def rows(self, query: QuerySet[Any, Row]) -> list[Row]:
        try:
            return list(query.using(ALIAS))
        except (DatabaseError, ValueError):
            raise Unreadable from None

    def has_field(self, model: type[Model], name: str) -> bool:
        with suppress(Unreadable):
            self.rows(model._base_manager.values_list(name)[:1])
            return True
        return False


def _is_later(moment: datetime | None, other: datetime | None) -> bool:
    """Whether `moment` is after `other`. A future `moment` came from a wrong clock, so is False."""
    return moment is not None and moment <= timezone.now() and (other is None or moment > other)

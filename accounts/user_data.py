"""Exports, deletes and expires personal data, and moves a guest's data to their account.

Each feature handles its own rows in a `UserData` subclass. The USER_DATA setting lists them in the
order in which their rows are locked.
"""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any, ClassVar

from django.conf import settings
from django.db import transaction
from django.db.models import Model, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from accounts.models import User
from accounts.signals import appearance_changed
from khouki_site.common.isolation import isolated

IDLE_GUESTS_KEPT = timedelta(days=2)
BATCH = 500  # Rows deleted per transaction: few enough that the locks do not delay a move.

AbsoluteUrl = Callable[[str], str]


class UserData:
    """Hooks for one feature's rows that refer to users. By default, each hook does nothing."""

    # The feature's models. A test checks that every model that refers to User is listed somewhere.
    models: ClassVar[tuple[type[Model], ...]]
    # Reverse relations of User. Housekeeping keeps a guest who has a row in any of them.
    keeps_guests: ClassVar[tuple[str, ...]] = ()

    def download(self, user: User, absolute_url: AbsoluteUrl) -> dict[str, Any]:
        """Return this feature's part of the user's data export. Omit an ongoing match's secrets."""
        return {}

    def lock(self, *users: User) -> None:
        """Lock this feature's rows that other users' requests also change, such as matches.

        Called before any feature's `delete` or `carry_over`, so locks are taken in a fixed order.
        """

    def delete(self, user: User) -> None:
        """Remove this feature's data for a deleted account. The User row stays, anonymised."""

    def carry_over(self, guest: User, user: User) -> None:
        """Move the guest's data to the existing account that they have signed in to."""

    def carry_over_warnings(self, guest: User) -> list[str]:
        """Warnings to show a guest before sign-in, about data that may not reach their account."""
        return []

    def holds_name(self, name: str) -> bool:
        """Whether this name of a deleted account must not be registered again yet."""
        return False

    def expired(self, now: datetime) -> list[QuerySet[Any]]:
        """The rows that housekeeping may delete."""
        return []

    def erase_leftovers(self, now: datetime) -> None:
        """Blank out personal data in rows that are kept. This is housekeeping's last step."""


def features() -> list[UserData]:
    return [import_string(path)() for path in settings.USER_DATA]


def download(*, user: User, absolute_url: AbsoluteUrl) -> dict[str, Any]:
    data: dict[str, Any] = {"format": "khouki-account", "version": 1}
    for feature in features():
        data |= feature.download(user, absolute_url)
    return data


@transaction.atomic
def delete_account(*, user: User) -> None:
    lock(user)
    for feature in features():
        feature.delete(user)
    # Send this after erasing, so that cached matches are rebuilt without the user's name.
    appearance_changed.send(User, user=user)


@transaction.atomic
def carry_over(*, guest: User, user: User) -> None:
    lock(guest, user)
    for feature in features():
        feature.carry_over(guest, user)


def lock(*users: User) -> None:
    """Lock the users' tournaments, matches and rooms, in the order that avoids deadlocks."""
    for feature in features():
        feature.lock(*users)


def carry_over_warnings(visitor: User | None) -> list[str]:
    if visitor is None or not visitor.is_guest:
        return []
    return [warning for feature in features() for warning in feature.carry_over_warnings(visitor)]


def is_name_held(name: str) -> bool:
    return any(feature.holds_name(name) for feature in features())


def clear_old_rows(now: datetime | None = None) -> bool:
    """Delete one batch of each kind of expired row. Returns True if more may remain."""
    now, more = now or timezone.now(), False
    # Delete dependent rows first: chat before its closed table, and a table before its guests.
    expired = [rows for feature in reversed(features()) for rows in feature.expired(now)]
    for rows in [*expired, _idle_guests(now)]:
        with isolated("Cannot clear old rows of %s", rows.model.__name__):
            more |= _delete_a_batch(rows) == BATCH
    if not more:
        for feature in features():
            with isolated("Cannot erase the leftovers of %s", type(feature).__name__):
                feature.erase_leftovers(now)
    return more


@transaction.atomic
def _delete_a_batch(rows: QuerySet[Any]) -> int:
    """Locked rows are skipped until the next run, so housekeeping cannot deadlock."""
    free = rows.select_for_update(no_key=True, skip_locked=True, of=["self"])
    batch = list(free.values_list("pk", flat=True)[:BATCH])
    rows.filter(pk__in=batch).delete()
    return len(batch)


def _idle_guests(now: datetime) -> QuerySet[User]:
    no_rows = {relation: None for feature in features() for relation in feature.keeps_guests}
    guests = User.objects.filter(kind=User.Kind.GUEST, date_joined__lt=now - IDLE_GUESTS_KEPT)
    return guests.filter(**no_rows)

"""People and dealt matches, put in the database before a server starts."""

import json
from typing import NamedTuple

from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.backends.db import SessionStore
from django.db import transaction

from accounts.models import User
from accounts.services import create_guest
from games.matches import creation, seating, tables
from games.models import Origin
from games.rules import CLASSIC

NAMES = ("نیلوفر", "امیرحسین", "مهسا", "آرش", "فاطمه", "کوروش", "پریسا")
CLOCK = 43_200  # The tables have a clock, but nobody runs out of time while they wait for a part.


class Invitation(NamedTuple):
    """A dealt match, and the session of each seat."""

    code: str
    sessions: list[str]


def deal(how_many, *, seats=4):
    """Matches without a move. Those that an earlier part dealt in this folder are used again."""
    stock = settings.DATA_DIR / f"dealt-for-{seats}.json"
    dealt = [Invitation(*row) for row in json.loads(stock.read_text())] if stock.exists() else []
    with transaction.atomic():
        while len(dealt) < how_many:
            dealt.append(deal_to([guest() for _ in range(seats)]))
    stock.write_text(json.dumps(dealt))
    return dealt[:how_many]


def deal_to(users, clock=CLOCK):
    with creation.creating(
        origin=Origin.TABLE, host=users[0], size=len(users), clock=clock
    ) as change:
        for user in users:
            seating.add_seat(change, user=user)
        creation.deal(change)
    sessions = [sign_in(seat.user) for seat in sorted(change.seats, key=lambda seat: seat.index)]
    return Invitation(change.match.code, sessions)


@transaction.atomic
def open_public_tables(how_many):
    """Tables that wait for players. Each invitation has only the host's session."""
    invitations = []
    for number in range(how_many):
        host = User.objects.create_user(username=f"host{number}")
        match = tables.open_table(host=host, size=4, public=True, clock=30, ruleset=CLASSIC)
        invitations.append(Invitation(match.code, [sign_in(host)]))
    return invitations


@transaction.atomic
def visitors(how_many):
    return [sign_in(guest()) for _ in range(how_many)]


def guest(name=None):
    """No two have the same name, so that no cache has an easier time than in real life."""
    number = User.objects.order_by("pk").values_list("pk", flat=True).last() or 0
    return create_guest(name=name or f"{NAMES[number % len(NAMES)]} {number}")


def sign_in(user):
    session = SessionStore()
    session[auth.SESSION_KEY] = str(user.pk)
    session[auth.BACKEND_SESSION_KEY] = "django.contrib.auth.backends.ModelBackend"
    session[auth.HASH_SESSION_KEY] = user.get_session_auth_hash()
    session.create()
    return session.session_key

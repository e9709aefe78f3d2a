"""Rooms for tests, made through the services."""

from datetime import timedelta

from django.db.models import F

from accounts import services as accounts
from accounts.models import Sanction
from games.matches import leaving
from games.models import Member, Presence, Room
from games.rooms import dealing, membership
from games.rooms.roster import Roster
from games.rules import CLASSIC
from tests.matches import be_present, play_out


def guest(name):
    return accounts.create_guest(name=name)


def gathered(host, *others, ruleset=CLASSIC, present=True):
    """A room in which all of these have sat down. `present=False` leaves that to real pages."""
    room = membership.open_room(owner=host, ruleset=ruleset)
    for user in others:
        membership.enter(room_id=room.pk, user=user)
    if present:
        come(room, host, *others)
    return fresh(room)


def fresh(room):
    return Room.objects.get(pk=room.pk)


def roster(room):
    return Roster.of(fresh(room))


def member(room, user):
    return Member.objects.get(room=room, user=user)


def come(room, *users):
    """These users have the room's page in view."""
    for user in users:
        Presence.objects.filter(pk=be_present(user).pk).update(room=room)
    Member.objects.filter(room=room, user__in=users).update(arriving_until=None)


def go(room, *users):
    Presence.objects.filter(room=room, user__in=users).delete()
    Member.objects.filter(room=room, user__in=users).update(arriving_until=None)


def ready(room, *users):
    for user in users:
        dealing.answer(room_id=room.pk, user=user, wish=Member.Wish.PLAY)
    return fresh(room).match


def deal(room, host):
    dealing.start(room_id=room.pk, user=host)
    return fresh(room).match


def played(room, host):
    return play_out(deal(room, host))


def lose(room, user):
    """The user resigns the room's game. At a table of two, the other has won."""
    leaving.resign(match_id=fresh(room).match_id, user=user)


def ban(user):
    Sanction.objects.create(user=user, kind=Sanction.Kind.BAN, reason="Not kind")


def grow_older(room, **delta):
    """Move everything that has happened in the room into the past."""
    by = timedelta(**delta)
    Room.objects.filter(pk=room.pk).update(**_earlier(by, "created_at", "played_at", "used_at"))
    room.members.update(**_earlier(by, "joined_at", "wished_at", "kept_until", "arriving_until"))
    times = _earlier(by, "ended_at", "turn_started_at", "deadline")
    room.matches.update(version=F("version") + 1, **times)


def _earlier(by, *fields):
    return {name: F(name) - by for name in fields}

"""Choosing the next game: its terms, its bots, and the people who share a phone."""

from itertools import count
from typing import Any

from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.names import name_key
from accounts.sanctions import ensure_may_play, ensure_name_was_not_removed
from games.bots import Level
from games.matches import phones
from games.matches.refusals import NotHost, TableFull
from games.models import Member, Room
from games.rooms import membership
from games.rooms.changes import changing
from games.rooms.events import terms_changed
from games.rooms.roster import Roster
from games.rules import SEAT_COUNTS
from khouki_site.common.marked_names import unmarked
from khouki_site.common.refusals import Refused

MOST_ON_A_PHONE = max(SEAT_COUNTS)
MOST_BOTS = max(SEAT_COUNTS) - 1


def set_terms(*, room_id: int, user: User, **terms: Any) -> None:
    """Set any of the room's `ruleset`, `clock` and `target`."""
    with changing(room_id) as roster:
        _ensure_may_set_up(roster, user)
        for name, value in terms.items():
            setattr(roster.room, name, value)
        terms_changed.send(Room, room=roster.room)


def add_bot(*, room_id: int, user: User, level: Level, bots_seen: int | None = None) -> None:
    """Add a bot, unless one was added since the page showed `bots_seen` (a double tap)."""
    with changing(room_id) as roster:
        _ensure_may_set_up(roster, user)
        if bots_seen is not None and len(roster.bots) > bots_seen:
            return
        if len(roster.bots) >= MOST_BOTS:
            raise TableFull
        taken = {bot.bot_number for bot in roster.bots if bot.bot == level}
        Member.objects.update_or_create(  # A bot that has played here before keeps its score.
            room=roster.room,
            bot=level.value,
            bot_number=next(number for number in count(1) if number not in taken),
            defaults={"status": Member.Status.INSIDE},
        )


def add_companion(*, room_id: int, user: User, name: str) -> None:
    ensure_may_play(user)
    ensure_name_was_not_removed(name, user=user)
    with changing(room_id) as roster:
        own = roster.require_member(user)
        if name_key(name) in {name_key(unmarked(member.name)) for member in roster.members}:
            raise Refused(_("Someone at the table has this name. Please pick another."))
        if len(roster.on_phone_of(own)) >= MOST_ON_A_PHONE:
            raise TableFull
        membership.ensure_space(roster, 1)
        membership.ensure_space_for_a_member(roster)
        avatar = phones.avatar_for(name, taken={member.face for member in roster.members})
        # Reuse the row of a former companion with this name, so that they keep their score.
        earlier = own.companions.filter(given_name=name).first()
        companion = earlier or Member(room=roster.room, companion_of=own, given_name=name)
        companion.status, companion.avatar = Member.Status.INSIDE, avatar
        companion.save()


def mark_youngest(*, room_id: int, user: User, member_id: int, marked: bool) -> None:
    """Mark or unmark the youngest player, who moves first in their next game."""
    with changing(room_id) as roster:
        _ensure_may_set_up(roster, user)
        roster.room.members.filter(youngest=True).update(youngest=False)
        roster.room.members.filter(pk=member_id).update(youngest=marked)


def _ensure_may_set_up(roster: Roster, user: User) -> None:
    if not roster.may_set_up(roster.require_member(user)):
        raise NotHost

"""Who is in a room at one moment: who is there, who hosts, and who the next game would seat."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Self

from django.db.models import Q
from django.utils import timezone

from accounts import blocks
from accounts.models import Sanction, User
from accounts.names import name_key
from games.matches.refusals import NotAMember
from games.models import Member, Presence, Room
from games.models.faces import told_apart
from games.models.room import LONG_PAUSE, NEW_FOR
from khouki_site.common.marked_names import unmarked


@dataclass(frozen=True)
class Roster:
    room: Room
    # Oldest first. Includes the invited, and those who played this evening and then left.
    everyone: list[Member]
    now: datetime

    @classmethod
    def of(cls, room: Room) -> Self:
        now = timezone.now()
        listed = Q(status=Member.Status.INSIDE) | Q(kept_until__gt=now) | Q(evening_games__gt=0)
        return cls(room, told_apart(room.members.filter(listed).select_related("user")), now)

    @cached_property
    def members(self) -> list[Member]:
        return [member for member in self.everyone if member.is_inside]

    @cached_property
    def users(self) -> list[Member]:
        """The members who are users, and not bots or companions."""
        return [member for member in self.members if member.user_id]

    @cached_property
    def user_ids(self) -> list[int]:
        return [member.user_id for member in self.members if member.user_id]

    @property
    def bots(self) -> list[Member]:
        return [member for member in self.members if member.bot]

    @property
    def invited(self) -> list[Member]:
        return [member for member in self.everyone if member.is_invited and not member.is_inside]

    @property
    def is_playing(self) -> bool:
        return self.room.match is not None and self.room.match.is_playing

    def member_of(self, user: User | None) -> Member | None:
        return next((member for member in self.users if user and member.user_id == user.pk), None)

    def require_member(self, user: User) -> Member:
        if (member := self.member_of(user)) is None:
            raise NotAMember
        return member

    def holder_of(self, member: Member) -> Member:
        """The member whose phone a companion shares. For anyone else, the member themselves."""
        return next((own for own in self.users if own.pk == member.companion_of_id), member)

    def on_phone_of(self, member: Member) -> list[Member]:
        return [member, *(one for one in self.members if one.companion_of_id == member.pk)]

    def name_of(self, member: Member) -> str:
        """The member's name, with "(guest)" only if someone else here has the same name."""
        plain = unmarked(member.name)
        return member.name if self._name_counts[name_key(plain)] > 1 else plain

    def is_there(self, member: Member) -> bool:
        """Whether the member has the room's page in view. A banned user counts as absent."""
        own = self.holder_of(member)
        is_arriving = own.arriving_until is not None and own.arriving_until > self.now
        in_view = own.user_id in self.connected or is_arriving
        return bool(member.bot) or (in_view and own.user_id not in self._banned)

    def has_sat_down(self, member: Member) -> bool:
        """Whether the member has chosen to play or watch, or been dealt in, within LONG_PAUSE."""
        at = self.holder_of(member).wished_at
        return at is not None and self.now - at < LONG_PAUSE

    def wish_of(self, member: Member) -> str:
        if member.bot:
            return Member.Wish.PLAY
        own = self.holder_of(member)
        return own.wish if self.has_sat_down(own) and own.user_id not in self._banned else ""

    @cached_property
    def connected(self) -> set[int]:
        return set(Presence.objects.filter(room=self.room.pk).values_list("user", flat=True))

    @cached_property
    def host(self) -> Member | None:
        """The owner if present, or else the longest-standing member who is present.

        Once a room is a day old a new member never hosts: they may be a stranger who got the link.
        """
        there = [member for member in self.users if self.is_there(member)]
        is_young = self.now - self.room.created_at < NEW_FOR
        owners = [member for member in there if member.user_id == self.room.owner_id]
        others = [member for member in there if is_young or not member.is_new]
        return next(iter(owners + sorted(others, key=lambda member: member.joined_at)), None)

    def may_host(self, member: Member) -> bool:
        if member.user_id in self._banned:
            return False
        return member.user_id == self.room.owner_id or member == self.host

    def may_manage(self, member: Member) -> bool:
        """Whether they may change the name, lock or link: the owner, or a host who has played."""
        return self.may_host(member) and (member.user_id == self.room.owner_id or member.games > 0)

    def may_set_up(self, member: Member) -> bool:
        """Whether the member may choose the next game and deal it. With no host there, all may."""
        return self.may_host(member) or (self.host is None and member.user_id not in self._banned)

    @cached_property
    def line_up(self) -> list[Member]:
        """Who the next game would seat. Those who have waited longest come first, and bots last."""
        seats = max(self.room.rules.seat_counts)
        ready = [
            member
            for member in self.users
            if self.is_there(member) and self.wish_of(member) == Member.Wish.PLAY
        ]
        chosen: list[Member] = []
        for member in sorted(ready, key=self._place_in_line):
            apart = self._kept_apart.get(member.user_id or 0, set())
            if all(one.user_id not in apart for one in chosen):
                companions = self.on_phone_of(member)[1:]
                chosen += [member, *sorted(companions, key=lambda one: one.last_game)]
        seated = (chosen + self.bots)[:seats] if chosen else []
        # Each companion follows the member whose phone they share.
        return sorted(seated, key=lambda one: (one.companion_of_id or one.pk, not one.user_id))

    @property
    def has_enough_players(self) -> bool:
        return len(self.line_up) >= min(self.room.rules.seat_counts)

    def _place_in_line(self, member: Member) -> tuple[bool, int, datetime]:
        last_game = min(one.last_game for one in self.on_phone_of(member))
        return not member.is_invited, last_game, member.wished_at or self.now

    @cached_property
    def _name_counts(self) -> Counter[str]:
        return Counter(name_key(unmarked(member.name)) for member in self.everyone)

    @cached_property
    def _banned(self) -> set[int]:
        bans = Sanction.objects.bans_in_force().filter(user__in=self.user_ids)
        return set(bans.values_list("user", flat=True))

    @cached_property
    def _kept_apart(self) -> dict[int, set[int]]:
        """Map each member's user id to the ids of users they have blocked or are blocked by.

        Such a pair is never seated together. Blocks are checked on joining a room, but can arise
        later: for example, a guest's blocks are copied to the account that they sign in to.
        """
        return blocks.kept_apart(self.user_ids)

"""Live updates for a room's page: the room's version markers, and its match's table."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from django.db.models import Q
from django.utils import timezone
from django.utils.html import format_html

from accounts import blocks
from accounts.models import User
from games.live.tables import LiveTable
from games.models import Member, Room
from games.table import states, updates
from games.table.frames import Fragment
from khouki_site.common import groups


class RoomVersions(NamedTuple):
    room: int
    chat: int


@dataclass(frozen=True)
class LiveRoom:
    """A room's state as seen through one code in its URL. A replaced code admits nobody."""

    room_id: int
    version: RoomVersions
    game: str  # The code of the match whose table or result is shown, or "" if there is none.
    members: frozenset[int]  # User ids.
    expected: frozenset[int]  # The owner and invited users, who may enter even a locked room.
    barred: frozenset[int]  # Those removed, or kept out by a block.
    is_current: bool  # False once the link code is replaced or the room is closed.
    is_locked: bool

    @classmethod
    def of(cls, room: Room, code: str) -> Self:
        listed = ~Q(status=Member.Status.OUTSIDE) | Q(kept_until__gt=timezone.now())
        by_status: defaultdict[str, set[int]] = defaultdict(set)
        users = room.members.filter(listed).exclude(user=None)
        for user_id, status in users.values_list("user", "status"):
            by_status[status].add(user_id)
        members = by_status[Member.Status.INSIDE]
        barred = by_status[Member.Status.REMOVED] | blocks.avoided_by_any(members)
        return cls(
            room_id=room.pk,
            version=RoomVersions(room.version, room.chat_version),
            game=match.code if (match := room.match_on_show) else "",
            members=frozenset(members),
            expected=frozenset(filter(None, [room.owner_id, *by_status[Member.Status.OUTSIDE]])),
            barred=frozenset(barred - members),
            is_current=room.code == code and not room.closed_at,
            is_locked=room.locked,
        )

    @property
    def group(self) -> str:
        return groups.of_room(self.room_id)

    def admits(self, user: User | None) -> bool:
        user_id = user.pk if user else None
        is_open = not self.is_locked or user_id in self.members | self.expected
        return self.is_current and is_open and user_id not in self.barred

    def scene(self, user: User | None) -> str:
        """A key for the viewer's access and the match shown. Their page reloads if it changes."""
        if not self.admits(user):
            return "door"
        return f"{self.game}.{'member' if self._has_member(user) else 'visitor'}"

    def seen_by(self, user: User | None, language: str) -> Sequence[Fragment]:
        markers = format_html(
            '<i id="room-stamps" data-scene="{}" data-stamp-room="{}" data-stamp-talk="{}"></i>',
            self.scene(user),
            self.version.room if self.admits(user) else 0,
            self.version.chat if self._has_member(user) else 0,
        )
        return [markers]

    def _has_member(self, user: User | None) -> bool:
        return user is not None and user.pk in self.members


@dataclass(frozen=True)
class RoomPage:
    room: LiveRoom
    table: LiveTable | None

    @classmethod
    def of(cls, room: Room, code: str) -> Self:
        match = room.match_on_show
        return cls(LiveRoom.of(room, code), LiveTable(states.load(match)) if match else None)

    @property
    def parts(self) -> list[LiveRoom | LiveTable]:
        return [self.room, self.table] if self.table else [self.room]

    @property
    def group(self) -> None:
        """None, as the page has no group of its own. It joins the group of each of `parts`."""

    @property
    def version(self) -> str:
        table = self.table.version if self.table else ""
        return f"{self.room.version.room}.{self.room.version.chat}.{table}"

    def seen_by(self, user: User | None, language: str) -> Sequence[Fragment]:
        markers = self.room.seen_by(user, language)
        if self.table and self.room.admits(user):
            return [*markers, *self.table.seen_by(user, language)]
        return [*markers, updates.version_markers(user)]

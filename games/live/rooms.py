"""What a room's open page shows: version markers for the room, and the table of its game."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from django.db.models import Q
from django.utils import timezone
from django.utils.html import format_html

from accounts.models import User
from games.live.tables import LiveTable
from games.models import Member, Room
from games.table import states, updates
from khouki_site.common import groups


class RoomVersions(NamedTuple):
    room: int
    chat: int


@dataclass(frozen=True)
class LiveRoom:
    """A room as reached by one code. Pages fetch its people and chat when a marker changes."""

    room_id: int
    version: RoomVersions
    game: str  # The code of the match on show, or "" while people gather.
    members: frozenset[int]  # User ids.
    invited: frozenset[int]
    is_current: bool  # False once the link is renewed or the room is closed.
    is_locked: bool

    @classmethod
    def of(cls, room: Room, code: str) -> Self:
        listed = Q(status=Member.Status.INSIDE) | Q(kept_until__gt=timezone.now())
        rows = list(room.members.filter(listed).exclude(user=None).values_list("user", "status"))
        return cls(
            room_id=room.pk,
            version=RoomVersions(room.version, room.chat_version),
            game=match.code if (match := room.match_on_show) else "",
            members=frozenset(pk for pk, status in rows if status == Member.Status.INSIDE),
            invited=frozenset(pk for pk, status in rows if status != Member.Status.INSIDE),
            is_current=room.code == code and not room.closed_at,
            is_locked=room.locked,
        )

    @property
    def group(self) -> str:
        return groups.of_room(self.room_id)

    def admits(self, user: User | None) -> bool:
        is_expected = user is not None and user.pk in self.members | self.invited
        return self.is_current and (is_expected or not self.is_locked)

    def scene(self, user: User | None) -> str:
        """Which page the viewer should have. When this changes, their page reloads."""
        if not self.admits(user):
            return "door"
        return f"{self.game}.{'member' if self._has_member(user) else 'visitor'}"

    def seen_by(self, user: User | None, language: str) -> Sequence[str]:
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
        """None, because each of its parts has its own."""

    @property
    def version(self) -> str:
        table = self.table.version if self.table else ""
        return f"{self.room.version.room}.{self.room.version.chat}.{table}"

    def seen_by(self, user: User | None, language: str) -> Sequence[str]:
        markers = self.room.seen_by(user, language)
        if self.table and self.room.admits(user):
            return [*markers, *self.table.seen_by(user, language)]
        return [*markers, updates.version_markers(user)]

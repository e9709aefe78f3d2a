"""Renders the lobby's lists of tables once, then hides blocked players' tables from each viewer."""

import zlib
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from django.conf import settings
from django.db.models import Exists, OuterRef
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.safestring import SafeString

from accounts import blocks
from accounts.models import User
from games.lobby.quick_match import queue
from games.lobby.quick_match.pairing import MOST_TICKETS
from games.matches import presence
from games.models import Match, Origin, Presence, Seat
from games.table import updates
from khouki_site.common import groups

OPEN_TABLES, LIVE_MATCHES = 20, 6
ROWS = "<!--rows-->"  # Marks where listing.html lists the open tables and the live matches.


class Row(NamedTuple):
    people: frozenset[int]
    html: dict[str, SafeString]  # Keyed by language code.

    @classmethod
    def of(cls, match: Match, partial: str) -> "Row":
        # A move does not change how the lobby lists a match, so the cache key ignores moves.
        return _row(match, partial, match.code, match.version - match.move_count)


@dataclass
class Rendering:
    day: date  # When the date changes, open home pages refetch their daily content.
    tables: list[Row]
    live: list[Row]
    online: int
    searching: int
    searchers: frozenset[int]  # User ids in the quick match queue, at most MOST_TICKETS.
    apart: dict[int, set[int]]  # Maps a viewer's id to the user ids that a block hides from them.

    group = groups.LOBBY

    def __post_init__(self) -> None:
        self._whole = {
            language: self._without(set(), language) for language, _ in settings.LANGUAGES
        }
        hidden = sorted((viewer, sorted(others)) for viewer, others in self.apart.items())
        facts = self._whole[settings.LANGUAGE_CODE], hidden, sorted(self.searchers)
        self.version = f"{zlib.crc32(repr(facts).encode()):x}"

    def seen_by(self, user: User | None, language: str) -> tuple[SafeString, ...]:
        if user and (user.pk in self.apart or user.pk in self.searchers):
            parts = self._without(self.apart.get(user.pk, set()), language, viewer=user.pk)
        else:
            parts = self._whole[language]
        return updates.version_markers(user), *parts

    def _without(
        self, avoided: set[int], language: str, viewer: int = 0
    ) -> tuple[SafeString, SafeString]:
        """Render the quick match button and the lists, leaving out the avoided users."""
        tables, live = (
            "".join(row.html[language] for row in rows if row.people.isdisjoint(avoided))
            for rows in (self.tables, self.live)
        )
        searching = self.searching - len(self.searchers & (avoided | {viewer}))
        top, middle, bottom = _frame(
            language, day=self.day, online=self.online, tables=bool(tables), live=bool(live)
        )
        return _quick_match(language, searching), SafeString(top + tables + middle + live + bottom)


def render_lobby() -> Rendering:
    public = Match.objects.listed().with_seats().order_by("-ended_at", "-pk")
    someone_is_there = Exists(
        Presence.objects.filter(match=OuterRef("pk"), user__seats__match=OuterRef("pk"))
    )
    waiting = public.filter(someone_is_there, state=Match.State.WAITING, origin=Origin.TABLE)
    last_seat_is_taken = Exists(
        Seat.objects.filter(
            match=OuterRef("pk"), index=OuterRef("size") - OuterRef("kept_seats") - 1
        )
    )
    tables = [Row.of(match, "open") for match in waiting.exclude(last_seat_is_taken)[:OPEN_TABLES]]
    live = [Row.of(match, "live") for match in public.playing()[:LIVE_MATCHES]]
    tickets = queue.waiting().order_by("created_at")
    searchers = frozenset(tickets.values_list("user", flat=True)[:MOST_TICKETS])
    return Rendering(
        day=timezone.localdate(),
        tables=tables,
        live=live,
        online=presence.people_online(),
        searching=len(searchers) if len(searchers) < MOST_TICKETS else tickets.count(),
        searchers=searchers,
        apart=blocks.kept_apart(searchers.union(*(row.people for row in tables + live))),
    )


@lru_cache(maxsize=128)
def _row(match: Match, partial: str, *cache_key: object) -> Row:
    html = {}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            html[language] = render_to_string(f"lobby/listing.html#{partial}", {"match": match})
    return Row(frozenset(seat.user_id for seat in match.seats.all() if seat.user_id), html)


@lru_cache(maxsize=64)
def _quick_match(language: str, searching: int) -> SafeString:
    with translation.override(language):
        return render_to_string("lobby/listing.html#quick_match", {"searching": searching})


@lru_cache(maxsize=64)
def _frame(language: str, **context: object) -> list[str]:
    """Render the lobby's HTML before, between and after the open tables and the live matches."""
    with translation.override(language):
        return render_to_string("lobby/listing.html", context).strip().split(ROWS)

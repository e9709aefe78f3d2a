"""Each write to a match is a short transaction that locks the row by incrementing its version."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from typing import Any

from django.db import transaction
from django.db.backends.utils import CursorWrapper as Cursor
from django.utils import timezone

from accounts.models import User
from games.matches import deadlines, relayed_moves, slow, snapshots, statements
from games.matches.events import Loss, seat_lost, slow_match_changed, waiting_room_changed
from games.matches.refusals import NotHost, NotPlaying, NotWaiting
from games.matches.snapshots import HasSeats, Snapshot
from games.models import Match, MatchEvent, Seat
from games.models.faces import told_apart
from games.rules import Game
from khouki_site.common import groups, sql


class Change(HasSeats):
    """The pending changes to a match. The match's row stays locked while they are collected."""

    def __init__(self, before: Snapshot, version: int, cursor: Cursor) -> None:
        self.cursor = cursor
        self.now = timezone.now()
        self.match = copy(before.match)
        self.match.version = version
        self.seats: list[Seat] = list(before.seats)
        self.moved_by = before.moved_by
        self._before = before
        self._game = before._game
        self._rematch_of = before.match.previous_id if before.match.is_waiting else None
        self._changed: dict[str, Any] = {}

    @property
    def game(self) -> Game:
        assert self._game is not None, "There is no game before the deal."
        return self._game

    @game.setter
    def game(self, game: Game) -> None:
        self._game = game

    @property
    def on_turn(self) -> Seat:
        assert self.game.turn is not None
        return self.seats[self.game.turn]

    @property
    def new_holders(self) -> dict[int, User]:
        """Map the id of each user whose seat was handed over in this change to its new user."""
        had = {seat.pk: seat.user_id for seat in self._before.seats if seat.user_id}
        return {
            had[seat.pk]: seat.user
            for seat in self.seats
            if seat.user and had.get(seat.pk, seat.user_id) != seat.user_id
        }

    @property
    def has_new_ruleset(self) -> bool:
        return self.match.ruleset != self._before.match.ruleset

    def has_moved(self, seat: Seat) -> bool:
        """Whether the seat's player has made a move themselves. Automatic moves do not count."""
        moves = zip(self.game.history, self.moved_by, strict=True)
        return any(turn.seat == seat.index and not by for turn, by in moves)

    def ensure_waiting(self, *, host: User | None = None) -> None:
        if not self.match.is_waiting:
            raise NotWaiting
        if host and host.pk != self.match.host_id:
            raise NotHost

    def ensure_playing(self) -> None:
        if not self.match.is_playing:
            raise NotPlaying

    def set(self, **fields: Any) -> None:
        for name, value in fields.items():
            setattr(self.match, name, value)
        self._changed |= fields

    def set_seat(self, seat: Seat, **fields: Any) -> Seat:
        Seat.objects.filter(pk=seat.pk).update(**fields)
        at = self.seats.index(seat)
        self.seats[at] = changed = copy(self.seats[at])
        for name, value in fields.items():
            setattr(changed, name, value)
        return changed

    def add_event(self, kind: MatchEvent.Kind, **facts: Any) -> MatchEvent:
        return MatchEvent.objects.create(
            match_id=self.match.pk,
            kind=kind,
            after_move=self.match.move_count,
            at=self.now,
            **facts,
        )

    def note_loss(self, user_id: int | None, how: Loss) -> None:
        """Send `seat_lost` for this user. Do nothing if `user_id` is None, as for a bot."""
        if user_id:
            seat_lost.send(Match, match=self.match, user_id=user_id, how=how)

    def store(self) -> None:
        on_turn = self.on_turn if self.match.is_playing else None
        if self.match.is_slow and self._changed.get("turn_started_at") == self.now:
            self.set(short_outages_seen=slow.short_outages())
        self.set(deadline=deadlines.next_deadline(self.match, on_turn, self.now))
        statements.update_match(self.cursor, self.match.pk, changed_at=self.now, **self._changed)
        seats, cache = self._before.seats, self._before.seats_cache
        # `set_seat` replaces a seat with a copy, so comparing object identities finds any change.
        if [*map(id, seats)] != [*map(id, self.seats)]:
            seats, cache = tuple(told_apart(self.seats)), {}
        after = Snapshot(self.match, seats, self._game, self.moved_by, cache)
        snapshots.cache_on_commit(after)
        # Use `_before`, because a slow match (days per move) stops being slow at the deal if it
        # has only one user, and the listeners must hear of that change too.
        if self._before.match.is_slow:
            slow_match_changed.send(Match, snapshot=after)
        move = relayed_moves.describe(self._before, after, self._changed)
        message = {"type": "match.changed", "version": self.match.version, "move": move}
        groups.send_on_commit(groups.of_match(self.match.pk), message)
        if (previous := self._rematch_of) and self._changed.keys() & {"state", "host_id"}:
            # The previous match's page shows this rematch offer. Update it after the commit,
            # because locking it now would break the lock order.
            transaction.on_commit(lambda: _redraw(previous), robust=True)


@contextmanager
def changing(match_id: int) -> Iterator[Change]:
    """Lock a match, yield a `Change`, and save it. An exception rolls everything back."""
    with transaction.atomic(), sql.new_cursor() as cursor:
        change = _claim(match_id, cursor)
        was_waiting_room = change.match.is_waiting and bool(change.seats)
        yield change
        if was_waiting_room:
            waiting_room_changed.send(Match, change=change)
        change.store()


@transaction.atomic
def redraw_matches_of(*, user: User, **signal: Any) -> None:
    """Bump the version of the user's matches, whose snapshots hold the old name and avatar."""
    Match.objects.of(user).increment_versions()


def _redraw(match_id: int) -> None:
    with changing(match_id):
        pass


def _claim(match_id: int, cursor: Cursor) -> Change:
    known = snapshots.cached(match_id)
    if known and statements.raise_version(cursor, match_id, known.match.version):
        return Change(known, known.match.version + 1, cursor)
    # The cached snapshot is missing or stale. This UPDATE waits for the row lock and keeps it.
    statements.raise_any_version(cursor, match_id)
    match = Match.objects.get(pk=match_id)
    return Change(snapshots.read(match), match.version, cursor)

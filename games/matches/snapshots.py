"""Snapshots: a match at one version, rebuilt from its moves. Each process caches recent ones."""

import json
import threading
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from django.db import transaction
from django.db.models import TextField
from django.db.models.functions import Cast

from accounts.models import User
from games.matches import statements
from games.matches.refusals import NotSeated
from games.models import Match, Seat, StoredMove
from games.models.faces import told_apart
from games.rules import FairShuffle, Game, Move, View, move_from_json, view
from games.rules.moves import cards_from_json
from games.rules.shuffle import ListedShuffle, Shuffle

KEPT = 2000  # Cache size. It exceeds the number of tables that one process can serve.
KEPT_FINISHED = 200  # Cache size for finished matches: only their result pages need them.


class HasSeats:
    """Seat lookups, shared by `Snapshot` and `Change`."""

    __slots__ = ()
    seats: Sequence[Seat]

    def seat_of(self, user: User | None) -> Seat | None:
        return next((seat for seat in self.seats if user and seat.user_id == user.pk), None)

    def require_seat(self, user: User) -> Seat:
        if (seat := self.seat_of(user)) is None:
            raise NotSeated
        return seat

    def holder_of(self, seat: Seat) -> Seat:
        """Return the phone owner's seat if `seat` is played on their phone, or else `seat`."""
        return next((own for own in self.seats if own.pk == seat.companion_of_id), seat)

    def on_phone_with(self, seat: Seat) -> list[Seat]:
        """Return all the seats played from the same phone as `seat`, including `seat`."""
        holder = seat.companion_of_id or seat.pk
        return [other for other in self.seats if holder in (other.pk, other.companion_of_id)]

    def index_of_reader(self, user: User | None) -> int | None:
        """Return the seat index to label "you", or None if the user watches or shares a phone."""
        own = self.seat_of(user)
        return own.index if own and len(self.on_phone_with(own)) == 1 else None

    @property
    def losers(self) -> list[Seat]:
        """Return the beaten seats, except those that share a phone with a winner."""
        beaten = (seat for seat in self.seats if seat.place)
        return [seat for seat in beaten if all(one.place != 1 for one in self.on_phone_with(seat))]

    @property
    def has_companions(self) -> bool:
        return any(seat.companion_of_id for seat in self.seats)

    @property
    def has_bots(self) -> bool:
        return any(seat.bot for seat in self.seats)

    @property
    def is_alone_with_bots(self) -> bool:
        return len(self.people) == 1 and self.has_bots

    @property
    def people(self) -> list[Seat]:
        """Return the seats that have a user, which excludes bots and shared-phone companions."""
        return [seat for seat in self.seats if seat.user_id]

    @property
    def is_solo(self) -> bool:
        """Whether at most one user has a seat. Players who left count, as they may return."""
        return len(self.people) < 2


@dataclass(frozen=True, slots=True, eq=False)
class Snapshot(HasSeats):
    """A match at one version. Threads share it, so never modify it or its model instances."""

    match: Match
    seats: tuple[Seat, ...]
    # Holds the hidden cards, so only games.matches may read it. Other code calls view().
    _game: Game | None = field(repr=False)
    moved_by: tuple[str, ...]  # Per move: "bot" or "clock" if made for a person, else "".
    # The one mutable part: a cache of values that depend only on the seats. The next snapshot
    # shares it unless a seat has changed.
    seats_cache: dict[str, Any] = field(default_factory=dict, repr=False)

    @property
    def has_chat(self) -> bool:
        """Whether to offer chat: other users are seated, may yet join, or can watch from a room."""
        return not self.is_solo or self.match.is_waiting or bool(self.match.room_id)

    def view(self, seat: int | None) -> View:
        assert self._game is not None, "There is no game before the deal."
        return view(self._game, seat)


_unfinished: OrderedDict[int, Snapshot] = OrderedDict()
_finished: OrderedDict[int, Snapshot] = OrderedDict()
_lock = threading.Lock()


def load(match: Match) -> Snapshot:
    """Return a snapshot of the match that is at least as new as `match.version`."""
    known = cached(match.pk)
    if known and known.match.version == match.version:
        return known
    snapshot = read(match)
    # If the match changed during the read, the snapshot may mix two versions, so read again.
    while not statements.has_version(match.pk, snapshot.match.version):
        snapshot = read(Match.objects.get(pk=match.pk))
    cache_on_commit(snapshot)
    return snapshot


def read(match: Match) -> Snapshot:
    seats = tuple(told_apart(statements.seats_with_users(match.pk)))
    if match.first is None:
        return Snapshot(match, seats, None, ())
    game, moved_by = _known_so_far(match)
    if len(moved_by) < match.move_count:
        newer = moves_after(match.pk, len(moved_by))
        for move, _by in newer:
            game = game.after(move)
        moved_by += tuple(by for _move, by in newer)
    return Snapshot(match, seats, game, moved_by)


def moves_after(match_id: int, number: int) -> list[tuple[Move, str]]:
    log = StoredMove.objects.filter(match=match_id, number__gt=number)
    return [(_parsed(text), by) for text, by in log.values_list(Cast("move", TextField()), "by")]


@lru_cache(maxsize=2048)  # Few distinct moves exist, so most calls hit the cache.
def _parsed(text: str) -> Move:
    return move_from_json(json.loads(text))


def earlier_views(snapshot: Snapshot, *, since: int) -> Iterator[View]:
    """Yield the spectator's view before each move, skipping the first `since` moves."""
    history = snapshot.view(None).history
    if since < len(history):
        game = deal_of(snapshot.match)
        for number, turn in enumerate(history):
            if number >= since:
                yield view(game, None)
            game = game.after(turn.move)


def _known_so_far(match: Match) -> tuple[Game, tuple[str, ...]]:
    """Return the cached game to replay from (moves are append-only), or else the initial deal."""
    known = cached(match.pk)
    is_earlier = (
        known
        and (known.match.code, known.match.seed_hash) == (match.code, match.seed_hash)
        and len(known.moved_by) <= match.move_count
    )
    if known and known._game and is_earlier:
        return known._game, known.moved_by
    return deal_of(match), ()


def deal_of(match: Match) -> Game:
    assert match.first is not None
    secret, piles = statements.seed_of(match.pk)
    shuffle: Shuffle = FairShuffle(secret)
    if piles:
        shuffle = ListedShuffle(tuple(map(cards_from_json, piles)), shuffle)
    return Game.deal(seats=match.size, first=match.first, shuffle=shuffle, ruleset=match.rules)


def cached(match_id: int) -> Snapshot | None:
    return _unfinished.get(match_id) or _finished.get(match_id)


def cache_on_commit(snapshot: Snapshot) -> None:
    """Cache the snapshot after the commit, so that rolled-back state is never shown."""
    transaction.on_commit(lambda: cache(snapshot))


def cache(snapshot: Snapshot) -> None:
    match = snapshot.match
    if match.is_finished:
        kept, most, other = _finished, KEPT_FINISHED, _unfinished
    else:
        kept, most, other = _unfinished, KEPT, _finished
    with _lock:
        kept[match.pk] = snapshot
        kept.move_to_end(match.pk)
        other.pop(match.pk, None)
        if len(kept) > most:
            kept.popitem(last=False)


def forget_all() -> None:
    with _lock:
        _unfinished.clear()
        _finished.clear()

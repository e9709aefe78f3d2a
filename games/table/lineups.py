"""Who sits at a table. A move does not change that, so it is worked out once for each language."""

from typing import NamedTuple

from django.utils import translation

from games.matches.snapshots import Snapshot
from games.table import words
from games.table.board import Player


class Lineup(NamedTuple):
    players: list[Player]
    names: tuple[str, ...]  # For use in sentences: see `words.in_sentences`.
    seat_of_user: dict[int, int]  # Maps a user's id to their seat's index.
    has_bots: bool


def lineup_of(snapshot: Snapshot, language: str) -> Lineup:
    cache: dict[str, Lineup] = snapshot.seats_cache
    if language not in cache:
        with translation.override(language):
            players = Player.all_at(snapshot.seats)
        cache[language] = Lineup(
            players=players,
            names=words.in_sentences(player.name for player in players),
            seat_of_user={seat.user_id: seat.index for seat in snapshot.seats if seat.user_id},
            has_bots=snapshot.has_bots,
        )
    return cache[language]

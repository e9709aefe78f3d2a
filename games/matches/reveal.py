"""The only way to read a match's hands, deck and seed. It refuses until the match is over."""

from collections.abc import Iterator
from itertools import accumulate

from games.matches import snapshots
from games.matches.refusals import NotOver
from games.models import Match, Seat, StoredMove
from games.rules import FairShuffle, Game
from games.rules.record import Ending, Player, Record, RecordedMove, record_moves

# The game record format has a fixed list of end reasons, so other reasons map to the closest one.
_RECORDED_AS: dict[str, str] = {
    Match.EndReason.TIME: Match.EndReason.MODERATOR.value,
    Match.EndReason.RESTORED: Match.EndReason.ABANDONED.value,
}


def reveal(match: Match) -> Record:
    """Return the full game record, hidden cards included. Raises NotOver if it is unfinished."""
    if not match.is_finished:
        raise NotOver
    deal = snapshots.deal_of(match)
    assert match.first is not None
    seats = Seat.objects.filter(match_id=match.pk).select_related("user")
    log = snapshots.moves_after(match.pk, 0)
    played = zip(record_moves(deal, (move for move, _by in log)), log, _times(match), strict=True)
    reason = _RECORDED_AS.get(match.end_reason, match.end_reason)
    return Record(
        players=tuple(Player(seat.name, seat.bot or None) for seat in seats),
        first=match.first,
        seed=deal.shuffle.seed if isinstance(deal.shuffle, FairShuffle) else None,
        deck=deal.shuffle(deal.ruleset.deck, 0),
        ruleset=deal.ruleset,
        moves=tuple(
            RecordedMove(made.seat, made.move, made.reshuffle, at, by or None)
            for made, (_move, by), at in played
        ),
        ended=Ending(reason, tuple(seat.place for seat in seats if seat.place) or None),
        practice_from=match.practice_from,
    )


def reveal_games(match: Match) -> tuple[Iterator[Game], tuple[str, ...]]:
    """Return each game state from the deal on, and who made each move. Raises NotOver.

    A move is by "clock" (a timeout), "bot" (standing in for a person) or "" (the seat's player).
    """
    if not match.is_finished:
        raise NotOver
    log = snapshots.moves_after(match.pk, 0)
    games = accumulate((move for move, _by in log), Game.after, initial=snapshots.deal_of(match))
    return games, tuple(by for _move, by in log)


def _times(match: Match) -> list[str | None]:
    """Return each move's time, or None for the preset moves of a practice or farm path match."""
    taken_over = match.practice_from or 0
    own = StoredMove.objects.filter(match_id=match.pk, number__gt=taken_over)
    times = (at.isoformat(timespec="milliseconds") for at in own.values_list("at", flat=True))
    return [*[None] * taken_over, *times]

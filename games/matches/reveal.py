"""The only access to all hands, the deck and the seed. It is refused until the match is over."""

from datetime import datetime

from games.matches import snapshots
from games.matches.refusals import NotOver
from games.models import Match, Seat, StoredMove
from games.rules import FairShuffle, move_from_json
from games.rules.record import Ending, Player, Record, RecordedMove, record_moves

# The record's format has a fixed list of reasons, in which an organiser counts as a moderator.
_RECORDED_AS: dict[str, str] = {
    Match.EndReason.TIME: Match.EndReason.MODERATOR.value,
    Match.EndReason.RESTORED: Match.EndReason.ABANDONED.value,
}


def reveal(match: Match) -> Record:
    """The whole match as a record. Raises NotOver."""
    if not match.is_finished:
        raise NotOver
    deal = snapshots.deal_of(match)
    assert match.first is not None
    seats = Seat.objects.filter(match_id=match.pk).select_related("user")
    log = StoredMove.objects.filter(match_id=match.pk).values_list("move", "at", "by")
    moves = record_moves(deal, (move_from_json(move) for move, _at, _by in log))
    reason = _RECORDED_AS.get(match.end_reason, match.end_reason)
    return Record(
        players=tuple(Player(seat.name, seat.bot or None) for seat in seats),
        first=match.first,
        seed=deal.shuffle.seed if isinstance(deal.shuffle, FairShuffle) else None,
        deck=deal.shuffle(deal.ruleset.deck, 0),
        ruleset=deal.ruleset,
        moves=tuple(
            RecordedMove(
                made.seat, made.move, made.reshuffle, _time_of(number, at, match), by or None
            )
            for number, (made, (_move, at, by)) in enumerate(zip(moves, log, strict=True), start=1)
        ),
        ended=Ending(reason, tuple(seat.place for seat in seats if seat.place) or None),
        practice_from=match.practice_from,
    )


def _time_of(number: int, at: datetime, match: Match) -> str | None:
    """A move that was taken over was not made in this match, and so has no time."""
    if number <= (match.practice_from or 0):
        return None
    return at.isoformat(timespec="milliseconds")

"""The end of a match, and its places."""

from collections.abc import Sequence

from games.matches.changes import Change, changing
from games.matches.events import match_ended
from games.models import Match, MatchEvent, Seat


def end(change: Change, reason: Match.EndReason, *, winner: Seat | None = None) -> None:
    """Without a winner there are no places."""
    change.set(state=Match.State.FINISHED, end_reason=reason, ended_at=change.now)
    change.note(MatchEvent.Kind.ENDED, detail=reason)
    if winner is not None:
        for seat, place in zip(list(change.seats), places(change.seats, winner), strict=True):
            change.set_seat(seat, place=place)
    match_ended.send(Match, match=change.match, seats=change.seats)


def end_by_moderator(*, match_id: int) -> None:
    with changing(match_id) as change:
        change.ensure_playing()
        end(change, Match.EndReason.MODERATOR)


def places(seats: Sequence[Seat], winner: Seat) -> list[int]:
    """The winner, then those who stayed, then those who left: the earliest of them last."""

    def standing(seat: Seat) -> tuple[int, float]:
        if seat.left_at is not None:
            return 2, -seat.left_at.timestamp()
        return int(seat != winner), 0

    standings = [standing(seat) for seat in seats]
    return [1 + sum(other < own for other in standings) for own in standings]

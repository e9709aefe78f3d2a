from collections.abc import Sequence

from games.matches.changes import Change, changing
from games.matches.events import match_ended
from games.models import Match, MatchEvent, Seat


def end(change: Change, reason: Match.EndReason, *, winner: Seat | None = None) -> None:
    change.set(state=Match.State.FINISHED, end_reason=reason, ended_at=change.now)
    change.add_event(MatchEvent.Kind.ENDED, detail=reason)
    if winner is not None:
        for seat, place in zip(list(change.seats), places(change.seats, winner), strict=True):
            change.set_seat(seat, place=place)
    pigs, history = change.game.pigs, change.game.history
    match_ended.send(Match, match=change.match, seats=change.seats, pigs=pigs, history=history)


def end_by_moderator(*, match_id: int) -> None:
    with changing(match_id) as change:
        change.ensure_playing()
        end(change, Match.EndReason.MODERATOR)


def call_time(*, match_id: int) -> None:
    """End the match with no winner, unless it is over already."""
    with changing(match_id) as change:
        if change.match.is_playing:
            end(change, Match.EndReason.TIME)


def places(seats: Sequence[Seat], winner: Seat) -> list[int]:
    """Rank the seats: the winner, then those who stayed, then leavers (last to leave first)."""

    def standing(seat: Seat) -> tuple[int, float]:
        if seat.left_at is not None:
            return 2, -seat.left_at.timestamp()
        return int(seat != winner), 0

    standings = [standing(seat) for seat in seats]
    return [1 + sum(other < own for other in standings) for own in standings]

"""A room's two scoreboards: this evening's, and the all-time one.

Both are running totals on the members' rows, written in the transaction that ends each match. So a
crash loses no win, and a room's pages never read its earlier matches.
"""

from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

from django.db.models import F

from games.models import Match, Member, Room, Seat
from games.rooms.roster import Roster
from khouki_site.common.marked_names import unmarked

MOST_ROWS, MOST_BELOW_THE_TABLE = 30, 12
PODIUM_STEPS = 3


class Row(NamedTuple):
    rank: int  # Equal wins share a rank.
    member: Member
    name: str
    wins: int
    games: int


def enter_result(*, match: Match, seats: Sequence[Seat], **signal: Any) -> None:
    """Handle `match_ended`. A game with no winner counts for nobody."""
    if match.room_id is None:
        return
    room = Room.objects.filter(pk=match.room_id)
    room.increment_versions()
    if players := [seat for seat in seats if seat.place]:
        room.update(played_at=match.ended_at, used_at=match.ended_at)
        rows = Member.objects.filter(pk__in=[seat.member_id for seat in players])
        rows.update(games=F("games") + 1, evening_games=F("evening_games") + 1)
        rows = rows.filter(pk__in=[seat.member_id for seat in players if seat.place == 1])
        rows.update(wins=F("wins") + 1, evening_wins=F("evening_wins") + 1)


def start_afresh(roster: Roster) -> None:
    roster.room.members.filter(evening_games__gt=0).update(evening_games=0, evening_wins=0)
    for member in roster.everyone:
        member.evening_games = member.evening_wins = 0


def of_the_evening(roster: Roster) -> list[Row]:
    """Everyone who has played this evening, or is playing their first game of it."""
    room = roster.room
    if room.match_on_show is None:
        return []
    players = (one for one in roster.everyone if one.evening_games or one.last_game == room.games)
    kept = (one for one in players if one.status != Member.Status.REMOVED)
    return _ranked(roster, [(one, one.evening_wins, one.evening_games) for one in kept])


def with_newcomers(roster: Roster, evening: list[Row]) -> list[Row]:
    """Return this evening's score rows, plus an empty row for each member waiting to play."""
    scored = {row.member for row in evening}
    there = (one for one in roster.members if one.bot or roster.has_sat_down(one))
    waiting = (one for one in there if roster.wish_of(one) != Member.Wish.WATCH)
    newcomers = [Row(0, one, roster.name_of(one), 0, 0) for one in waiting if one not in scored]
    return (evening + newcomers)[:MOST_BELOW_THE_TABLE]


def of_all_time(roster: Roster) -> list[Row]:
    players = roster.room.members.filter(games__gt=0).exclude(status=Member.Status.REMOVED)
    best = players.select_related("user").order_by("-wins", "games", "pk")[:MOST_ROWS]
    # Prefer the roster's copies of members: it changes duplicate avatars to tell players apart.
    here = {one.pk: one for one in roster.everyone}
    return _ranked(roster, [(here.get(one.pk, one), one.wins, one.games) for one in best])


def has_podium(roster: Roster) -> bool:
    """Whether someone has reached the evening's target. The next deal then starts a new score."""
    target = roster.room.target
    reached = target is not None and any(row.wins >= target for row in of_the_evening(roster))
    return reached and not roster.is_playing


def podium(evening: list[Row]) -> list[tuple[int, list[Row]]]:
    """The steps of the podium, each with its rank and those who share it."""
    steps = groupby((row for row in evening if row.rank <= PODIUM_STEPS), lambda row: row.rank)
    return [(rank, list(rows)) for rank, rows in steps]


def _ranked(roster: Roster, scores: list[tuple[Member, int, int]]) -> list[Row]:
    scores = sorted(scores, key=lambda score: -score[1])[:MOST_ROWS]
    return [
        Row(1 + sum(other[1] > wins for other in scores), one, _name(roster, one), wins, games)
        for one, wins, games in scores
    ]


def _name(roster: Roster, member: Member) -> str:
    return roster.name_of(member) if member in roster.everyone else unmarked(member.name)

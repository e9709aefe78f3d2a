"""Two players' latest rated matches together, to help staff judge whether one loses on purpose."""

from dataclasses import dataclass
from statistics import fmean
from typing import Any

from django.db import transaction

from accounts.models import User
from games.models import Match, RatingChange, Seat, StoredReview
from games.moderation.models import Case
from games.moderation.services.pairs import Pair, partners_of
from games.moderation.services.traded_results import GIVING_UP
from games.review import worker
from khouki_site.common.dates import show_wait

MOST_SHOWN = 30
# A player who leaves before this many moves per seat may be losing on purpose, because few games
# are hopeless so early.
FEW_ROUNDS = 5


@dataclass(frozen=True)
class Part:
    """One player's result in a match between the two players being investigated."""

    seat: Seat
    gain: int  # Rating points gained, net of any annulment.
    skill: float | None  # The play's quality. None if not analysed, or with too few moves.

    @property
    def won(self) -> bool:
        return self.seat.place == 1


@dataclass(frozen=True)
class Meeting:
    match: Match
    parts: list[Part]  # In the same order as `Pair.users`.
    review_state: str  # Empty if no review of the match was requested.

    @property
    def took(self) -> str:
        assert self.match.started_at is not None
        assert self.match.ended_at is not None
        return show_wait(self.match.ended_at - self.match.started_at)

    @property
    def is_short(self) -> bool:
        was_left = self.match.end_reason == Match.EndReason.LEFT
        return was_left and self.match.move_count < FEW_ROUNDS * self.match.size


@dataclass(frozen=True)
class Side:
    """One player's results across all of the pair's listed matches."""

    user: User
    parts: list[Part]

    @property
    def wins(self) -> int:
        return sum(part.won for part in self.parts)

    @property
    def given_up(self) -> int:
        return sum(part.seat.departure in GIVING_UP for part in self.parts)

    @property
    def gain(self) -> int:
        return sum(part.gain for part in self.parts)

    @property
    def skill(self) -> float | None:
        known = [part.skill for part in self.parts if part.skill is not None]
        return fmean(known) if known else None


@dataclass(frozen=True)
class History:
    pair: Pair
    meetings: list[Meeting]  # Newest first.
    total: int

    @property
    def sides(self) -> list[Side]:
        return [
            Side(user, [meeting.parts[side] for meeting in self.meetings])
            for side, user in enumerate(self.pair.users)
        ]

    @property
    def short(self) -> int:
        return sum(meeting.is_short for meeting in self.meetings)

    @property
    def unreviewed(self) -> list[Match]:
        wanted = ("", StoredReview.State.FAILED)
        return [meeting.match for meeting in self.meetings if meeting.review_state in wanted]

    @property
    def is_being_reviewed(self) -> bool:
        queued = (StoredReview.State.WAITING, StoredReview.State.WORKING)
        return any(meeting.review_state in queued for meeting in self.meetings)


def pair_facts(case: Case | None) -> dict[str, Any]:
    """For a player accused of losing on purpose, list the opponents who won most against them."""
    if case is None or case.kind != Case.Kind.THROWING or case.subject is None:
        return {}
    pairs = partners_of(case.subject, at=case.match)
    return {"pairs": pairs, "history": history_of(pairs[0]) if pairs else None, "of_a_pair": True}


def history_of(pair: Pair) -> History:
    matches = list(pair.meetings().with_seats().prefetch_related("rating_entries")[:MOST_SHOWN])
    changes = RatingChange.objects.filter(entry__match__in=matches)
    gains = list(changes.values_list("entry__match", "user", "gain"))
    stored = StoredReview.objects.filter(pk__in=[match.pk for match in matches])
    rows = stored.values_list("pk", "state", "result__scores")
    reviews = {pk: (state, scores) for pk, state, scores in rows}

    def meeting(match: Match) -> Meeting:
        state, scores = reviews.get(match.pk, ("", None))
        seats = {seat.user_id: seat for seat in match.seats.all()}
        parts = [
            Part(
                seats[user.pk],
                gain=sum(gain for *whose, gain in gains if whose == [match.pk, user.pk]),
                skill=scores[seats[user.pk].index]["skill"] if scores else None,
            )
            for user in pair.users
        ]
        return Meeting(match, parts, state)

    history = History(pair, [meeting(match) for match in matches], pair.meetings().count())
    if history.is_being_reviewed:  # The review worker runs only on demand, so wake it.
        transaction.on_commit(worker.wake)
    return history

"""Stores figures about each finished match, which picks.py uses to recommend replays."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from django.db.models import Avg
from django.utils import timezone

from games.matches import snapshots
from games.models import Match, RatingChange, RatingEntry, Seat
from games.replays.models import RECENT, Candidate
from games.rules import Pig, Ruleset, Turn
from games.rules.legal import outcome

CAUGHT_UP = 200  # How many of the newest matches `catch_up` looks at.


def enter_result(
    *, match: Match, seats: Sequence[Seat], history: Sequence[Turn], **signal: Any
) -> None:
    """On `match_ended`, store the match's figures if it could be recommended."""
    if _could_be_picked(match, seats):
        _measure(match, history).save(force_insert=True)


def catch_up(most: int | None = CAUGHT_UP) -> None:
    """Store figures for recent matches that lack them, such as demo or pre-upgrade matches."""
    recent = Match.objects.finished().listed().filter(ended_at__gte=timezone.now() - RECENT)
    newest = recent.order_by("-ended_at", "-pk").values("pk")[:most]
    missed = [
        _measure(match, snapshots.read(match).view(None).history)
        for match in Match.objects.filter(pk__in=newest, candidate=None).with_seats()
        if _could_be_picked(match, list(match.seats.all()))
    ]
    Candidate.objects.bulk_create(missed, ignore_conflicts=True)  # Other processes do this too.


def _could_be_picked(match: Match, seats: Sequence[Seat]) -> bool:
    return (
        match.public
        and match.end_reason == Match.EndReason.WON
        and sum(seat.user_id is not None for seat in seats) >= 2
        and not any(seat.has_left for seat in seats)
    )


def _measure(match: Match, history: Sequence[Turn]) -> Candidate:
    race = list(_distances(match.rules, match.size, history))
    winner = race[-1].index(0)
    leaders = [now.index(min(now)) for now in race if now.count(min(now)) == 1]
    assert match.ended_at is not None
    return Candidate(
        match_id=match.pk,
        ended_at=match.ended_at,
        margin=sorted(race[-1])[1],
        lead_changes=sum(one != following for one, following in pairwise(leaders)),
        comeback=max(now[winner] - min(now) for now in race),
        strength=_mean_rating(match) if match.rated else 0,
    )


def _distances(ruleset: Ruleset, size: int, history: Sequence[Turn]) -> Iterator[list[int]]:
    """After each move, yield how many cards each seat still needs to win."""
    pigs = ((Pig(),) * ruleset.pigs_per_seat[size],) * size
    for mover, move in history:
        pigs, _ = outcome(pigs, mover, move, ruleset)
        yield [min(ruleset.to_go(row).values()) for row in pigs]


def _mean_rating(match: Match) -> int:
    changes = RatingChange.objects.filter(
        entry__match=match.pk, entry__kind=RatingEntry.Kind.RESULT
    )
    mean: float = changes.aggregate(mean=Avg("points", default=0))["mean"]
    return round(mean)

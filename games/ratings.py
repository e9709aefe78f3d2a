"""Computes ratings from the RatingEntry ledger, for both new results and full rebuilds."""

from collections.abc import Collection, Iterable, Sequence
from datetime import date
from typing import Any

from django.db import connection, transaction
from django.db.models import Count, Exists, OuterRef
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from openskill.models import PlackettLuce

from games.models import POOL, Match, Rating, RatingChange, RatingEntry, Seat, WeeklyScore
from games.models.rating import POINTS_PER_MU, START_MU, START_POINTS, START_SIGMA
from khouki_site.common.dates import site_midnight, week_of
from khouki_site.common.refusals import Refused

MEETINGS_A_DAY = 3  # Daily limit of rated matches per pair of players, to curb win trading.

_MODEL = PlackettLuce(mu=START_MU, sigma=START_SIGMA)
_BATCH = 1000


def enter_result(*, match: Match, seats: Sequence[Seat], **signal: Any) -> None:
    """Update ratings on `match_ended`. A match without a winner changes no rating."""
    if match.rated and all(seat.place for seat in seats):
        places = [[seat.user_id, seat.place] for seat in seats]
        _enter(RatingEntry(match_id=match.pk, places=places))


@transaction.atomic
def annul(*, match: Match) -> None:
    """Add a ledger entry that reverses the match's rating changes."""
    entries = RatingEntry.objects.filter(match=match)
    result = entries.select_for_update().filter(kind=RatingEntry.Kind.RESULT).first()
    if result is None or entries.filter(kind=RatingEntry.Kind.ANNULMENT).exists():
        raise Refused(_("This match has no rated result to annul."))
    annul_all(match_ids=[match.pk])


@transaction.atomic
def annul_all(*, match_ids: Collection[int]) -> None:
    """Annul results not yet annulled. The caller must have locked the results or their matches."""
    entries = RatingEntry.objects.filter(match__in=match_ids)
    annulled = entries.filter(kind=RatingEntry.Kind.ANNULMENT).values("match")
    annulments = [
        RatingEntry(
            match_id=result.match_id,
            kind=RatingEntry.Kind.ANNULMENT,
            pool=result.pool,
            places=result.places,
        )
        for result in entries.exclude(match__in=annulled).order_by("pk")
    ]
    _enter(*annulments)


@transaction.atomic
def rebuild() -> int:
    """Recompute all ratings and weekly scores from the ledger. Return the number of entries."""
    if connection.vendor == "postgresql":  # Block other writers. SQLite's write lock already does.
        with connection.cursor() as cursor:
            cursor.execute(f"LOCK TABLE {Rating._meta.db_table} IN EXCLUSIVE MODE")
    for model in (RatingChange, WeeklyScore, Rating):
        model.objects.all().delete()
    calculator, count = _RatingCalculator(), 0
    for count, entry in enumerate(RatingEntry.objects.order_by("pk").iterator(), start=1):
        if entry.kind == RatingEntry.Kind.ANNULMENT or count % _BATCH == 0:
            calculator.store_changes()  # Annulling a match needs its rating changes to be saved.
        calculator.apply(entry, _results_of([entry])[entry.match_id])
    calculator.store_changes()
    Rating.objects.bulk_create(calculator.ratings.values(), batch_size=_BATCH)
    WeeklyScore.objects.bulk_create(calculator.scores.values(), batch_size=_BATCH)
    return count


def annulled(match: str) -> Exists:
    """Whether a match was annulled. `match` names the outer query's field that holds its id."""
    kind = RatingEntry.Kind.ANNULMENT
    return Exists(RatingEntry.objects.filter(match=OuterRef(match), kind=kind))


def points_of(user_id: int) -> int:
    rating = Rating.objects.filter(user=user_id, pool=POOL).first()
    return rating.points if rating else START_POINTS


def met_enough(user_id: int) -> set[int]:
    """Return the ids of opponents with whom the user has reached today's rated match limit."""
    today = site_midnight(timezone.localdate())
    own = Seat.objects.filter(user=user_id, match__rated=True, match__started_at__gte=today)
    own = own.exclude(match__state=Match.State.FINISHED, place=None)
    others = Seat.objects.filter(match__in=own.values("match")).exclude(user=user_id)
    counted = others.values("user").annotate(meetings=Count("pk"))
    return {row["user"] for row in counted.filter(meetings__gte=MEETINGS_A_DAY)}


def may_be_rated(seats: Sequence[Seat]) -> bool:
    """Whether every player is registered and no pair has reached today's rated match limit."""
    users = [seat.user.pk for seat in seats if seat.user and seat.user.is_registered]
    if len(users) < len(seats):
        return False
    return all(met_enough(user).isdisjoint(users) for user in users[1:])


def _enter(*entries: RatingEntry) -> None:
    # Lock before saving, so that a player's entry ids are in the order they were applied.
    ratings = _locked_ratings(entries)
    RatingEntry.objects.bulk_create(entries)
    results = _results_of(entries)
    scores = WeeklyScore.objects.filter(
        user__in={rating.user_id for rating in ratings},
        pool__in={entry.pool for entry in entries},
        week__in={week_of(result.at) for result in results.values()},
    )
    calculator = _RatingCalculator(ratings, scores)
    for entry in entries:
        calculator.apply(entry, results[entry.match_id])
    calculator.store_changes()
    for rating in calculator.ratings.values():
        rating.save()
    for score in calculator.scores.values():
        score.save()


def _locked_ratings(entries: Iterable[RatingEntry]) -> list[Rating]:
    keys = sorted({(user_id, entry.pool) for entry in entries for user_id, _ in entry.places})
    first_ratings = [Rating(user_id=user_id, pool=pool) for user_id, pool in keys]
    Rating.objects.bulk_create(first_ratings, ignore_conflicts=True)
    locked = Rating.objects.select_for_update().filter(
        user__in={user_id for user_id, _ in keys}, pool__in={pool for _, pool in keys}
    )
    return list(locked.order_by("user_id", "pool"))


def _results_of(entries: Sequence[RatingEntry]) -> dict[int, RatingEntry]:
    """Map each entry's match id to the ledger entry that recorded that match's result."""
    results = {entry.match_id: entry for entry in entries if not entry.is_annulment}
    if annulled := [entry.match_id for entry in entries if entry.is_annulment]:
        stored = RatingEntry.objects.filter(match__in=annulled, kind=RatingEntry.Kind.RESULT)
        results |= {result.match_id: result for result in stored.prefetch_related("changes")}
    return results


class _RatingCalculator:
    """Applies ledger entries to ratings in memory, so that a rebuild can save them in bulk."""

    def __init__(self, ratings: Iterable[Rating] = (), scores: Iterable[WeeklyScore] = ()) -> None:
        self.ratings = {(rating.user_id, rating.pool): rating for rating in ratings}
        self.scores = {(score.user_id, score.pool, score.week): score for score in scores}
        self._changes: list[RatingChange] = []

    def apply(self, entry: RatingEntry, result: RatingEntry) -> None:
        ratings = [self._rating(user_id, entry.pool) for user_id, _ in entry.places]
        places = [place for _, place in entry.places]
        if entry is result:
            teams = [[_MODEL.rating(mu=rating.mu, sigma=rating.sigma)] for rating in ratings]
            skills = [(new.mu, new.sigma) for [new] in _MODEL.rate(teams, ranks=list(places))]
        else:
            gained = {change.user_id: change.mu_gain for change in result.changes.all()}
            skills = [(rating.mu - gained[rating.user_id], rating.sigma) for rating in ratings]
        step, week = 1 if entry is result else -1, week_of(result.at)

        for rating, place, (mu, sigma) in zip(ratings, places, skills, strict=True):
            points = round(START_POINTS + (mu - START_MU) * POINTS_PER_MU)
            change = RatingChange(
                entry_id=entry.pk,
                user_id=rating.user_id,
                mu_gain=mu - rating.mu,
                gain=points - rating.points,
                points=points,
            )
            score = self._score(rating.user_id, entry.pool, week)
            score.gain += change.gain
            rating.mu, rating.sigma, rating.points = mu, sigma, points
            for tally in (rating, score):
                tally.matches += step
                tally.wins += step * (place == 1)
            change.provisional = rating.provisional
            self._changes.append(change)

    def store_changes(self) -> None:
        RatingChange.objects.bulk_create(self._changes)
        self._changes = []

    def _rating(self, user_id: int, pool: str) -> Rating:
        if (user_id, pool) not in self.ratings:
            self.ratings[user_id, pool] = Rating(user_id=user_id, pool=pool)
        return self.ratings[user_id, pool]

    def _score(self, user_id: int, pool: str, week: date) -> WeeklyScore:
        if (user_id, pool, week) not in self.scores:
            self.scores[user_id, pool, week] = WeeklyScore(user_id=user_id, pool=pool, week=week)
        return self.scores[user_id, pool, week]

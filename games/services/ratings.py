"""Ratings are a fold of the ledger: entering a line and rebuilding run the same step."""

from collections.abc import Sequence

from django.db import connection, transaction
from django.utils.translation import gettext_lazy as _
from openskill.models import PlackettLuce

from games.models import POOL, Match, Rating, RatingChange, RatingEntry, Seat, WeeklyScore
from games.models.rating import POINTS_PER_MU, START_MU, START_POINTS, START_SIGMA
from khouki_site.common.dates import week_of
from khouki_site.common.refusals import Refused

_MODEL = PlackettLuce(mu=START_MU, sigma=START_SIGMA)


def enter_result(*, match: Match, seats: Sequence[Seat]) -> None:
    """Called by the transaction that ends the match."""
    _enter(RatingEntry(match_id=match.pk, places=[[seat.user_id, seat.place] for seat in seats]))


@transaction.atomic
def annul(*, match: Match) -> None:
    """A correcting entry: everyone gets back what the result gave or took."""
    entries = RatingEntry.objects.filter(match=match)
    result = entries.select_for_update().filter(kind=RatingEntry.Kind.RESULT).first()
    if result is None or entries.filter(kind=RatingEntry.Kind.ANNULMENT).exists():
        raise Refused(_("This match has no rated result to annul."))
    _enter(RatingEntry(match=match, kind=RatingEntry.Kind.ANNULMENT, places=result.places))


@transaction.atomic
def rebuild() -> int:
    """Throw away all that was folded from the ledger, and fold it again. Counts the entries."""
    if connection.vendor == "postgresql":  # Matches that end meanwhile wait, as on SQLite.
        with connection.cursor() as cursor:
            cursor.execute(f"LOCK TABLE {Rating._meta.db_table} IN EXCLUSIVE MODE")
    for folded in (RatingChange, WeeklyScore, Rating):
        folded.objects.all().delete()
    for entry in RatingEntry.objects.order_by("pk").iterator():
        _fold(entry, _locked_ratings(entry))
    return RatingEntry.objects.count()


def points_of(user_id: int) -> int:
    rating = Rating.objects.filter(user=user_id, pool=POOL).first()
    return rating.points if rating else START_POINTS


def _enter(entry: RatingEntry) -> None:
    # Locking first gives the entries of one player ids in the order that they were folded.
    ratings = _locked_ratings(entry)
    entry.save()
    _fold(entry, ratings)


def _locked_ratings(entry: RatingEntry) -> list[Rating]:
    ids = [user_id for user_id, _ in entry.places]
    first_ratings = [Rating(user_id=user_id, pool=entry.pool) for user_id in sorted(ids)]
    Rating.objects.bulk_create(first_ratings, ignore_conflicts=True)
    locked = Rating.objects.select_for_update().filter(pool=entry.pool, user__in=ids)
    return sorted(locked.order_by("user_id"), key=lambda rating: ids.index(rating.user_id))


def _fold(entry: RatingEntry, ratings: list[Rating]) -> None:
    places = [place for _, place in entry.places]
    if entry.kind == RatingEntry.Kind.RESULT:
        teams = [[_MODEL.rating(mu=rating.mu, sigma=rating.sigma)] for rating in ratings]
        skills = [(new.mu, new.sigma) for [new] in _MODEL.rate(teams, ranks=list(places))]
        step, week = 1, week_of(entry.at)
    else:
        result = RatingEntry.objects.get(match=entry.match_id, kind=RatingEntry.Kind.RESULT)
        gained = dict(result.changes.values_list("user_id", "mu_gain"))
        skills = [(rating.mu - gained[rating.user_id], rating.sigma) for rating in ratings]
        step, week = -1, week_of(result.at)

    for rating, place, (mu, sigma) in zip(ratings, places, skills, strict=True):
        points = round(START_POINTS + (mu - START_MU) * POINTS_PER_MU)
        change = RatingChange(
            entry=entry,
            user_id=rating.user_id,
            mu_gain=mu - rating.mu,
            gain=points - rating.points,
            points=points,
        )
        score = WeeklyScore.objects.get_or_create(
            user_id=rating.user_id, pool=entry.pool, week=week
        )[0]
        score.gain += change.gain
        rating.mu, rating.sigma, rating.points = mu, sigma, points
        for tally in (rating, score):
            tally.matches += step
            tally.wins += step * (place == 1)
            tally.save()
        change.provisional = rating.provisional
        change.save()

"""Tournament lists. A private tournament is listed only for its organiser and its players."""

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet

from accounts.models import User
from games.tournaments.models import Entry, Tournament, TournamentQuerySet

MOST_LISTED = 20


def coming(viewer: User | None) -> QuerySet[Tournament]:
    """Return unfinished tournaments: the viewer's own first, then public ones by start time."""
    visible = Tournament.objects.unfinished().annotate(is_own=_is_own(viewer))
    visible = _with_counts(visible.filter(Q(organiser=None) | Q(is_own=True)))
    return visible.order_by("-is_own", F("starts_at").asc(nulls_first=True), "-pk")


def past(viewer: User | None) -> list[Tournament]:
    played = _with_counts(Tournament.objects.filter(stage=Tournament.Stage.FINISHED, round__gt=0))
    public = Tournament.objects.filter(starts_at__isnull=False, stage=Tournament.Stage.FINISHED)
    ids = list(public.filter(round__gt=0).order_by("-starts_at").values_list("pk")[:MOST_LISTED])
    if viewer:
        ids += Tournament.objects.of(viewer).order_by("-pk").values_list("pk")[:MOST_LISTED]
    return list(played.filter(pk__in=[pk for (pk,) in ids]).order_by("-stage_since"))


def placings_of(player: User, viewer: User | None) -> QuerySet[Entry]:
    """The player's final places, newest first."""
    visible = Q(tournament__organiser=None)
    if viewer:
        visible |= Q(tournament__in=Tournament.objects.of(viewer))
    ranked = player.entries.filter(visible, final_rank__isnull=False)
    players = Count("tournament__entries", filter=Q(tournament__entries__final_rank__isnull=False))
    return ranked.annotate(players=players).select_related("tournament").order_by("-pk")


def _is_own(viewer: User | None) -> Q:
    if viewer is None:
        return Q(pk=None)
    entered = viewer.entries.filter(tournament=OuterRef("pk")).exclude(status=Entry.Status.REMOVED)
    return Q(Exists(entered)) | Q(organiser=viewer, organiser__isnull=False)


def _with_counts(tournaments: TournamentQuerySet) -> TournamentQuerySet:
    counted = ~Q(entries__status=Entry.Status.REMOVED)
    return tournaments.annotate(players=Count("entries", filter=counted))

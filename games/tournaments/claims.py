"""Lets a guest who has lost their session take their tournament entry back in another browser."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from accounts import services as accounts
from accounts import successions
from accounts.models import Block, User
from games.matches import changes as matches
from games.matches import handovers, leaving
from games.models import Match
from games.tournaments import entering
from games.tournaments.changes import changing, set_status
from games.tournaments.inbox_kinds import PlaceClaimed, PlaceMoved
from games.tournaments.models import Claim, Entry, Tournament
from games.tournaments.organising import as_organiser
from khouki_site.common.limits import RateLimit
from khouki_site.common.refusals import NotAllowed, Refused

CLAIMS = RateLimit("tournament-claims", 10, 3600)
MOST_WAITING = 20


class CannotTakeThePlace(NotAllowed):
    """A vague error, so that the organiser does not learn of the claimant's ban or block."""

    reason = _("This person can no longer take that place.")


def waiting(tournament: Tournament) -> QuerySet[Claim]:
    return Claim.objects.filter(entry__tournament=tournament, refused=False).order_by("pk")


def ask(*, tournament_id: int, user: User, entry_id: int) -> None:
    CLAIMS.hit(user.pk)
    with changing(tournament_id) as tournament:
        entry = _claimable(tournament, entry_id, user)
        Claim.objects.filter(entry__tournament=tournament, user=user).delete()
        if waiting(tournament).count() >= MOST_WAITING:
            raise Refused(_("The organiser has many requests to answer. Try again in a moment."))
        Claim.objects.create(entry=entry, user=user)
        assert tournament.organiser_id is not None
        PlaceClaimed.post(tournament, to=[tournament.organiser_id])


@transaction.atomic
def decide(*, tournament_id: int, user: User, claim_id: int, approve: bool) -> None:
    if asked := Claim.objects.filter(pk=claim_id).select_related("user", "entry__user").first():
        accounts.lock_users(*filter(None, [asked.user, asked.entry.user]))
    with as_organiser(tournament_id, user) as tournament:
        if (claim := waiting(tournament).filter(pk=claim_id).first()) is None:
            raise Refused(_("That request has been answered already."))
        if approve:
            try:
                entry = _claimable(tournament, claim.entry_id, claim.user)
            except NotAllowed:
                raise CannotTakeThePlace from None
            _hand_over(tournament, entry, claim.user)
        else:
            claim.refused = True
            claim.save()
        if not waiting(tournament).exists():
            PlaceClaimed.withdraw(tournament)


def _claimable(tournament: Tournament, entry_id: int, user: User) -> Entry:
    entering.ensure_welcome(tournament, user)
    guests = tournament.entries.filter(user__kind=User.Kind.GUEST).exclude(user=user)
    entry = guests.exclude(status=Entry.Status.REMOVED).filter(pk=entry_id).first()
    has_played = tournament.entries.filter(user=user, placings__isnull=False).exists()
    if entry is None or has_played or tournament.is_public:
        raise NotAllowed(_("That place cannot be asked for."))
    return entry


def _hand_over(tournament: Tournament, entry: Entry, user: User) -> None:
    """Give a guest's entry and seat to `user`: the same person, now in another browser."""
    guest = entry.user
    assert guest is not None
    # Lock the matches of `user` too: they may take the guest's name, which updates each match.
    Match.objects.of_any(guest, user).lock()
    match = entering.match_being_played(tournament, guest)
    tournament.entries.filter(user=user).delete()  # `user` may have joined afresh before claiming.
    entry.claims.all().delete()
    entry.user = user
    entry.save(update_fields=["user"])
    set_status(entry, Entry.Status.IN)
    PlaceMoved.post(tournament, to=[guest.pk])
    PlaceMoved.withdraw(tournament, to=[user.pk])
    if user.is_guest:
        accounts.take_name_and_face(user=user, of=guest)
    if match:
        with matches.changing(match.pk) as change:
            handovers.hand_over(change, change.require_seat(guest), user)
        if change.match.is_playing:
            leaving.come_back(match_id=match.pk, user=user)
    successions.record(earlier=guest, later=user, same_person=True)
    # `user` could be an impostor, who should not learn everyone whom the guest has blocked. So copy
    # only the guest's blocks of players in this tournament.
    for block in guest.blocks.filter(blocked__entries__tournament=tournament).exclude(blocked=user):
        Block.objects.get_or_create(blocker=user, blocked_id=block.blocked_id)

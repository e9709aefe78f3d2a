"""Who may do what. Pages ask in order to offer; services ask again before they write."""

from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _

from accounts.models import Sanction, User
from games.moderation.models import Action, Case
from games.moderation.services.subjects import SANCTIONS, ReportSubject
from khouki_site.common.refusals import NotAllowed

FOR_ADMINISTRATORS = {Action.APPOINT, Action.RELIEVE, Action.FACTOR_OFF, Action.CONTROLS}
NOT_AMONG_MODERATORS = {*SANCTIONS, Action.LIFT, Action.UPHOLD}


class PartOfIt(NotAllowed):
    reason = _("You are part of this matter, so another moderator has to decide it.")


class OwnSanction(NotAllowed):
    reason = _("You gave this sanction, so another moderator hears the appeal.")


def serving_staff() -> QuerySet[User]:
    banned = Sanction.objects.in_force().filter(kind=Sanction.Kind.BAN).values("user")
    return User.objects.filter(is_staff=True, is_active=True).exclude(pk__in=banned)


def is_serving(user: User) -> bool:
    return user.is_staff and serving_staff().filter(pk=user.pk).exists()


def may(staff: User, action: Action, player: User | None = None) -> bool:
    """By their role alone."""
    on_staff = player is not None and player.is_staff and action in NOT_AMONG_MODERATORS
    return staff.is_superuser or not (action in FOR_ADMINISTRATORS or on_staff)


def ensure_may(staff: User, action: Action, player: User | None = None) -> None:
    if not is_serving(staff):
        raise NotAllowed
    if not may(staff, action, player):
        raise NotAllowed(_("Only an administrator can do that."))


def ensure_impartial(staff: User, matter: ReportSubject) -> None:
    if _is_part_of(staff, matter):
        raise PartOfIt
    appealed = matter.sanction if matter.case else None
    if appealed and appealed.issued_by_id == staff.pk:
        for other in serving_staff().exclude(pk=staff.pk):
            if may(other, Action.UPHOLD, matter.player) and not _is_part_of(other, matter):
                raise OwnSanction


def _is_part_of(staff: User, matter: ReportSubject) -> bool:
    if staff == matter.player or (matter.match and staff.seats.filter(match=matter.match).exists()):
        return True
    if matter.sanction:  # The case that led to it.
        related = Q(sanction=matter.sanction.original_id or matter.sanction.pk)
    elif matter.case:
        related = Q(pk=matter.case.pk)
    elif matter.player:  # The player's own page is no way around an open case.
        related = Q(subject=matter.player, decided_at=None)
    else:
        return False
    return Case.objects.filter(related).involving(staff).exists()

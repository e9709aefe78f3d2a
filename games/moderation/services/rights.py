"""Staff permissions. Pages check them to offer actions, and services again before writing."""

from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _

from accounts.models import Sanction, User
from games.moderation.models import Action, Case
from games.moderation.services.subjects import SANCTIONS, ReportSubject
from khouki_site.common.refusals import NotAllowed

FOR_ADMINISTRATORS = {Action.APPOINT, Action.RELIEVE, Action.FACTOR_OFF, Action.CONTROLS}
NOT_AMONG_MODERATORS = {*SANCTIONS, Action.LIFT, Action.UPHOLD}


class ConflictOfInterest(NotAllowed):
    reason = _("You are part of this matter, so another moderator has to decide it.")


class OwnSanction(NotAllowed):
    reason = _("You gave this sanction, so another moderator hears the appeal.")


def active_staff() -> QuerySet[User]:
    banned = Sanction.objects.in_force().filter(kind=Sanction.Kind.BAN).values("user")
    return User.objects.filter(is_staff=True, is_active=True).exclude(pk__in=banned)


def is_active_staff(user: User) -> bool:
    return user.is_staff and active_staff().filter(pk=user.pk).exists()


def may(staff: User, action: Action, player: User | None = None) -> bool:
    """Whether their role allows the action. `ensure_impartial` checks conflicts of interest."""
    on_staff = player is not None and player.is_staff and action in NOT_AMONG_MODERATORS
    return staff.is_superuser or not (action in FOR_ADMINISTRATORS or on_staff)


def ensure_may(staff: User, action: Action, player: User | None = None) -> None:
    if not is_active_staff(staff):
        raise NotAllowed
    if not may(staff, action, player):
        raise NotAllowed(_("Only an administrator can do that."))


def ensure_impartial(staff: User, subject: ReportSubject) -> None:
    if _is_part_of(staff, subject):
        raise ConflictOfInterest
    appealed = subject.sanction if subject.case else None
    if appealed and appealed.issued_by_id == staff.pk:
        for other in active_staff().exclude(pk=staff.pk):
            if may(other, Action.UPHOLD, subject.player) and not _is_part_of(other, subject):
                raise OwnSanction


def _is_part_of(staff: User, subject: ReportSubject) -> bool:
    if staff == subject.player or (
        subject.match and staff.seats.filter(match=subject.match).exists()
    ):
        return True
    if subject.sanction:  # The case that led to it.
        related = Q(sanction=subject.sanction.original_id or subject.sanction.pk)
    elif subject.case:
        related = Q(pk=subject.case.pk)
    elif subject.player:  # Acting from the player's page must not bypass an open case.
        related = Q(subject=subject.player, decided_at=None)
    else:
        return False
    return Case.objects.filter(related).involving(staff).exists()

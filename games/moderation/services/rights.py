"""Staff permissions. Pages check them to offer actions, and services again before writing."""

from collections.abc import Callable

from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _

from accounts.models import Sanction, User
from games.moderation.models import Action, Case
from games.moderation.services.subjects import SANCTIONS, ReportSubject
from games.tournaments.models import Tournament
from khouki_site.common.refusals import NotAllowed

FOR_ADMINISTRATORS = {
    Action.APPOINT,
    Action.RELIEVE,
    Action.FACTOR_OFF,
    Action.CONTROLS,
    Action.SCHEDULE,
}
NOT_AMONG_MODERATORS = {*SANCTIONS, Action.LIFT, Action.UPHOLD}


class ConflictOfInterest(NotAllowed):
    reason = _("You are part of this matter, so another moderator has to decide it.")


class OwnSanction(NotAllowed):
    reason = _("You gave this sanction, so another moderator hears the appeal.")


class WithAdministrators(NotAllowed):
    reason = _("This matter has been passed to the administrators, so one of them decides it.")


def active_staff() -> QuerySet[User]:
    banned = Sanction.objects.bans_in_force().values("user")
    return User.objects.filter(is_staff=True, is_active=True).exclude(pk__in=banned)


def is_active_staff(user: User) -> bool:
    return user.is_staff and active_staff().filter(pk=user.pk).exists()


def may(staff: User, action: Action, player: User | None = None) -> bool:
    """Whether the staff role allows the action. `ensure_impartial` checks conflicts of interest."""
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


def ensure_may_decide(staff: User, subject: ReportSubject) -> None:
    """Raise if `staff` has a conflict of interest, or the case is reserved for administrators."""
    ensure_impartial(staff, subject)
    if not staff.is_superuser and any(map(administrators_for, _passed_up_on(subject))):
        raise WithAdministrators


def may_decide(staff: User, subject: ReportSubject) -> bool:
    return _passes(ensure_may_decide, staff, subject)


def is_impartial(staff: User, subject: ReportSubject) -> bool:
    return _passes(ensure_impartial, staff, subject)


def impartial_staff(case: Case) -> list[User]:
    subject = ReportSubject.of(case)
    return [staff for staff in active_staff() if is_impartial(staff, subject)]


def administrators_for(case: Case, *, but: User | None = None) -> list[User]:
    subject, administrators = ReportSubject.of(case), active_staff().filter(is_superuser=True)
    return [one for one in administrators if one != but and is_impartial(one, subject)]


def _passes(
    check: Callable[[User, ReportSubject], None], staff: User, subject: ReportSubject
) -> bool:
    try:
        check(staff, subject)
    except NotAllowed:
        return False
    return True


def _passed_up_on(subject: ReportSubject) -> QuerySet[Case]:
    """The open cases, escalated to administrators, that acting on this subject would pre-empt."""
    cases = Case.objects.open().filter(passed_up=True)
    # Lifting a sanction closes the appeals against it, and against the copies that other users
    # inherited from it (see `Succession`).
    if subject.sanction:
        return cases.against(subject.sanction)
    # A case of losing on purpose covers all the accused's rated matches, not only the reported one.
    thrown = Q(kind=Case.Kind.THROWING)
    if subject.pair:
        related = thrown & Q(subject__in=subject.pair.users)
    elif subject.case:
        related = Q()
    elif subject.match:
        rated_players = subject.match.seats.filter(match__rated=True).values("user")
        related = Q(match=subject.match) | thrown & Q(subject__in=rated_players)
    elif subject.player:
        related = Q(subject=subject.player) | thrown & Q(match__seats__user=subject.player)
    elif subject.room:
        related = Q(room=subject.room)
    else:
        related = Q(tournament=subject.tournament)
    return cases.filter(related | Q(pk=subject.case.pk) if subject.case else related)


def _is_part_of(staff: User, subject: ReportSubject) -> bool:
    if staff == subject.player or (
        subject.match and staff.seats.filter(match=subject.match).exists()
    ):
        return True
    if subject.tournament and _has_a_stake(staff, subject.tournament):
        return True
    if subject.room and staff.memberships.past_and_present().filter(room=subject.room).exists():
        return True
    if subject.pair and staff.seats.filter(match__in=subject.pair.meetings()).exists():
        return True
    if subject.sanction:  # Staff involved in the case behind a sanction may not act on it.
        related = Q(sanction=subject.sanction.original_id or subject.sanction.pk)
    elif subject.case:
        related = Q(pk=subject.case.pk)
    elif subject.player:  # Staff involved in an open case against the player may not act on them.
        related = Q(subject=subject.player, decided_at=None)
    elif subject.pair:
        related = Q(subject__in=subject.pair.users, kind=Case.Kind.THROWING, decided_at=None)
    else:
        return False
    return Case.objects.filter(related).involving(staff).exists()


def _has_a_stake(staff: User, tournament: Tournament) -> bool:
    """Whether `staff` organised or played in the tournament. Merely signing up does not count."""
    has_played = staff.entries.filter(tournament=tournament, placings__isnull=False).exists()
    return has_played or tournament.organiser_id == staff.pk

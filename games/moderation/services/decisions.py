"""A moderator's decision: one transaction that closes the case, acts, and writes the log."""

from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts import services as accounts
from accounts.models import Sanction, User
from games import ratings
from games.chat import services as chat
from games.matches import endings
from games.models import ChatMessage
from games.moderation.models import Action, Case
from games.moderation.services import audit, rights, sanctioning, second_factor
from games.moderation.services.subjects import REPAIRS, SANCTIONS, WITH_A_LENGTH, ReportSubject
from khouki_site.common.refusals import Invalid, Refused

RECENT = timedelta(days=1)


class AlreadyDecided(Refused):
    reason = _("This case has been decided already.")


@transaction.atomic
def decide(
    *,
    staff: User,
    matter: ReportSubject,
    action: Action,
    reason: str,
    length: timedelta | None = None,
    repairs: Sequence[Action] = (),
) -> None:
    """All of it takes hold, or none. A mute or a ban without a length has no end."""
    # Repairs come first: a match that is to end without a result must not be lost by a ban.
    steps = list(dict.fromkeys([*repairs, action]))
    for step in steps:
        rights.ensure_may(staff, step, matter.player)
    rights.ensure_impartial(staff, matter)
    if not reason or not REPAIRS.issuperset(repairs):
        raise Invalid
    if matter.case and not _close(Case.objects.filter(pk=matter.case.pk), staff, reason):
        raise AlreadyDecided
    if not set(steps) <= set(matter.actions()):
        raise Refused(_("That can no longer be done here. Have another look."))

    for step in steps:
        given = None
        if step in SANCTIONS:
            given = _sanction(staff, matter, step, reason, length)
        else:
            _take(staff, matter, step, reason)
        audit.record(
            step,
            actor=staff,
            player=matter.player,
            reason=reason,
            case=matter.case,
            sanction=given or matter.sanction,
            match=matter.match,
        )


def _sanction(
    staff: User, matter: ReportSubject, action: Action, reason: str, length: timedelta | None
) -> Sanction:
    assert matter.player is not None
    given = sanctioning.impose(
        staff=staff,
        player=matter.player,
        kind=SANCTIONS[action],
        reason=reason,
        length=length if action in WITH_A_LENGTH else None,
    )
    if matter.case:
        Case.objects.filter(pk=matter.case.pk).update(sanction=given)
    return given


def _take(staff: User, matter: ReportSubject, action: Action, reason: str) -> None:
    """Dismissing a report and turning down an appeal do no more than close the case."""
    match action:
        case Action.HIDE if matter.case:
            reported = matter.case.reports.values("message_number")
            chat.hide(messages=ChatMessage.objects.filter(pk__in=reported))
        case Action.HIDE_RECENT if matter.player:
            chat.hide(messages=matter.player.chat_messages.filter(at__gte=timezone.now() - RECENT))
        case Action.END_MATCH if matter.match:
            endings.end_by_moderator(match_id=matter.match.pk)
        case Action.ANNUL if matter.match:
            ratings.annul(match=matter.match)
        case Action.LIFT if matter.sanction:
            lifted = Q(sanction=matter.sanction) | Q(sanction__original=matter.sanction)
            _close(Case.objects.appeals().filter(lifted), staff, reason)
            sanctioning.lift(sanction=matter.sanction)
        case Action.APPOINT | Action.RELIEVE if matter.player:
            User.objects.filter(pk=matter.player.pk).update(is_staff=action == Action.APPOINT)
            accounts.refresh_pages(matter.player)
        case Action.FACTOR_OFF if matter.player:
            second_factor.forget_devices(matter.player)


def _close(cases: QuerySet[Case], staff: User, reason: str) -> bool:
    """Of two moderators who decide at once, the update lets one through."""
    chosen = list(cases.filter(decided_at=None).values_list("pk", flat=True))
    still_open = Case.objects.open().filter(pk__in=chosen)
    if not still_open.update(decided_at=timezone.now(), decided_by=staff, verdict=reason):
        return False
    for reporter in User.objects.filter(reports__case__in=chosen).distinct().order_by("pk"):
        accounts.refresh_pages(reporter)
    return True

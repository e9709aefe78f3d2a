"""Assigns cases to moderators. An assignment is advisory: other staff can still decide the case."""

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from games.moderation.models import Action, Case
from games.moderation.services import alerts, audit, notes, rights
from games.moderation.services.decisions import AlreadyDecided
from games.moderation.services.subjects import ReportSubject
from khouki_site.common.refusals import NotAllowed, Refused


@transaction.atomic
def take(*, staff: User, case: Case, instead_of: int | None = None) -> None:
    """Assign the case to `staff`. To take it from a colleague, pass their id as `instead_of`."""
    rights.ensure_may(staff, Action.TAKE)
    case = _locked(case, staff)
    rights.ensure_may_decide(staff, ReportSubject.of(case))
    if case.holder == staff:
        return
    if case.holder and case.holder.pk != instead_of:
        raise Refused(_("A colleague has just taken this case."))
    case.taken_by, case.taken_at = staff, timezone.now()
    _save(case, Action.TAKE, staff)


@transaction.atomic
def give_back(*, staff: User, case: Case) -> None:
    """Unassign the case, and cancel any escalation to the administrators."""
    rights.ensure_may(staff, Action.GIVE_BACK)
    case = _locked(case, staff)
    if not (case.holder or case.passed_up):
        return
    if not may_give_back(staff, case):
        raise NotAllowed(_("This case is not in your hands."))
    case.taken_by, case.taken_at, case.passed_up = None, None, False
    _save(case, Action.GIVE_BACK, staff)
    alerts.tell_staff(case, sender=staff)


@transaction.atomic
def pass_up(*, staff: User, case: Case, text: str) -> None:
    """Escalate the case to the administrators. `text` gives the reason and is saved as a note."""
    rights.ensure_may(staff, Action.PASS_UP)
    case = _locked(case, staff)
    if not rights.administrators_for(case, but=staff):
        raise Refused(_("There is no administrator who may decide this case."))
    notes.write(staff=staff, topic=case, text=text)
    if not case.passed_up:
        case.taken_by, case.taken_at, case.passed_up = None, None, True
        _save(case, Action.PASS_UP, staff)
        alerts.tell_staff(case, sender=staff)


def may_give_back(staff: User, case: Case) -> bool:
    if not staff.is_superuser:
        return case.holder == staff
    is_held = case.holder is not None or case.passed_up
    return is_held and rights.is_impartial(staff, ReportSubject.of(case))


def _locked(case: Case, staff: User) -> Case:
    """Reload the open case. A no-op UPDATE locks its row until the transaction ends."""
    if case.subject_id == staff.pk:
        raise rights.ConflictOfInterest
    if not Case.objects.open().filter(pk=case.pk).update(passed_up=F("passed_up")):
        raise AlreadyDecided
    return Case.objects.get(pk=case.pk)


def _save(case: Case, action: Action, staff: User) -> None:
    case.save(update_fields=["taken_by", "taken_at", "passed_up"])
    alerts.withdraw(case)
    audit.record(action, actor=staff, player=case.subject, case=case)

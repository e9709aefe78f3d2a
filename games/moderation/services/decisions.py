"""Applies a moderator's decision: closes the case, acts and logs it, in one transaction."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts import services as accounts
from accounts import user_data
from accounts.models import Sanction, User
from games import ratings
from games.inbox import services as inbox
from games.matches import endings
from games.matches.changes import changing
from games.moderation.inbox_kinds import AppealAnswered, ReportHandled
from games.moderation.models import Action, Case, Report
from games.moderation.services import (
    alerts,
    audit,
    erasure,
    held_names,
    hiding,
    pairs,
    rights,
    sanctioning,
    second_factor,
)
from games.moderation.services.subjects import REPAIRS, SANCTIONS, WITH_A_LENGTH, ReportSubject
from games.rooms import moderating as rooms
from games.tournaments import moderating as tournaments
from khouki_site.common.refusals import Invalid, Refused


class AlreadyDecided(Refused):
    reason = _("This case has been decided already.")


class Outdated(Refused):
    reason = _("A name or a sanction has changed since you opened this page. Have another look.")


@transaction.atomic
def decide(
    *,
    staff: User,
    subject: ReportSubject,
    action: Action,
    reason: str,
    length: timedelta | None = None,
    repairs: Sequence[Action] = (),
    name: str = "",
    keep: Collection[int] = (),
    seen: str = "",
) -> None:
    """Apply the action and any `repairs` (corrective actions, such as hiding messages) atomically.

    A mute or ban with no `length` is permanent. `name` is for a renamed tournament or room.
    Lifting also ends the player's other sanctions of that kind, except the ids in `keep`.
    `seen` is `subject.marker()` from when the page was loaded. If that has changed, raise Outdated.
    """
    # Repairs go first, or a ban would make the player forfeit a match that a repair is to cancel.
    steps = list(dict.fromkeys([*repairs, action]))
    if Action.ANNUL_PAIR in steps and Action.ANNUL in steps:
        steps.remove(Action.ANNUL)  # ANNUL_PAIR already annuls this match.
    for step in steps:
        rights.ensure_may(staff, step, subject.player)
    rights.ensure_may_decide(staff, subject)
    if not reason or not REPAIRS.issuperset(repairs):
        raise Invalid
    if subject.player:
        accounts.lock_users(subject.player)  # Lock order: user, then case, tournament or match.
    if subject.case and not _close(Case.objects.filter(pk=subject.case.pk), staff, reason):
        raise AlreadyDecided
    if _repeats_a_sanction(staff, subject, action, reason, length):
        steps.remove(action)
    if steps and seen and seen != subject.marker():
        raise Outdated
    if not set(steps) <= set(subject.actions()):
        raise Refused(_("That can no longer be done here. Have another look."))

    if subject.player and repairs:
        # Take the locks in order now. A repair could otherwise lock a room before a ban locks the
        # room's match, which risks a deadlock.
        user_data.lock(subject.player)
    now, given = timezone.now(), None
    also_lifted = _lifted_along(staff, subject, keep) if action == Action.LIFT else []
    for step in steps:
        if step in SANCTIONS:
            given = _sanction(staff, subject, step, reason, length)
        else:
            _carry_out(staff, subject, step, reason, name, now)
    # Log only once all steps have run, so that every entry can link to the sanction just imposed.
    for step in steps:
        audit.record(
            step,
            at=now,
            actor=staff,
            player=subject.player,
            reason=reason,
            case=subject.case,
            sanction=given or subject.sanction,
            match=subject.match,
            tournament=subject.tournament,
            room=subject.room,
            pair=subject.pair if step in (Action.ANNUL_PAIR, Action.CLEAR_PAIR) else None,
        )
    for other in also_lifted:
        _lift(staff, other, reason)
        audit.record(action, actor=staff, player=other.user, reason=reason, sanction=other)
    if subject.case:
        erasure.erase_after_decision(case=subject.case, now=now)


def _lifted_along(staff: User, subject: ReportSubject, keep: Collection[int]) -> list[Sanction]:
    others = subject.alike(Action.LIFT).exclude(pk__in=keep)
    return [other for other in others if rights.may_decide(staff, ReportSubject.of(other))]


def _repeats_a_sanction(
    staff: User, subject: ReportSubject, action: Action, reason: str, length: timedelta | None
) -> bool:
    if subject.case or not subject.player or action not in SANCTIONS:
        return False  # A case needs no check for double submission: it can be decided only once.
    return sanctioning.was_just_imposed(
        staff=staff, player=subject.player, kind=SANCTIONS[action], reason=reason, length=length
    )


def _sanction(
    staff: User, subject: ReportSubject, action: Action, reason: str, length: timedelta | None
) -> Sanction:
    assert subject.player is not None
    given = sanctioning.impose(
        staff=staff,
        player=subject.player,
        kind=SANCTIONS[action],
        reason=reason,
        length=length if action in WITH_A_LENGTH else None,
        reported_at=subject.case.opened_at if subject.case else None,
        dropped_name=subject.dropped_name if action == Action.RENAME else "",
    )
    if subject.case:
        Case.objects.filter(pk=subject.case.pk).update(sanction=given)
        # Reserve the banned player's name, so that nobody can register it. If they have already
        # deleted their account, the name has to come from the case's copy.
        if action == Action.BAN and subject.player.is_deleted:
            held_names.hold(ban=given, name=subject.case.subject_name)
    return given


def _carry_out(
    staff: User, subject: ReportSubject, action: Action, reason: str, name: str, now: datetime
) -> None:
    """Carry out an action that is not a sanction. DISMISS and UPHOLD only close the case."""
    match action:
        case Action.HIDE | Action.HIDE_RECENT:
            hiding.hide(player=subject.player, action=action, case=subject.case, at=now)
        case Action.END_MATCH if subject.match:
            endings.end_by_moderator(match_id=subject.match.pk)
        case Action.ANNUL if subject.match:
            with changing(subject.match.pk):  # Increments the version, so open pages refresh.
                ratings.annul(match=subject.match)
        case Action.ANNUL_PAIR if subject.pair:
            pairs.annul(pair=subject.pair)
        case Action.CLEAR_PAIR if subject.pair:
            pairs.clear(pair=subject.pair)
        case Action.RETITLE if subject.tournament:
            tournaments.rename(tournament_id=subject.tournament.pk, name=name)
        case Action.CALL_OFF if subject.tournament:
            tournaments.end(tournament_id=subject.tournament.pk)
        case Action.RENAME_ROOM if subject.room:
            rooms.rename(room_id=subject.room.pk, name=name)
        case Action.CLOSE_ROOM if subject.room:
            rooms.close(room_id=subject.room.pk)
        case Action.REOPEN_ROOM if subject.room:
            rooms.reopen(room_id=subject.room.pk)
        case Action.LIFT if subject.sanction:
            _lift(staff, subject.sanction, reason)
        case Action.APPOINT | Action.RELIEVE if subject.player:
            User.objects.filter(pk=subject.player.pk).update(is_staff=action == Action.APPOINT)
            accounts.refresh_pages(subject.player)
            alerts.withdraw_from(subject.player)
        case Action.FACTOR_OFF if subject.player:
            second_factor.forget_devices(subject.player)
            # Staff reset two-factor when a phone is lost, and that phone may still be signed in.
            accounts.sign_out_everywhere(user=subject.player)


def _lift(staff: User, sanction: Sanction, reason: str) -> None:
    _close(Case.objects.appeals().against(sanction), staff, reason)
    sanctioning.lift(sanction=sanction)


def _close(cases: QuerySet[Case], staff: User, reason: str) -> bool:
    """Close the open cases. False if there were none, as when another moderator got in first."""
    chosen = list(cases.filter(decided_at=None).values_list("pk", flat=True))
    still_open = Case.objects.open().filter(pk__in=chosen)
    if not still_open.update(decided_at=timezone.now(), decided_by=staff, verdict=reason):
        return False
    for pk in chosen:
        alerts.withdraw(Case(pk=pk))
    reports = Report.objects.filter(case__in=chosen).exclude(reporter=None)
    for kind, said in (
        (AppealAnswered, reports.filter(case__kind=Case.Kind.APPEAL)),
        (ReportHandled, reports.exclude(case__kind=Case.Kind.APPEAL)),
    ):
        inbox.post(kind, to=said.values_list("reporter", flat=True), about=kind.name)
    return True

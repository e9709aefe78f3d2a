from django.db import IntegrityError, transaction
from django.db.models import F
from django.utils.translation import gettext_lazy as _

from accounts import blocks
from accounts.models import Sanction, User
from accounts.sanctions import ensure_may_play
from games.matches.refusals import NotSeated
from games.models import ChatMessage, Match
from games.moderation.models import Action, Case, Report
from games.moderation.services import alerts, audit, evidence
from games.tournaments.models import Tournament
from khouki_site.common.limits import RateLimit
from khouki_site.common.persian import fold
from khouki_site.common.refusals import Invalid, Refused

REPORTS = RateLimit("reports", 10, 3600)
# Counted per sanction, not per user: a player could appeal again from each new guest account.
APPEALS = RateLimit("appeals", 3, 86400)


class AlreadyReported(Refused):
    reason = _("You have reported this already. Thank you!")


@transaction.atomic
def report(
    *,
    reporter: User,
    player: User,
    kind: Case.Kind,
    match: Match | None = None,
    message: ChatMessage | None = None,
    note: str = "",
) -> Case:
    """Add the report to the open case about the same incident, or open a case."""
    ensure_may_play(reporter)
    _validate_report(reporter, player, kind, match, message)
    about = fold(player.own_name) if kind == Case.Kind.NAME else match and match.pk
    draft = Case(kind=kind, matter=f"{kind}:{player.pk}:{about or ''}", subject=player, match=match)
    return _file(draft, reporter, note, message)


@transaction.atomic
def report_tournament(*, reporter: User, tournament: Tournament, note: str = "") -> Case:
    """Report a tournament's name. The case is against its organiser, if it has one."""
    ensure_may_play(reporter)
    if reporter == tournament.organiser:
        raise Invalid(_("You cannot report yourself."))
    kind = Case.Kind.TOURNAMENT
    draft = Case(
        kind=kind,
        matter=f"{kind}:{tournament.pk}",
        subject=tournament.organiser,
        tournament=tournament,
    )
    return _file(draft, reporter, note)


def _file(draft: Case, reporter: User, note: str, message: ChatMessage | None = None) -> Case:
    match = draft.match
    if match and draft.subject and draft.kind == Case.Kind.ABUSE:
        message = _last_hidden_message(match, reporter, draft.subject)
    number = message.pk if message else 0
    earlier = reporter.reports.filter(case__matter=draft.matter, message_number=number)
    # A user may repeat a report once its case is decided, unless the report concerns a match.
    if (earlier if match else earlier.filter(case__decided_at=None)).exists():
        raise AlreadyReported
    conversation = evidence.around(message) if message else evidence.latest_if_public(match)
    if draft.kind == Case.Kind.ABUSE and not (note or conversation):
        raise Invalid(_("Please write what happened, so that a moderator can judge it."))
    REPORTS.hit(reporter.pk)

    case = _lock_open_case(draft)
    was_grave = case.is_grave and case.reports.exists()
    try:
        Report.objects.create(
            case=case,
            reporter=reporter,
            reporter_name=audit.name_of(reporter),
            note=note,
            message_number=number,
            conversation=conversation,
        )
    except IntegrityError:  # The same report was submitted twice at once.
        raise AlreadyReported from None
    case.reporters = case.reports.order_by().values("reporter").distinct().count()
    case.save(update_fields=["reporters"])
    if not (was_grave or case.holder or case.passed_up):
        alerts.tell_staff(case)
    audit.record(
        Action.REPORT,
        actor=None,
        player=draft.subject,
        case=case,
        match=match,
        tournament=draft.tournament,
    )
    return case


def _last_hidden_message(match: Match, reporter: User, player: User) -> ChatMessage | None:
    """The player's last message, if the reporter's block hides it and so its report button."""
    if player.pk in blocks.blocked_by(reporter) and match.seats.filter(user=reporter).exists():
        return match.messages.filter(user=player).order_by("pk").last()
    return None


def was_appealed(sanction: Sanction) -> bool:
    return Case.objects.appeals().filter(sanction=sanction).exists()


@transaction.atomic
def appeal(*, user: User, sanction_id: int, words: str) -> Case:
    """Open an appeal. A sanction can be appealed once, while it is in force."""
    sanction = Sanction.objects.in_force().select_for_update().filter(pk=sanction_id, user=user)
    if (appealed := sanction.first()) is None:
        raise Refused(_("This sanction is no longer in force."))
    if was_appealed(appealed):
        raise Refused(_("You have appealed against this already."))
    APPEALS.hit(appealed.original_id or appealed.pk)
    name = audit.name_of(user)
    case = Case.objects.create(
        kind=Case.Kind.APPEAL,
        matter=f"{Case.Kind.APPEAL}:{appealed.pk}",
        subject=user,
        subject_name=name,
        search_key=fold(name),
        sanction=appealed,
    )
    Report.objects.create(case=case, reporter=user, reporter_name=name, note=words)
    audit.record(Action.APPEAL, actor=user, player=user, reason=words, case=case, sanction=appealed)
    return case


def mark_as_read(*, user: User, sanction_id: int | None) -> None:
    user.sanctions.filter(pk=sanction_id or 0).update(read=True)


def _validate_report(
    reporter: User, player: User, kind: Case.Kind, match: Match | None, message: ChatMessage | None
) -> None:
    if reporter == player:
        raise Invalid(_("You cannot report yourself."))
    is_on_a_player = kind not in (Case.Kind.APPEAL, Case.Kind.TOURNAMENT)
    if not is_on_a_player or (kind == Case.Kind.MESSAGE) != (message is not None):
        raise Invalid
    if message:
        if match is None or (message.match_id, message.user_id) != (match.pk, player.pk):
            raise Invalid
        # Only seated players may report a message, because a report reveals the chat to staff.
        if not match.seats.filter(user=reporter).exists():
            raise NotSeated
    elif match and not match.seats.filter(user=player).exists():
        raise Refused(_("That player is no longer at the table."))


def _lock_open_case(draft: Case) -> Case:
    """Get or create the open case, and lock it so that it is not decided meanwhile."""
    name, title = audit.name_of(draft.subject), draft.tournament.name if draft.tournament else ""
    facts = {field: getattr(draft, field) for field in ("kind", "subject", "match", "tournament")}
    facts |= {"subject_name": name or title, "search_key": f"{fold(name)} {fold(title)}".strip()}
    while True:
        case, _new = Case.objects.get_or_create(
            matter=draft.matter, decided_at=None, defaults=facts
        )
        if Case.objects.open().filter(pk=case.pk).update(reporters=F("reporters")):
            return case

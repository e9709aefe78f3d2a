import zlib

from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet
from django.utils.translation import gettext_lazy as _

from accounts import blocks
from accounts.models import Sanction, User
from accounts.sanctions import ensure_may_play
from games.chat.audiences import audience_at
from games.matches.refusals import NotAMember, NotSeated
from games.models import ChatMessage, Match, Member, Room
from games.models.chat import ARRIVAL
from games.moderation.models import Action, Case, Report
from games.moderation.models.case import ON_A_TITLE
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
    room: Room | None = None,
    message: ChatMessage | None = None,
    note: str = "",
) -> Case:
    """Add the report to the open case about the same incident, or open a case."""
    ensure_may_play(reporter)
    draft = Case(kind=kind, subject=player, match=match, room=match.room if match else room)
    _validate_report(draft, reporter, message)
    place = match.pk if match else room and f"room{room.pk}"
    about = fold(player.own_name) if kind == Case.Kind.NAME else place
    draft.matter = f"{kind}:{player.pk}:{about or ''}"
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


@transaction.atomic
def report_room(*, reporter: User, room: Room, note: str = "") -> Case:
    """Report a room's name. The case is against whoever typed it, and keeps a copy of it."""
    ensure_may_play(reporter)
    if not room.name:
        raise Refused(_("This room no longer has a name."))
    if reporter == room.named_by:
        raise Invalid(_("You cannot report yourself."))
    kind = Case.Kind.ROOM
    draft = Case(
        kind=kind,
        matter=f"{kind}:{room.pk}:{room.named_by_id}:{zlib.crc32(room.name.encode())}",
        subject=room.named_by,
        room=room,
        room_name=room.name,
    )
    return _file(draft, reporter, note)


def _file(draft: Case, reporter: User, note: str, message: ChatMessage | None = None) -> Case:
    match, heard = draft.match, _heard_by(reporter, draft)
    if draft.kind == Case.Kind.ABUSE and draft.subject_id in blocks.blocked_by(reporter):
        # The reporter cannot see a blocked player's messages to report one, so attach the latest.
        message = heard.filter(user=draft.subject).exclude(phrase=ARRIVAL).order_by("pk").last()
    number = message.pk if message else 0
    earlier = reporter.reports.filter(case__matter=draft.matter, message_number=number)
    # A user may repeat a report once its case is decided, unless it is on a match or a message.
    if (earlier if match or message else earlier.filter(case__decided_at=None)).exists():
        raise AlreadyReported
    conversation = evidence.around(message, heard) if message else evidence.latest_if_public(match)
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
        room=draft.room,
    )
    return case


def _heard_by(reporter: User, draft: Case) -> QuerySet[ChatMessage]:
    """The room's or match's chat that the reporter may read. A report may quote nothing else."""
    place = draft.room or draft.match
    return audience_at(place).heard_by(reporter) if place else ChatMessage.objects.none()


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


def _validate_report(draft: Case, reporter: User, message: ChatMessage | None) -> None:
    player, match, room = draft.subject, draft.match, draft.room
    if reporter == player:
        raise Invalid(_("You cannot report yourself."))
    is_on_a_player = draft.kind not in (Case.Kind.APPEAL, *ON_A_TITLE)
    if not is_on_a_player or (draft.kind == Case.Kind.MESSAGE) != (message is not None):
        raise Invalid
    if message:
        place = room or match
        if (message.room or message.match, message.user) != (place, player):
            raise Invalid
        if not _heard_by(reporter, draft).filter(pk=message.pk).exists():
            raise NotAMember if room else NotSeated
    elif match:
        if not match.seats.filter(user=player).exists():
            raise Refused(_("That player is no longer at the table."))
    elif room and not Member.objects.of(reporter).filter(room=room).exists():
        raise NotAMember


def _lock_open_case(draft: Case) -> Case:
    """Get or create the open case, and lock it so that it is not decided meanwhile."""
    name, title = audit.name_of(draft.subject), draft.title
    copied = ("kind", "subject", "match", "tournament", "room", "room_name")
    facts = {field: getattr(draft, field) for field in copied}
    facts |= {"subject_name": name or title, "search_key": f"{fold(name)} {fold(title)}".strip()}
    while True:
        case, _new = Case.objects.get_or_create(
            matter=draft.matter, decided_at=None, defaults=facts
        )
        if Case.objects.open().filter(pk=case.pk).update(reporters=F("reporters")):
            return case

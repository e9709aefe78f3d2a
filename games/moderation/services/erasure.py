"""Erases the names and text that moderation records copied from deleted accounts and guests.

An open case keeps the accused's name and the reporters' text, so that it can still be decided.
"""

from datetime import datetime
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Q

from accounts.models import Sanction, User
from accounts.models.succession import REMEMBERED_FOR
from accounts.user_data import BATCH
from games.about.retention import RECORDS_KEPT
from games.moderation.models import Action, AuditEntry, Case, Report
from games.moderation.models.case import ON_A_TITLE
from games.moderation.services import audit
from khouki_site.common.persian import fold

ON_A_PAIR = (Action.ANNUL_PAIR, Action.CLEAR_PAIR)
# For these actions, the audit entry's `reason` holds the player's appeal text or former name.
IN_THE_PLAYERS_WORDS = (Action.APPEAL, Action.NEW_NAME)


def erase_copies(*, now: datetime, only: User | None = None) -> None:
    """Erase the copied names and text of the deleted user `only`, or of all deleted users.

    Idempotent. Each table's rows are updated in id order, so two deletions cannot deadlock.
    """
    _erase_in_reports(only, cutoff=now - RECORDS_KEPT)
    _erase_in_cases(only)
    _erase_in_log(only)


def erase_after_decision(*, case: Case, now: datetime) -> None:
    """Erase the names and text of deleted users, which were kept only until the case's decision."""
    involved = Q(pk=case.subject_id) | Q(pk__in=case.reports.values("reporter"))
    for user in User.objects.filter(involved, kind=User.Kind.DELETED).order_by("pk"):
        erase_copies(now=now, only=user)


def erase_removed_names(*, now: datetime) -> None:
    """Erase the old name in rename sanctions, once the user has been deleted for REMEMBERED_FOR."""
    lapsed = User.objects.filter(kind=User.Kind.DELETED, access_changed_at__lt=now - REMEMBERED_FOR)
    renames = Sanction.objects.filter(kind=Sanction.Kind.RENAME, user__in=lapsed)
    renames.exclude(former_name=_deleted_name()).update(former_name=_deleted_name())


def _is_gone(field: str, only: User | None = None) -> Q:
    if only:
        return Q(**{field: only})
    return Q(**{f"{field}__kind": User.Kind.DELETED}) | Q(**{field: None})


def accuses_someone_gone(only: User | None = None) -> Q:
    """A filter for cases against deleted users. Cases that never accused anyone are omitted."""
    return _is_gone("subject", only) & ~Q(kind__in=ON_A_TITLE, subject=None)


def _erase_in_cases(only: User | None) -> None:
    name = _deleted_name()
    cases = Case.objects.filter(accuses_someone_gone(only)).exclude(decided_at=None)
    for case in (
        cases.exclude(subject_name=name, room_name="").select_related("tournament").order_by("pk")
    ):
        case.subject_name, case.room_name = name, ""
        case.search_key = f"{fold(name)} {fold(case.title)}"
        if case.kind == Case.Kind.NAME:
            case.matter = case.matter.rpartition(":")[0]  # `matter` ends in the reported name.
        case.save(update_fields=["subject_name", "room_name", "search_key", "matter"])


def _erase_in_reports(only: User | None, *, cutoff: datetime) -> None:
    reports = Report.objects.select_related("case", "reporter").order_by("pk")
    if only:  # Find reports by or quoting this user. Extra hits from the text search are harmless.
        quoted = Q(conversation__icontains=f'"speaker": {only.pk}')
        reports = reports.filter(Q(reporter=only) | quoted)
    name = _deleted_name()
    for page in Paginator(reports, BATCH):
        speakers = {line["speaker"] for report in page for line in report.conversation}
        present = User.objects.filter(pk__in=speakers).exclude(kind=User.Kind.DELETED)
        gone = speakers - set(present.values_list("pk", flat=True))
        for report in page:
            wanted: dict[str, Any] = {"conversation": _lines_to_keep(report, gone, cutoff, name)}
            is_deleted = report.reporter is not None and report.reporter.is_deleted
            is_over = report.case.decided_at or report.created_at < cutoff
            if is_over and (is_deleted or report.reporter is None):
                wanted |= {"reporter_name": name, "note": ""}
            elif is_deleted:
                wanted["reporter_name"] = name
            if any(getattr(report, field) != value for field, value in wanted.items()):
                Report.objects.filter(pk=report.pk).update(**wanted)


def _lines_to_keep(
    report: Report, gone: set[int], cutoff: datetime, name: str
) -> list[dict[str, Any]]:
    """Drop a bystander's copied messages once their account is deleted or the report is old."""
    kept = []
    for line in report.conversation:
        if line["speaker"] == report.case.subject_id or line["number"] == report.message_number:
            is_nameless = line["speaker"] in gone and report.case.decided_at
            kept.append(line | {"name": name, "face": ""} if is_nameless else line)
        elif line["speaker"] not in gone and report.created_at >= cutoff:
            kept.append(line)
    return kept


def _erase_in_log(only: User | None) -> None:
    name = _deleted_name()
    as_actor = _is_gone("actor", only) & ~Q(actor_name__in=["", name])
    as_player = _is_gone("player", only) & ~Q(player_name__in=["", name])
    as_player |= _is_gone("player", only) & ~Q(room_name="")
    at_a_match = Q(player=None, match__in=only.seats.values("match")) if only else Q()
    entries = AuditEntry.objects.filter(as_actor | as_player | at_a_match | Q(action__in=ON_A_PAIR))
    for entry in entries.select_related("actor", "player", "case", "match").order_by("pk"):
        before = _copies_in(entry)
        if entry.actor_name and (entry.actor is None or entry.actor.is_deleted):
            entry.actor_name = name
        entry.player_name = _player_name_for(entry)
        if entry.action in IN_THE_PLAYERS_WORDS and entry.player_name == name:
            entry.reason = ""
        if entry.player_name == name:
            entry.room_name = ""
        if _copies_in(entry) != before:
            row = AuditEntry.erasable.filter(pk=entry.pk)
            row.update(**_copies_in(entry), search_key=audit.search_key_of(entry))


def _copies_in(entry: AuditEntry) -> dict[str, str]:
    copied = ("actor_name", "player_name", "reason", "room_name")
    return {field: getattr(entry, field) for field in copied}


def _player_name_for(entry: AuditEntry) -> str:
    if entry.action in ON_A_PAIR:  # The entry stores the two players' names, but not their ids.
        names = entry.player_name.split(audit.BETWEEN_NAMES)
        return audit.BETWEEN_NAMES.join(
            one if _belongs_to_an_account(one) else _deleted_name() for one in names
        )
    if entry.player:
        return _deleted_name() if entry.player.is_deleted else entry.player_name
    if entry.case:
        return entry.case.subject_name
    if entry.match:
        return audit.names_at(entry.match)
    return entry.player_name and _deleted_name()


def _belongs_to_an_account(name: str) -> bool:
    """Whether an account has this name, or had it until a moderator removed it."""
    accounts = User.objects.filter(kind=User.Kind.REGISTERED)
    renamed = Sanction.objects.filter(former_name=name, user__kind=User.Kind.REGISTERED)
    return accounts.filter(username=name).exists() or renamed.exists()


def _deleted_name() -> str:
    return audit.name_of(User(kind=User.Kind.DELETED))

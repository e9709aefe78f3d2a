"""Writes and removes staff notes. The audit log records the action, but not the note's text."""

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from games.moderation.models import Action, Case, Note
from games.moderation.services import audit, rights
from khouki_site.common.refusals import NotAllowed


@transaction.atomic
def write(*, staff: User, topic: Case | User, text: str) -> Note:
    rights.ensure_may(staff, Action.NOTE)
    case, player = (topic, None) if isinstance(topic, Case) else (None, topic)
    if staff == (case.subject if case else player):
        raise NotAllowed(_("You cannot read or write notes about yourself."))
    note = Note.objects.create(case=case, player=player, author=staff, text=text)
    _record(Action.NOTE, staff, note)
    return note


@transaction.atomic
def remove(*, staff: User, note: Note) -> None:
    rights.ensure_may(staff, Action.REMOVE_NOTE)
    if note.author_id != staff.pk and not staff.is_superuser:
        raise NotAllowed(_("Only its writer or an administrator can remove a note."))
    removed, _by_model = Note.objects.visible_to(staff).filter(pk=note.pk).delete()
    if removed:
        _record(Action.REMOVE_NOTE, staff, note)


def _record(action: Action, staff: User, note: Note) -> None:
    player = note.case.subject if note.case else note.player
    audit.record(action, actor=staff, player=player, case=note.case)

"""Hides and unhides a player's messages. The audit log tells which decision hid each message."""

from datetime import datetime, timedelta

from django.db.models import Q

from accounts.models import Sanction, User
from games.chat import services as chat
from games.models import ChatMessage
from games.moderation.models import Action, AuditEntry, Case

RECENT = timedelta(days=1)


def hide(*, player: User | None, action: Action, case: Case | None, at: datetime) -> None:
    messages = ChatMessage.objects.filter(_reach(action, case, at), user=player)
    chat.hide(messages=messages)


def undo(*, sanction: Sanction) -> None:
    """Show what was hidden along with a lifted sanction, unless another decision hides it too."""
    messages, undone = sanction.user.chat_messages.filter(hidden=True), Q(pk__in=[])
    entries = AuditEntry.objects.filter(
        player=sanction.user, action__in=[Action.HIDE, Action.HIDE_RECENT]
    )
    for entry in entries.select_related("sanction", "case__sanction"):
        along_with = entry.case.sanction if entry.case else entry.sanction
        reach = _reach(Action(entry.action), entry.case, entry.at)
        if along_with == sanction:
            undone |= reach
        elif not (along_with and along_with.lifted_at):
            messages = messages.exclude(reach)
    chat.hide(messages=messages.filter(undone), hidden=False)


def _reach(action: Action, case: Case | None, at: datetime) -> Q:
    if action == Action.HIDE and case:
        return Q(pk__in=case.reports.values("message_number"))
    return Q(at__range=(at - RECENT, at))

from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

from games.inbox import services as inbox
from games.inbox.kinds import Kind, register
from games.inbox.models import Notification
from games.models import Match, Seat


@register
class EndedByRestore(Kind):
    name, icon = "ended_by_restore", "warning"

    def text(self, line: Notification) -> str:
        return _(
            "Sorry! The site was restored from a backup, so one of your matches ended with no "
            "result. It does not count as a loss."
        )


def tell_of_restore(*, match: Match, seats: Sequence[Seat], **signal: Any) -> None:
    """Receiver for `match_ended`: notifies the players if a restore from backup ended the match."""
    if match.end_reason == Match.EndReason.RESTORED:
        readers = [seat.user.pk for seat in seats if seat.user and seat.user.is_active]
        inbox.post(EndedByRestore, to=readers, about=match)

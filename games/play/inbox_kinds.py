from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

from games.inbox import services as inbox
from games.inbox.kinds import Kind, register
from games.inbox.models import Notification
from games.matches.events import Loss
from games.models import Match, Seat


@register
class EndedByRestore(Kind):
    name, icon = "ended_by_restore", "warning"

    def text(self, line: Notification) -> str:
        return _(
            "Sorry! The site was restored from a backup, so one of your matches ended with no "
            "result. It does not count as a loss."
        )


@register
class SeatLost(Kind):
    name, icon = "seat_lost", "leave"

    def text(self, line: Notification) -> str:
        return {
            Loss.CLOCK: _("Your time ran out, so you lost your seat in a match."),
            Loss.BAN: _("A ban took away your seat at a table."),
            Loss.HOST: _("The host removed you from a table."),
            Loss.AWAY: _("You were away from your table, so the others began without you."),
            Loss.TABLE_CLOSED: _("Your table was closed, because nobody dealt the cards."),
            Loss.OTHER_BROWSER: _("Your seat at a table moved to another browser."),
            Loss.SIGNING_IN: _("A seat that you had as a guest could not move to your account."),
        }[line.facts["how"]]


def tell_of_lost_seat(*, match: Match, user_id: int, how: Loss, **signal: Any) -> None:
    inbox.post(SeatLost, to=[user_id], about=match, facts={"how": how})


def forget_lost_seat(*, match: Match, user_id: int, **signal: Any) -> None:
    inbox.withdraw(SeatLost, about=match, to=[user_id])


def tell_of_restore(*, match: Match, seats: Sequence[Seat], **signal: Any) -> None:
    """Receiver for `match_ended`: notifies the players if a restore from backup ended the match."""
    if match.end_reason == Match.EndReason.RESTORED:
        readers = [seat.user.pk for seat in seats if seat.user and seat.user.is_active]
        inbox.post(EndedByRestore, to=readers, about=match)

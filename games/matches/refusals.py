from django.utils.translation import gettext_lazy as _

from games.rules import Fault, IllegalMove
from khouki_site.common.refusals import NotAllowed, Refused


class NotSeated(NotAllowed):
    reason = _("You have no seat at this table.")


class NotAMember(NotAllowed):
    reason = _("You are not in this room.")


class NotHost(NotAllowed):
    reason = _("Only the host can do that.")


class NotWaiting(Refused):
    reason = _("This table is no longer waiting for players.")


class TableFull(Refused):
    reason = _("This table is full.")


class WrongSize(Refused):
    reason = _("These rules are not for that many players.")


class NotPlaying(Refused):
    reason = _("This match is not being played now.")


class NotOver(NotAllowed):
    reason = _("This opens when the match is over.")


class HasLeft(NotAllowed):
    reason = _("You have left this match.")


class StaleMove(Refused):
    reason = _("The table has moved on since then. Have another look.")


class NotYourTurn(Refused):
    reason = _("It is not your turn yet.")


class NotTheLessonsMove(Refused):
    reason = _("Not just now. Try what the tip above the table says.")


class AgainstTheRules(Refused):
    REASONS = {
        Fault.GAME_OVER: NotPlaying.reason,
        Fault.NOT_IN_HAND: _("That card is not in your hand."),
        Fault.NO_SUCH_PIG: _("There is no such pig."),
        Fault.WRONG_TARGET: _("That card cannot go on that pig."),
        Fault.ONE_AT_A_TIME: _("After a bird, exchange one card at a time."),
    }

    def __init__(self, error: IllegalMove) -> None:
        super().__init__(self.REASONS[error.fault])

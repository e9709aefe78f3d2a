"""Slow match notifications. Names and deadlines can change, so they are looked up on display."""

from django.utils.translation import gettext as _

from games.inbox.kinds import Kind, bidi_isolated, register
from games.inbox.models import Notification
from games.matches.clocks import TIMEOUTS_TO_LEAVE
from games.models import Match, Seat
from khouki_site.common.dates import show_moment


@register
class ReadyToDeal(Kind):
    name, icon, needs_action = "ready_to_deal", "users", True

    def text(self, line: Notification) -> str:
        return _("Your table with %(names)s is full. Deal the cards!") % _details(line)


@register
class RematchOffered(Kind):
    name, icon = "rematch_offered", "replay"

    def text(self, line: Notification) -> str:
        return _("%(name)s wants a rematch!") % {
            "name": bidi_isolated(line.sender and line.sender.name)
        }


@register
class YourTurn(Kind):
    name, icon, needs_action = "your_turn", "play", True

    def text(self, line: Notification) -> str:
        text = _("It is your turn against %(names)s. Move by %(deadline)s.") % _details(line)
        return text + _warning(line)


@register
class TimeShort(Kind):
    name, icon, needs_action = "time_short", "clock", True

    def text(self, line: Notification) -> str:
        text = _("Time is running short against %(names)s. Move by %(deadline)s.") % _details(line)
        return text + _warning(line)


@register
class Result(Kind):
    name, icon = "slow_result", "trophy"

    def text(self, line: Notification) -> str:
        own, others = _sides(line)
        if any(seat.place == 1 for seat in own):
            return _("You won your match against %(names)s!") % _details(line)
        if any(seat.place for seat in others):
            return _("You lost your match against %(names)s.") % _details(line)
        return _("Your match against %(names)s ended without a winner.") % _details(line)


def _match(line: Notification) -> Match:
    assert line.match is not None
    return line.match


def _sides(line: Notification) -> tuple[list[Seat], list[Seat]]:
    """Return the seats that the recipient plays or shares a phone with, and then the rest."""
    seats = _match(line).seats.all()
    held = {seat.pk for seat in seats if seat.user_id == line.user_id}
    own = [seat for seat in seats if held & {seat.pk, seat.companion_of_id}]
    return own, [seat for seat in seats if seat not in own]


def _details(line: Notification) -> dict[str, str]:
    match, (_own, others) = _match(line), _sides(line)
    return {
        "names": _(", ").join(dict.fromkeys(_name(seat, others, line) for seat in others)),
        "deadline": show_moment(match.turn_ends_at) if match.turn_ends_at else "",
    }


def _name(seat: Seat, others: list[Seat], line: Notification) -> str:
    """Return the opponent's name, or a placeholder if the recipient has blocked them."""
    holder = next((other for other in others if other.pk == seat.companion_of_id), seat)
    if holder.user_id in line.blocked_ids:
        return _("a player you blocked")
    return bidi_isolated(seat.name)


def _warning(line: Notification) -> str:
    if line.facts["missed"] >= TIMEOUTS_TO_LEAVE - 1:
        return " " + _("If you miss this turn too, you leave the match.")
    return " " + _("A bot made your last move.") if line.facts["missed"] else ""

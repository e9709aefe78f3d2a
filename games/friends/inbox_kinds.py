from django.urls import reverse
from django.utils.translation import gettext as _

from games.friends.terms import Terms
from games.inbox.kinds import Kind, bidi_isolated, register
from games.inbox.models import Notification
from games.models import RulesetName, TimeControl


@register
class FriendAsked(Kind):
    name, icon = "friend_request", "users"
    needs_action, buttons = True, "friends/lines.html#request"

    def text(self, line: Notification) -> str:
        return _("%(name)s would like to be your friend.") % _sender(line)

    def url(self, line: Notification) -> str:
        return reverse("friends")


@register
class FriendAdded(Kind):
    name, icon = "friend_added", "users"

    def text(self, line: Notification) -> str:
        return _("You and %(name)s are friends now.") % _sender(line)

    def url(self, line: Notification) -> str:
        return reverse("friends")


@register
class Invited(Kind):
    """An invitation to a match or room. `facts` holds a room's `reference`, ruleset and clock."""

    name, icon = "invitation", "play"
    needs_action, urgent, buttons = True, True, "friends/lines.html#invitation"

    def text(self, line: Notification) -> str:
        terms = self.terms(line)
        game, pace = RulesetName(terms.ruleset).label, TimeControl(terms.clock)
        if pace.is_slow:
            words = _("%(name)s invites you to a slow match: %(pace)s.")
            return f"{words % {'pace': pace, **_sender(line)}} ({game})"
        words = _("%(name)s invites you to play: %(game)s, %(pace)s.")
        return words % {"game": game, "pace": pace, **_sender(line)}

    def url(self, line: Notification) -> str:
        # An invitation to a room links to the inbox: the room's URL is secret until it is accepted.
        return super().url(line) or reverse("inbox")

    @staticmethod
    def terms(line: Notification) -> Terms:
        return Terms.of(line.match) if line.match else Terms(*line.facts["terms"])


class Answered(Kind):
    def url(self, line: Notification) -> str:
        return super().url(line) or reverse("to_room", args=[line.facts["room"]])


@register
class InvitationAccepted(Answered):
    name, icon = "invitation_accepted", "check"
    urgent = True

    def text(self, line: Notification) -> str:
        return _("%(name)s has accepted, and is at your table.") % _sender(line)


@register
class InvitationDeclined(Answered):
    name, icon = "invitation_declined", "close"

    def text(self, line: Notification) -> str:
        return _("%(name)s cannot play just now.") % _sender(line)


def subject_for(other_id: int) -> str:
    """Return the subject key that limits a user to one friendship notification per other player."""
    return f"friend:{other_id}"


def _sender(line: Notification) -> dict[str, str]:
    return {"name": bidi_isolated(line.sender.name if line.sender else "")}

from django.urls import reverse
from django.utils.translation import gettext as _

from games.inbox.kinds import Kind, bidi_isolated, register
from games.inbox.models import Notification
from games.models import RulesetName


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
    name, icon = "invitation", "play"
    needs_action, urgent, buttons = True, True, "friends/lines.html#invitation"

    def text(self, line: Notification) -> str:
        words = self._invitation(line)
        if line.match and line.match.ruleset != RulesetName.CLASSIC:
            return f"{words} ({RulesetName(line.match.ruleset).label})"
        return words

    def _invitation(self, line: Notification) -> str:
        if line.match and line.match.is_slow:
            terms = {"pace": str(line.match.time_control), **_sender(line)}
            return _("%(name)s invites you to a slow match: %(pace)s.") % terms
        return _("%(name)s invites you to play.") % _sender(line)


@register
class InvitationAccepted(Kind):
    name, icon = "invitation_accepted", "check"
    urgent = True

    def text(self, line: Notification) -> str:
        return _("%(name)s has accepted, and is at your table.") % _sender(line)


@register
class InvitationDeclined(Kind):
    name, icon = "invitation_declined", "close"

    def text(self, line: Notification) -> str:
        return _("%(name)s cannot play just now.") % _sender(line)


def subject_for(other_id: int) -> str:
    """Return the subject key that limits a user to one friendship notification per other player."""
    return f"friend:{other_id}"


def _sender(line: Notification) -> dict[str, str]:
    return {"name": bidi_isolated(line.sender.name if line.sender else "")}

"""The kinds of notification that moderation sends to players and staff."""

from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import Sanction
from games.inbox.kinds import Kind, register
from games.inbox.models import Notification
from games.moderation.models import Case


@register
class ReportHandled(Kind):
    name, icon = "report_handled", "check"

    def text(self, line: Notification) -> str:
        return _("Your report was handled. Thank you!")


@register
class AppealAnswered(Kind):
    name, icon = "appeal_answered", "shield"
    carries_over = False

    def text(self, line: Notification) -> str:
        return _("Your appeal has been answered.")

    def url(self, line: Notification) -> str:
        return reverse("sanctions")


@register
class SanctionGiven(Kind):
    name, icon = "sanction", "shield"
    # When a guest signs in, do not move this notification to their account. If the account inherits
    # the sanction, it gets a notification of its own.
    carries_over = False

    @staticmethod
    def subject(sanction: Sanction) -> str:
        """Return a key shared by a sanction and its copies, so the player is notified once."""
        return f"sanction:{sanction.original_id or sanction.pk}"

    def text(self, line: Notification) -> str:
        kind = Sanction.Kind(line.facts["kind"]).label
        return _("A moderator's decision about you: %(kind)s") % {"kind": kind}

    def url(self, line: Notification) -> str:
        return reverse("sanctions")


@register
class GraveCase(Kind):
    """Alerts staff to a serious case. It names nobody, as it may show on a phone's lock screen."""

    name, icon = "grave_case", "flag"

    def text(self, line: Notification) -> str:
        return _("A grave case is waiting: %(kind)s") % self._kind(line)

    def url(self, line: Notification) -> str:
        return Case(pk=line.facts["case"]).get_absolute_url()

    def _kind(self, line: Notification) -> dict[str, object]:
        return {"kind": Case.Kind(line.facts["kind"]).label}


@register
class PassedUp(GraveCase):
    name = "passed_up"

    def text(self, line: Notification) -> str:
        return _("A case has been passed to you: %(kind)s") % self._kind(line)

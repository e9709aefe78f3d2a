"""What a match allows, by how it was made. Ask `match.policy`, and never the origin itself."""

from dataclasses import dataclass

from django.db import models
from django.utils.translation import gettext_lazy as _


class Origin(models.TextChoices):
    TABLE = "table", _("Table")
    BOT = "bot", _("Against a bot")
    GUIDED = "guided", _("Guided match")
    PHONE = "phone", _("On one phone")
    QUICK = "quick", _("Quick match")
    REMATCH = "rematch", _("Rematch")


@dataclass(frozen=True, kw_only=True)
class Policy:
    """The defaults are those of a friendly match."""

    rated: bool = False  # Only if every player has an account.
    coming_back: bool = True  # A player who left can take their seat again.
    seat_requests: bool = True  # A guest in another browser can ask for their seat.
    hints: bool = True  # Only for a person who is alone with bots.
    coach: bool = False
    rematch: bool = True
    deals_when_full: bool = False  # Otherwise the host deals.
    no_show_abandons: bool = False  # A timeout before one's first move ends it with no result.
    leaving_counts: bool = True  # Leaving a public one counts towards the leaver's cooldown.


POLICIES = {
    Origin.TABLE: Policy(),
    Origin.BOT: Policy(leaving_counts=False),
    Origin.GUIDED: Policy(coach=True, leaving_counts=False),
    Origin.PHONE: Policy(hints=False, leaving_counts=False),
    Origin.REMATCH: Policy(deals_when_full=True),
    Origin.QUICK: Policy(
        rated=True, coming_back=False, seat_requests=False, hints=False, no_show_abandons=True
    ),
}

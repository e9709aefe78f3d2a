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
    TOURNAMENT = "tournament", _("Tournament")
    PRACTICE = "practice", _("Practice")


@dataclass(frozen=True, kw_only=True)
class Policy:
    """The defaults are those of a friendly match."""

    rated: bool = False  # Only if `ratings.may_be_rated` agrees.
    coming_back: bool = True  # A player who left can take their seat again.
    seat_requests: bool = True  # A guest in another browser can ask for their seat.
    hints: bool = True  # Only for a person who is alone with bots.
    coach: bool = False
    rematch: bool = True
    deals_when_full: bool = False  # Otherwise the host deals.
    no_show_abandons: bool = False  # A timeout before one's first move ends it with no result.
    # Other tables wait for it. So the clock runs even for one person, and a timeout before
    # one's first move hands the seat to a bot.
    part_of_a_round: bool = False
    leaving_counts: bool = True  # Leaving a public one counts towards the leaver's cooldown.
    counts_in_record: bool = True  # In a player's wins, badges and skill.


POLICIES = {
    Origin.TABLE: Policy(),
    Origin.BOT: Policy(leaving_counts=False),
    Origin.GUIDED: Policy(coach=True, leaving_counts=False),
    Origin.PHONE: Policy(hints=False, leaving_counts=False),
    Origin.REMATCH: Policy(deals_when_full=True),
    Origin.QUICK: Policy(
        rated=True, coming_back=False, seat_requests=False, hints=False, no_show_abandons=True
    ),
    Origin.TOURNAMENT: Policy(
        part_of_a_round=True, seat_requests=False, hints=False, rematch=False, leaving_counts=False
    ),
    Origin.PRACTICE: Policy(rematch=False, leaving_counts=False, counts_in_record=False),
}
UNCOUNTED_ORIGINS = [origin for origin, policy in POLICIES.items() if not policy.counts_in_record]

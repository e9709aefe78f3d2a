"""What a match allows, depending on its origin. Check `match.policy` rather than the origin."""

from dataclasses import dataclass

from django.db import models
from django.utils.translation import gettext_lazy as _


class Origin(models.TextChoices):
    TABLE = "table", _("Table")
    ROOM = "room", _("In a room")
    BOT = "bot", _("Against a bot")
    PHONE = "phone", _("On one phone")
    QUICK = "quick", _("Quick match")
    REMATCH = "rematch", _("Rematch")
    TOURNAMENT = "tournament", _("Tournament")
    PRACTICE = "practice", _("Practice")
    LESSON = "lesson", _("A lesson on the farm path")
    CHALLENGE = "challenge", _("A stage of the farm path")


@dataclass(frozen=True, kw_only=True)
class Policy:
    """The features and rules that a match has. The defaults suit a match between friends."""

    rated: bool = False  # If True, the match is rated provided `ratings.may_be_rated` agrees.
    coming_back: bool = True  # A player who left can take their seat again.
    seat_requests: bool = True  # A guest who switches browser can ask for their seat back.
    hints: bool = True  # Allows move hints, though only while one person plays against bots.
    rematch: bool = True
    deals_when_full: bool = False  # If False, the host starts the match.
    no_show_abandons: bool = False  # Timing out before one's first move abandons the match.
    # Other tournament tables wait for this match, so the clock runs even with one human player,
    # and timing out before one's first move hands the seat to a bot.
    part_of_a_round: bool = False
    # The match is in a room, whose next game waits for it. So players can give an absent player's
    # seat to a bot, and the match is abandoned after LONG_PAUSE without a move.
    part_of_an_evening: bool = False
    # Leaving counts towards a cooldown: a wait imposed on players who keep leaving public matches.
    leaving_counts: bool = True
    counts_in_record: bool = True  # The match counts towards a player's wins, badges and skill.


POLICIES = {
    Origin.TABLE: Policy(),
    Origin.ROOM: Policy(part_of_an_evening=True, seat_requests=False, rematch=False),
    Origin.BOT: Policy(leaving_counts=False),
    Origin.PHONE: Policy(hints=False, leaving_counts=False),
    Origin.REMATCH: Policy(deals_when_full=True),
    Origin.QUICK: Policy(
        rated=True, coming_back=False, seat_requests=False, hints=False, no_show_abandons=True
    ),
    Origin.TOURNAMENT: Policy(
        part_of_a_round=True, seat_requests=False, hints=False, rematch=False, leaving_counts=False
    ),
    Origin.PRACTICE: Policy(rematch=False, leaving_counts=False, counts_in_record=False),
    Origin.LESSON: Policy(hints=False, rematch=False, leaving_counts=False, counts_in_record=False),
    Origin.CHALLENGE: Policy(rematch=False, leaving_counts=False, counts_in_record=False),
}
UNCOUNTED_ORIGINS = [origin for origin, policy in POLICIES.items() if not policy.counts_in_record]

from typing import Any

from django import template

from accounts.models import User
from games.review.habits import habit_of
from games.rules import PRETTY

register = template.Library()

OFFERED = 6


@register.inclusion_tag("review/habit.html")
def habit(player: User | None) -> dict[str, Any]:
    if not (found := player and habit_of(player)):
        return {}
    offered = found.mistakes[:OFFERED]
    has_pretty_cards = any(mistake.ruleset == PRETTY.name for mistake in offered)
    return {"habit": found, "offered": offered, "ruleset": has_pretty_cards and PRETTY.name}

from typing import Any

from django import template

from accounts.models import User
from games.puzzles import days, selectors
from games.puzzles.questions import Question

register = template.Library()


@register.inclusion_tag("puzzles/on_home.html")
def todays_puzzle(visitor: object) -> dict[str, Any]:
    results = selectors.results_in_time(visitor) if isinstance(visitor, User) else {}
    day = days.today()
    today = selectors.Day(Question.of_day(day), results.get(day))
    return {"today": today, "streak": days.streak(results)}


@register.inclusion_tag("puzzles/record.html")
def puzzle_record(player: object, *, is_own: bool) -> dict[str, Any]:
    if not isinstance(player, User):
        return {"is_own": is_own}
    totals, streaks = selectors.totals_of(player), selectors.streaks_of(player)
    return {"is_own": is_own, "totals": totals, "streaks": streaks}

"""A guest's page of statistics and badges. Registered users see theirs on their profile."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from accounts.models import User
from accounts.visitors import visitor
from games.climbing import careers, selectors, skill
from games.climbing.badges import Badge


@require_safe
def progress(request: HttpRequest) -> HttpResponse:
    user = visitor(request)
    if user and user.is_registered:
        return redirect("player", user.username)
    return render(request, "players/progress.html", climbing_context(user, user))


def climbing_context(player: User | None, viewer: User | None) -> dict[str, Any]:
    career = careers.career_of(player) if player else careers.Career({})
    earned = selectors.badges_of(player, career) if player else set()
    return {
        "player": player,
        "is_own": player == viewer,
        "career": career,
        "skill": skill.trend_of(player) if player else None,
        "earned": [badge for badge in Badge if badge in earned],
        "to_earn": [badge for badge in Badge if badge not in earned],
    }

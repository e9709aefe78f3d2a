from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from accounts import blocks
from accounts.lookup import account_named
from accounts.visitors import visitor
from games.matches import history
from games.models import POOL, Match
from games.models.rating import PROVISIONAL_MATCHES
from games.players import careers, standings
from games.players.rating_graph import RatingGraph
from games.players.views.progress import climbing_context
from khouki_site.common.addresses import client_address
from khouki_site.common.dates import week_of
from khouki_site.common.fields import SoughtNameField
from khouki_site.common.limits import RateLimit
from khouki_site.common.searches import sought_name

LONGEST_SPELLING = 60  # Allows for a 20-letter name typed with vowel marks and stray spaces.
SEARCHES = RateLimit("player-searches", 600, 60)
PODIUM = 3
LATEST_MATCHES = 10


class SearchForm(forms.Form):
    q = SoughtNameField(max_length=LONGEST_SPELLING, required=False)


@require_safe
def leaderboard(request: HttpRequest) -> HttpResponse:
    viewer = visitor(request)
    week = week_of(timezone.now()) if request.GET.get("period") == "week" else None
    board = standings.of_week(week, viewer) if week else standings.all_time(viewer)
    context = {
        "week": week,
        "board": board,
        "podium": board.lines[:PODIUM],
        "rest": board.lines[PODIUM:],
        "free_steps": range(len(board.lines), PODIUM),
        "newest": standings.newest_players() if len(board.lines) < standings.FEW else (),
        "settled_after": PROVISIONAL_MATCHES,
    }
    return render(request, "players/leaderboard.html", context)


@require_safe
def search(request: HttpRequest) -> HttpResponse:
    SEARCHES.hit(client_address(request))
    form = SearchForm(request.GET)
    query = form.cleaned_data["q"] if form.is_valid() else ""
    found = standings.find_players(query) if query else standings.newest_players()
    context = {
        "query": query,
        "too_long": bool(form.errors),
        "found": found,
        "more": len(found) == standings.MOST_FOUND,
    }
    return render(request, "players/search.html", context, status=400 if form.errors else 200)


@require_safe
def profile(request: HttpRequest, name: str) -> HttpResponse:
    player = account_named(sought_name(name)) if len(name) <= LONGEST_SPELLING else None
    if player is None or not player.is_registered:
        raise Http404
    viewer, changes = visitor(request), careers.rating_history(player)
    matches = history.finished_matches(viewer=viewer, player=player)
    # Sort only the ids in a subquery, which halves the work for a player with many matches.
    latest = Match.objects.filter(pk__in=matches.values("pk")[: LATEST_MATCHES + 1])
    rating = player.ratings.filter(pool=POOL, matches__gt=0).first()
    context: dict[str, Any] = {
        "page": history.page_of(latest.order_by("-ended_at", "-pk"), size=LATEST_MATCHES),
        "rating": rating,
        "graph": RatingGraph.of(changes, ending_at=rating.points) if rating and changes else None,
        "settled_after": PROVISIONAL_MATCHES,
        **climbing_context(player, viewer),
    }
    if viewer and viewer != player:
        context["versus"] = careers.head_to_head(viewer=viewer, player=player)
        context["blocked"] = player.pk in blocks.blocked_by(viewer)
    return render(request, "players/profile.html", context)

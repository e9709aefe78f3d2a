from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from accounts.models import User
from accounts.visitors import visitor
from games.lobby.own_matches import own_matches, slow_turns
from games.matches import slow, snapshots
from games.matches.snapshots import Snapshot
from games.models import Match
from games.slow.catching_up import missed_tables
from khouki_site.common.admission import fetched_by_script


def slow_context(snapshot: Snapshot, user: User | None) -> dict[str, Any]:
    return _deadline_context(snapshot, user) | _missed_context(snapshot, user)


@require_safe
def deadline(request: HttpRequest, code: str) -> HttpResponse:
    context = _deadline_context(_snapshot(code), visitor(request))
    return render(request, "slow/parts.html#deadline", context)


@fetched_by_script
@require_safe
def missed(request: HttpRequest, code: str) -> HttpResponse:
    context = _missed_context(_snapshot(code), visitor(request))
    return render(request, "slow/parts.html#missed", context)


def _snapshot(code: str) -> Snapshot:
    return snapshots.load(get_object_or_404(Match, code=code))


def _deadline_context(snapshot: Snapshot, user: User | None) -> dict[str, Any]:
    match = snapshot.match
    context: dict[str, Any] = {"match": match, "short_of_time": slow.is_short_of_time(match)}
    if user and snapshot.seat_of(user):
        waiting = slow_turns(own_matches(user))
        if waiting and match not in waiting:
            context |= {"next_match": waiting[0], "waiting_for_me": len(waiting)}
    return context


def _missed_context(snapshot: Snapshot, user: User | None) -> dict[str, Any]:
    seat = snapshot.seat_of(user) if snapshot.match.is_slow else None
    return {"missed": missed_tables(snapshot, seat) if seat else ()}

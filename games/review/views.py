"""The review of a finished match: asked for by opening it, and shown once it is worked out."""

from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh

from accounts.visitors import visitor
from games.matches import snapshots
from games.models import Match, StoredReview
from games.replays.positions import batch_around
from games.replays.views.viewer import ReplayRequest, positions_response
from games.review import queue, wording, worker
from games.review.commentary import Commentary
from khouki_site.common import lanes
from khouki_site.common.addresses import client_address
from khouki_site.common.admission import served_by
from khouki_site.common.htmx import HtmxRequest
from khouki_site.common.lanes import Priority
from khouki_site.common.marked_names import unmarked


@require_safe
def page(request: HtmxRequest, code: str) -> HttpResponse:
    match = get_object_or_404(Match, code=code)
    stored = queue.ask_for(match=match, asker=client_address(request))
    if stored.state != StoredReview.State.DONE:
        return _progress(request, match, stored)
    if request.htmx:
        return HttpResponseClientRefresh()
    requested = ReplayRequest.of(request, code)
    commentary = Commentary.of(requested.replay, queue.result_of(match))
    context = {
        "table": commentary.table_at(requested.moves, requested.viewpoint),
        "legend": commentary.legend_at(requested.moves),
        "cursor": commentary.cursor_at(requested.moves),
        **commentary.findings(),
        **requested.context(request),
    }
    return render(request, "review/review.html", context)


@require_safe
def positions(request: HttpRequest, code: str) -> HttpResponse:
    replay, moves, viewpoint = ReplayRequest.of(request, code)
    try:
        commentary = Commentary.of(replay, queue.result_of(replay.match))
    except StoredReview.DoesNotExist:
        raise Http404 from None
    batch = batch_around(replay, moves)
    return positions_response({at: commentary.fragments_at(at, viewpoint) for at in batch})


@served_by(lanes.REQUESTS, Priority.POLL)
@require_safe
def verdict(request: HttpRequest, code: str) -> HttpResponse:
    """The result's line on luck and skill: the reader's own, or else the winner's.

    On a shared phone there is no telling who reads it.
    """
    match = get_object_or_404(Match, code=code)
    stored = queue.ask_if_quiet(match=match)
    context: dict[str, object] = {"match": match}
    if stored and stored.state == StoredReview.State.DONE:
        snapshot = snapshots.load(match)
        winner = min(snapshot.seats, key=lambda seat: seat.place or 0)
        own = snapshot.seat_of(visitor(request))
        seat = own if own and len(snapshot.on_phone_with(own)) == 1 else winner
        score = queue.result_of(match).scores[seat.index]
        context["sentence"] = wording.how_they_did(unmarked(seat.name), score)
    elif stored and stored.state != StoredReview.State.FAILED:
        transaction.on_commit(worker.wake)
        context["pending"] = True
    return render(request, "review/verdict.html", context)


def _progress(request: HtmxRequest, match: Match, stored: StoredReview) -> HttpResponse:
    if stored.state != StoredReview.State.FAILED:
        transaction.on_commit(worker.wake)
    context = {"match": match, "state": stored.state, "ahead": queue.ahead_of(stored)}
    part = "#progress" if request.htmx else ""
    return render(request, f"review/waiting.html{part}", context)

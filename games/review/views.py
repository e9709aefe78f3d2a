"""Views for a match's review. The review page is the replay viewer with the analysis added."""

from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_http_methods, require_safe
from django_htmx.http import HttpResponseClientRefresh

from accounts.visitors import visitor
from games.bots.review import Review
from games.matches import snapshots
from games.models import Match, StoredReview
from games.replays import rates, timeline
from games.replays.positions import batch_around
from games.replays.views.viewer import ReplayRequest, positions_response
from games.review import download, queue, worker
from games.review.commentary import Commentary
from games.review.findings import findings
from games.review.positions import parts_at
from games.review.retries import Retry
from games.review.wording import Narrator
from khouki_site.common.addresses import client_address
from khouki_site.common.admission import fetched_by_script, file_download, polled
from khouki_site.common.htmx import HtmxRequest
from khouki_site.common.limits import RateLimit
from khouki_site.common.marked_names import unmarked
from khouki_site.common.resending import repeatable

# Limits, per IP address, the moves submitted on the page where a player retries a mistake.
TRIES = RateLimit("exercises", 300, 60)


@require_safe
def page(request: HtmxRequest, code: str) -> HttpResponse:
    match = get_object_or_404(Match, code=code)
    stored = queue.ask_for(match=match, asker=client_address(request))
    progress = {} if stored.state == StoredReview.State.DONE else _progress(stored)
    if request.htmx and progress:
        return render(request, "review/waiting.html#progress", {"match": match, **progress})
    if request.htmx:
        return HttpResponseClientRefresh()
    replay, moves, viewpoint = requested = ReplayRequest.of(request, code)
    context = {"analysis_is_on": True, **progress}
    try:
        # While an outdated review is being redone, this shows its old result.
        commentary = Commentary.of(replay, queue.result_of(match), visitor(request))
    except StoredReview.DoesNotExist:
        return render(request, "review/waiting.html", context | requested.context(request))
    context |= {
        **requested.controls(request),
        **parts_at(commentary, moves, viewpoint),
        **findings(commentary, moves, viewpoint),
    }
    return render(request, "review/review.html", context)


@fetched_by_script
@require_safe
def positions(request: HttpRequest, code: str) -> HttpResponse:
    replay, moves, viewpoint = ReplayRequest.of(request, code)
    commentary = Commentary.of(replay, _finished_review(replay.match), visitor(request))
    parts = {at: parts_at(commentary, at, viewpoint) for at in batch_around(replay, moves)}
    return positions_response({at: "".join(named.values()) for at, named in parts.items()})


@file_download
@require_safe
def as_file(request: HttpRequest, code: str) -> HttpResponse:
    match = get_object_or_404(Match, code=code)
    rates.charge(rates.RECORDS, request, moves=match.move_count)
    replay = timeline.load(match)
    stored = queue.ask_for(match=replay.match, asker=client_address(request))
    if stored.state == StoredReview.State.FAILED:
        wait = queue.REST_AFTER_FAILURE.seconds
        return JsonResponse({"state": stored.state}, status=503, headers={"Retry-After": wait})
    if stored.state != StoredReview.State.DONE:
        transaction.on_commit(worker.wake)
        return JsonResponse({"state": stored.state}, status=202, headers={"Retry-After": 2})
    return JsonResponse(
        download.as_json(Commentary.of(replay, queue.result_of(replay.match))),
        json_dumps_params={"ensure_ascii": False},
        headers={
            "Content-Disposition": content_disposition_header(True, f"khouki-{code}-review.json")
        },
    )


@repeatable
@require_http_methods(["GET", "HEAD", "POST"])
def try_again(request: HtmxRequest, code: str, number: int) -> HttpResponse:
    replay = ReplayRequest.of(request, code).replay
    retry = Retry.of(replay, _finished_review(replay.match), number)
    if request.method != "POST":
        solution = retry.solution() if "answer" in request.GET else {}
        context = retry.context() | retry.exercise.page_context() | solution
        return render(request, "review/try_again.html", context)
    if not request.htmx:
        return redirect("try_again", code, number)
    TRIES.hit(client_address(request))
    verdict = retry.verdict_on(retry.exercise.posted_move(request.POST.get("move")))
    return render(request, "review/tried.html", retry.context() | verdict)


@polled
@require_safe
def verdict(request: HttpRequest, code: str) -> HttpResponse:
    """Render a sentence on the user's luck and skill in the match.

    A spectator, or a user whose phone held several seats, reads about the winner instead.
    """
    match = get_object_or_404(Match, code=code)
    stored = queue.ask_if_quiet(match=match)
    context: dict[str, object] = {"match": match}
    if stored and stored.state == StoredReview.State.DONE:
        snapshot = snapshots.load(match)
        winner = min(snapshot.seats, key=lambda seat: seat.place or 0)
        you = snapshot.index_of_reader(visitor(request))
        narrator = Narrator([unmarked(seat.name) for seat in snapshot.seats], you)
        seat = winner.index if you is None else you
        context["sentence"] = narrator.score(seat, queue.result_of(match).scores[seat])
    elif stored and stored.state != StoredReview.State.FAILED:
        transaction.on_commit(worker.wake)
        context["pending"] = True
    return render(request, "review/verdict.html", context)


def _finished_review(match: Match) -> Review:
    try:
        return queue.result_of(match)
    except StoredReview.DoesNotExist:
        raise Http404 from None


def _progress(stored: StoredReview) -> dict[str, object]:
    if stored.state != StoredReview.State.FAILED:
        transaction.on_commit(worker.wake)
    return {"state": stored.state, "ahead": queue.ahead_of(stored)}

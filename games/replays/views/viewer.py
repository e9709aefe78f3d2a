import re
from typing import Any, NamedTuple, Self

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from accounts.visitors import visitor
from games.models import Match
from games.replays import rates, timeline
from games.replays.positions import BATCH, Viewpoint, batch_around, move_list, position_html
from games.replays.timeline import Replay
from khouki_site.common.addresses import absolute_url
from khouki_site.common.admission import fetched_by_script
from khouki_site.common.persian import ascii_digits, plain


class ReplayRequest(NamedTuple):
    replay: Replay
    moves: int
    viewpoint: Viewpoint

    @classmethod
    def of(cls, request: HttpRequest, code: str) -> Self:
        match = get_object_or_404(Match, code=code)
        rates.charge(rates.VIEWINGS, request, moves=match.move_count)
        return cls.within(timeline.load(match), request)

    @classmethod
    def within(cls, replay: Replay, request: HttpRequest) -> Self:
        own, asked = replay.seat_of(visitor(request)), request.GET
        seat = _nearest(asked.get("seat", ""), len(replay.seats) - 1, own.index if own else 0)
        moves = _nearest(asked.get("move", ""), replay.last, replay.match.practice_from or 0)
        return cls(replay, moves, Viewpoint(seat, asked.get("hands") == "open"))

    def context(self, request: HttpRequest) -> dict[str, Any]:
        """The template context of a plain replay, with no review."""
        return self.controls(request) | {
            "table": position_html(*self),
            "move_list": move_list(*self),
        }

    def controls(self, request: HttpRequest) -> dict[str, Any]:
        replay, moves, viewpoint = self
        return {
            "match": replay.match,
            "seats": replay.seats,
            "moves": moves,
            "previous": max(moves - 1, 0),
            "following": min(moves + 1, replay.last),
            "last": replay.last,
            "playable_until": replay.playable_until,
            "viewpoint": viewpoint,
            "viewpoint_query": viewpoint.query,
            "batch": BATCH,
            "link": absolute_url(request, f"{request.path}?move={moves}&{viewpoint.query}"),
        }


@require_safe
def page(request: HttpRequest, code: str) -> HttpResponse:
    return render(request, "replays/replay.html", ReplayRequest.of(request, code).context(request))


@fetched_by_script
@require_safe
def positions(request: HttpRequest, code: str) -> HttpResponse:
    replay, moves, viewpoint = ReplayRequest.of(request, code)
    batch = batch_around(replay, moves)
    return positions_response({at: position_html(replay, at, viewpoint) for at in batch})


def positions_response(by_moves: dict[int, str]) -> HttpResponse:
    return JsonResponse(by_moves, json_dumps_params={"ensure_ascii": False})


def _nearest(typed: str, most: int, default: int) -> int:
    """Parse a number in Persian or Latin digits, and clamp it to the range 0 to `most`."""
    number = ascii_digits(plain(typed[:100])).replace("−", "-")
    if not re.fullmatch(r"[-+]?[0-9]+(\.[0-9]*)?", number):
        return default
    return round(min(max(float(number), 0), most))

"""Learning the game: the rules page, the guided match, and hints."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from accounts.visitors import signed_in, user_or_new_guest
from games.matches import snapshots, tables
from games.models import Match
from games.play import hints
from games.play.guide import GUIDE_CARDS
from games.rules import Play
from games.table.words import CARD_NAMES, in_sentences, pig_name
from khouki_site.common.htmx import HtmxRequest


@require_safe
def rules(request: HtmxRequest) -> HttpResponse:
    template = "play/rules.html#guide" if request.htmx else "play/rules.html"
    return render(request, template, {"cards": GUIDE_CARDS})


@require_POST
def play_guided(request: HttpRequest) -> HttpResponse:
    return redirect(tables.play_guided(user=user_or_new_guest(request)))


@require_POST
def hint(request: HttpRequest, code: str) -> HttpResponse:
    snapshot = snapshots.load(get_object_or_404(Match, code=code))
    move = hints.hint(snapshot=snapshot, user=signed_in(request))
    context = {
        "number": snapshot.match.move_count,
        "cards": move.cards,
        "names": [CARD_NAMES[card] for card in move.cards],
        "is_play": isinstance(move, Play),
    }
    if isinstance(move, Play) and move.target:
        seat, pig = move.target
        context |= {
            "target": f"{seat}-{pig}",
            "owner": in_sentences(one.name for one in snapshot.seats)[seat],
            "pig": pig_name(snapshot.view(None).pigs[seat][pig], pig),
        }
    return render(request, "play/advice.html", context)

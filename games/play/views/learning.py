from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST, require_safe

from accounts.visitors import signed_in
from games.bots.reasons import reason_for
from games.matches import snapshots
from games.models import Match
from games.play import hints
from games.play.guide import GUIDE_CARDS, PRETTY_GUIDE_CARDS
from games.play.tips import TIPS
from games.rules import PRETTY, Play
from games.table.reasons import why
from games.table.words import CARD_NAMES, in_sentences, pig_name
from khouki_site.common.htmx import HtmxRequest


@require_safe
def tips(request: HttpRequest) -> HttpResponse:
    return render(request, "play/tips.html", {"tips": TIPS})


@require_safe
def rules(request: HtmxRequest) -> HttpResponse:
    """The full page covers both rulesets. The htmx fragment covers only the table's ruleset."""
    context = {"cards": GUIDE_CARDS, "pretty_cards": PRETTY_GUIDE_CARDS}
    if not request.htmx:
        return render(request, "play/rules.html", context)
    at_pretty_table = request.GET.get("ruleset") == PRETTY.name
    return render(request, "play/rules.html#guide", {**context, "at_pretty_table": at_pretty_table})


@require_POST
def hint(request: HttpRequest, code: str) -> HttpResponse:
    snapshot = snapshots.load(get_object_or_404(Match, code=code))
    user = signed_in(request)
    move = hints.hint(snapshot=snapshot, user=user)
    view = snapshot.view(snapshot.require_seat(user).index)
    names = in_sentences(seat.name for seat in snapshot.seats)
    reason = reason_for(view, move)
    context: dict[str, object] = {
        "reason": why(reason, names, you=True) if reason else None,
        "number": snapshot.match.move_count,
        "cards": move.cards,
        "names": [CARD_NAMES[card] for card in move.cards],
        "is_play": isinstance(move, Play),
    }
    if isinstance(move, Play) and move.target:
        seat, pig = move.target
        context |= {
            "target": f"{seat}-{pig}",
            "owner": names[seat],
            "pig": pig_name(view.pigs[seat][pig], pig),
        }
    return render(request, "play/advice.html", context)

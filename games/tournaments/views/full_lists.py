"""Full standings and table lists, which a large tournament's live page truncates."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from games.tournaments.models import Tournament
from games.tournaments.overview import overview_at


@require_safe
def standings(request: HttpRequest, code: str) -> HttpResponse:
    tournament = get_object_or_404(Tournament, code=code)
    context = {"tournament": tournament, "standings": overview_at(code).standings}
    return render(request, "tournaments/full_list.html", context)


@require_safe
def tables(request: HttpRequest, code: str, number: int) -> HttpResponse:
    tournament = get_object_or_404(Tournament, code=code)
    if not (found := overview_at(code).rounds.get(number)):
        raise Http404
    context = {"tournament": tournament, "number": number, "tables": found}
    return render(request, "tournaments/full_list.html", context)

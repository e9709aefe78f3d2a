"""The panel's page on the rated matches that two players played together."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from accounts.models import User
from accounts.visitors import signed_in
from games.moderation.models import Case
from games.moderation.panel.dossiers import Dossier
from games.moderation.panel.pair_history import history_of
from games.moderation.services.pairs import Pair
from games.review import queue

CASES_SHOWN = 10
REVIEWS_AT_ONCE = 10  # Limited, because players' own review requests share the queue.


def pair_page(request: HttpRequest, one: int, other: int) -> HttpResponse:
    staff = signed_in(request)

    def facts(pair: Pair) -> dict[str, object]:
        cases = Case.objects.for_lists(staff).filter(kind=Case.Kind.THROWING)
        return {
            "history": history_of(pair),
            "cases": cases.filter(subject__in=pair.users)[:CASES_SHOWN],
        }

    return Dossier(request, "pairs", lambda: _pair(staff, one, other), facts).decide_or_show()


@require_POST
def review_pair(request: HttpRequest, one: int, other: int) -> HttpResponse:
    staff = signed_in(request)
    pair = _pair(staff, one, other)
    for match in history_of(pair).unreviewed[:REVIEWS_AT_ONCE]:
        queue.ask_for(match=match, asker=f"staff:{staff.pk}")
    return redirect(pair)


def _pair(staff: User, *ids: int) -> Pair:
    users = [User.objects.filter(pk=pk).first() for pk in set(ids) - {staff.pk}]
    match users:
        case [User() as one, User() as other] if Pair.of(one, other).meetings().exists():
            return Pair.of(one, other)
    raise Http404

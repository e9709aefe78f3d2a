"""The administrators' page of site statistics."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from accounts.visitors import signed_in
from games.figures import periods
from games.figures.graphs import Graphs
from games.moderation.models import Action
from games.moderation.panel.rendering import panel_page
from games.moderation.services import rights


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    rights.ensure_may(signed_in(request), Action.CONTROLS)
    by_week, last = request.GET.get("by") == "week", periods.last_counted_day()
    graphs = Graphs(periods.until(last, by_week=by_week)).all()
    return panel_page(request, "figures", graphs=graphs, by_week=by_week, last=last)

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from accounts.visitors import user_or_new_guest, visitor
from games.path import services
from games.path.forms import TryForm
from games.path.progress import Progress
from games.stages import STAGES
from khouki_site.common.forms import posted


@require_safe
def path_map(request: HttpRequest) -> HttpResponse:
    return render(request, "path/map.html", {"progress": Progress.of(visitor(request))})


@require_http_methods(["GET", "HEAD", "POST"])
def stage(request: HttpRequest, number: int) -> HttpResponse:
    """A GET shows the stage's position and goal. A POST starts it."""
    if (chosen := STAGES.get(number)) is None:
        raise Http404
    if request.method != "POST":
        stop = Progress.of(visitor(request)).at(chosen)
        return render(request, "path/stage.html", {"stage": chosen, "stop": stop})
    giving_up = posted(TryForm, request)["giving_up"]
    if not visitor(request):
        services.ensure_open(chosen, None)  # Check first, so a refusal creates no guest user.
    user = user_or_new_guest(request)
    return redirect(services.begin(user=user, stage=chosen, giving_up=giving_up))

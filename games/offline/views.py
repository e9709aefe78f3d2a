from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import get_language
from django.views.decorators.http import require_safe

from accounts import preferences
from games.offline import pages, single_file
from khouki_site.common.addresses import absolute_url, client_address
from khouki_site.common.admission import file_download, polled
from khouki_site.common.limits import RateLimit

DOWNLOADS = RateLimit("single-file", 120, 10 * 60)


@polled
@require_safe
def game(request: HttpRequest) -> HttpResponse:
    return HttpResponse(page_for(request, pages.GAME))


@polled
@require_safe
def waiting(request: HttpRequest) -> HttpResponse:
    return HttpResponse(page_for(request, pages.WAITING))


@file_download
@require_safe
def download(request: HttpRequest) -> HttpResponse:
    DOWNLOADS.hit(client_address(request))
    page = single_file.for_site(absolute_url(request, reverse("home")), get_language())
    return HttpResponse(page, headers={"Content-Disposition": 'attachment; filename="khouki.html"'})


def page_for(request: HttpRequest, template: str) -> str:
    # In the game, js/offline/preferences.js reads the theme and the text size from cookies.
    looks = {} if template == pages.GAME else preferences.context(request)
    return pages.to_keep(template, get_language(), **looks)

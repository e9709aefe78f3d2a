"""What search engines may list. Any page that is not named here tells them not to."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from games.about.models import Page
from khouki_site.common.htmx import HtmxRequest
from khouki_site.common.middleware import Handler

# A private tournament's page excludes itself, with a <meta>.
LISTED = {"home", "rules", "puzzle", "tournaments", "tournament", "robots", *Page.values}
# Only what is endless or dear to serve. A crawler that may not fetch a match or a profile would
# never read its "noindex", and could list its address. Messengers' previews obey this file too.
NOT_CRAWLED = ("/admin/", "/accounts/", "/replays/?", "/m/*/review/")


@require_safe
def robots_txt(request: HttpRequest) -> HttpResponse:
    rules = "".join(f"Disallow: {path}\n" for path in NOT_CRAWLED)
    return HttpResponse(f"User-agent: *\n{rules}", content_type="text/plain")


def unlisted_by_default(get_response: Handler) -> Handler:
    def middleware(request: HtmxRequest) -> HttpResponse:
        response, route = get_response(request), request.resolver_match
        if route and route.view_name not in LISTED:
            response["X-Robots-Tag"] = "noindex, nofollow"
        return response

    return middleware

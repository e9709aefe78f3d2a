"""Controls search engine indexing. Every view that is not in LISTED is marked "noindex"."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from games.about.models import Page
from khouki_site.common.htmx import HtmxRequest
from khouki_site.common.middleware import Handler

# The URL names that may be indexed. A private tournament opts out with a <meta> tag.
LISTED = {
    "home",
    "rules",
    "path",
    "tips",
    "puzzle",
    "tournaments",
    "tournament",
    "robots",
    *Page.values,
}
# robots.txt bars only pages that are costly or have endless URLs. It allows matches and profiles,
# so that search engines can read their "noindex", and messaging apps can preview their links.
NOT_CRAWLED = ("/admin/", "/accounts/", "/replays/?", "/watch/?", "/m/*/review/")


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

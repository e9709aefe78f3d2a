from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.templatetags.static import static
from django.utils.crypto import constant_time_compare
from django.utils.translation import get_language, get_language_bidi, gettext
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from khouki_site.common import lanes
from khouki_site.common.admission import Route
from khouki_site.common.lanes import Priority
from khouki_site.operations import health
from khouki_site.operations.metrics import page as metrics_page


def _health_report(parts: dict[str, bool]) -> HttpResponse:
    well = all(parts.values())
    report = {part: "ok" if up else "down" for part, up in {"status": well, **parts}.items()}
    if not well and parts["database"] and parts["timekeeper"]:
        report["status"] = "degraded"  # Only Redis is down: matches work, but updates lag.
    return JsonResponse(report, status=200 if well else 503, headers={"Cache-Control": "no-store"})


@Route(lanes.HEALTH, fallback=lambda: _health_report(health.parts_without_the_database()))
@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    return _health_report(health.parts())


@Route(lanes.HEALTH, Priority.POLL)
@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    offered, token = request.headers.get("Authorization", ""), settings.METRICS_TOKEN
    if not (token and constant_time_compare(offered, f"Bearer {token}")):
        raise Http404
    return HttpResponse(metrics_page(), content_type=CONTENT_TYPE_PLAIN_0_0_4)


def manifest(request: HttpRequest) -> HttpResponse:
    icons = [
        {
            "src": static(f"art/icon-{size}.png"),
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": "any maskable",
        }
        for size in (192, 512)
    ]
    app = {
        "name": gettext("Khouki"),
        "lang": get_language(),
        "dir": "rtl" if get_language_bidi() else "ltr",
        "start_url": "/",
        "scope": "/",
        # iOS allows push only in a standalone web app. js/home-screen.js adapts pages to that mode.
        "display": "standalone",
        "background_color": "#fff6e8",
        "theme_color": "#fff6e8",
        "icons": icons,
    }
    return JsonResponse(app, content_type="application/manifest+json")


def favicon(request: HttpRequest) -> HttpResponse:
    return redirect(static("art/icon-192.png"))

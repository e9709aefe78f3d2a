"""What machines ask of the site."""

from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.templatetags.static import static
from django.utils.translation import get_language, gettext


def healthz(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return JsonResponse({"status": "ok"})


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
        "start_url": "/",
        "display": "standalone",
        "background_color": "#fff6e8",
        "theme_color": "#fff6e8",
        "icons": icons,
    }
    return JsonResponse(app, content_type="application/manifest+json")


def favicon(request: HttpRequest) -> HttpResponse:
    return redirect(static("art/icon-192.png"))

import hashlib
import json
import re
from functools import lru_cache

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import get_language
from django.views.decorators.http import require_safe

from accounts import preferences
from games.play.guide import GUIDE_CARDS
from khouki_site.common.admission import polled

SCRIPTS = ["js/worker/offline.js", "js/worker/notifications.js"]
# Files that the offline page loads through CSS or JS, which a scan of its HTML would not find.
INDIRECT_FILES = [
    *(f"art/card-{card}.svg" for card in GUIDE_CARDS),
    *(f"art/{name}.svg" for name in ("pig-clean", "pig-dirty", "barn", "door", "rod")),
    *(f"fonts/Vazirmatn-{weight}.woff2" for weight in ("Regular", "Black")),
    *(f"js/{name}.js" for name in ("backoff", "cookies", "drafts", "page")),
]
# Only files with a content hash in their name are cached offline, because those never go stale.
HASHED_FILE = re.compile(r"/static/[\w/.-]+\.[0-9a-f]{12}\.\w+")


@polled
@require_safe
def script(request: HttpRequest) -> HttpResponse:
    """Serve the service worker. Browsers reinstall it whenever its source changes.

    The source includes a hash of the offline page, which varies by release and user preferences.
    """
    page = _page_for(request)
    files = HASHED_FILE.findall(" ".join([page, *map(static, INDIRECT_FILES)]))
    offline = {"page": reverse("offline"), "files": sorted(set(files))}
    offline["version"] = hashlib.sha256(f"{page}{offline}".encode()).hexdigest()[:12]
    scripts = [static(name) for name in SCRIPTS]
    source = f"self.OFFLINE = {json.dumps(offline)};\nimportScripts(...{json.dumps(scripts)});\n"
    return HttpResponse(source, content_type="text/javascript")


@polled
@require_safe
def offline_page(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_page_for(request))


def _page_for(request: HttpRequest) -> str:
    return _rendered_page(get_language(), **preferences.context(request))


@lru_cache(maxsize=32)
def _rendered_page(language: str, **looks: str) -> str:
    """Render without the request, so that no user data is cached. `language` is a cache key."""
    return render_to_string("offline.html", {"cards": GUIDE_CARDS, **looks})

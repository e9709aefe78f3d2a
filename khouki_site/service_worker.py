import hashlib
import json
from functools import lru_cache

from django.http import HttpRequest, HttpResponse
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.http import require_safe

from games.offline import pages
from games.offline.views import page_for
from khouki_site.common.admission import polled

SCRIPTS = ["js/worker/offline.js", "js/worker/notifications.js"]
# If the site is unreachable, a form posted to (or below) one of these URLs opens the offline game.
FORMS_THAT_START_A_GAME = ["play_bot", "one_phone", "path", "new_table", "quick_match"]


@polled
@require_safe
def script(request: HttpRequest) -> HttpResponse:
    """Serve the service worker. Browsers reinstall it whenever its source changes.

    The source includes a hash of the offline pages, so a new release or preference refreshes them.
    """
    offline = {
        "game": reverse("offline"),
        "waiting": reverse("offline_waiting"),
        "forms": [reverse(name) for name in FORMS_THAT_START_A_GAME],
        "version": _hash(page_for(request, pages.GAME), page_for(request, pages.WAITING)),
    }
    scripts = [static(name) for name in SCRIPTS]
    source = f"self.OFFLINE = {json.dumps(offline)};\nimportScripts(...{json.dumps(scripts)});\n"
    return HttpResponse(source, content_type="text/javascript")


@lru_cache(maxsize=16)
def _hash(*texts: str) -> str:
    return hashlib.sha256("".join(texts).encode()).hexdigest()[:12]

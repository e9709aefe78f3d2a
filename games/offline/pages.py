"""The pages that the service worker caches. Rendered without a request, they hold no user data."""

from functools import lru_cache
from typing import Any

from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.utils import translation
from django.utils.html import json_script
from django.utils.safestring import SafeString
from django.utils.translation import gettext

from accounts.names import LONGEST
from games.matches.deadlines import FAST_BOTS_PAUSE
from games.models.seat import BOT_NAMES
from games.offline import assets, markup
from games.rules import SEAT_COUNTS
from games.table.parts import render_compact

GAME, WAITING = "offline/game.html", "offline/waiting.html"
CHOICES: dict[str, Any] = {
    "levels": BOT_NAMES,
    "sizes": SEAT_COUNTS,
    "seats": range(1, max(SEAT_COUNTS) + 1),
    "longest_name": LONGEST,
}


@lru_cache(maxsize=32)
def to_keep(template: str, language: str, **looks: str) -> str:
    """Render a page, and append the list of static files that the service worker must cache."""
    page = render(template, language, **looks)
    names = assets.needed_by(page)
    # Every new visitor downloads this "no connection" page, so list only its CSS and scripts.
    if template == WAITING:
        names = [name for name in names if name.endswith((".css", ".js"))]
    files = " ".join(map(static, names))
    return f"{page}<!-- Files: {files} -->\n"


def render(template: str, language: str, *, site: str = "", **looks: str) -> str:
    """Pass `site`, the site's address, to render the game for the single-file download."""
    context = CHOICES | looks | {"site": site}
    if template == GAME:
        context["pauses"] = {"usual": settings.BOT_PAUSE, "fast": FAST_BOTS_PAUSE}
        context["texts"] = [_texts(code, site) for code, _name in settings.LANGUAGES]
    with translation.override(language):
        return render_to_string(template, context)


@lru_cache(maxsize=8)
def _texts(language: str, site: str) -> SafeString:
    """The game's text in one language. The page embeds every language, to switch while offline."""
    with translation.override(language):
        texts = markup.exported() | {
            "screens": render_compact("offline/screens.html", CHOICES | {"site": site}),
            "title": f"{gettext('Play offline')} · {gettext('Khouki')}",
            "direction": "rtl" if translation.get_language_bidi() else "ltr",
        }
        return json_script(texts, f"texts-{language}", _CompactEncoder)


class _CompactEncoder(DjangoJSONEncoder):
    """Leaves Persian letters unescaped, so that each takes two bytes instead of six."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.ensure_ascii = False

"""Packs the offline game and every file that it needs into one HTML file."""

import json
import mimetypes
import re
from base64 import b64encode
from functools import lru_cache

from django.utils.html import escape

from games.offline import assets, pages

_SITE = "⟦site⟧"
# Browsers refuse an SVG <use> that points to a data: URL, so the icons are inlined in the page.
_ICON = re.compile(r"/static/art/icons[\w.]+#")
_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' data:; style-src data:; img-src data:; "
    "font-src data:; base-uri 'none'; form-action 'none'"
)


def for_site(address: str, language: str) -> str:
    """Return the offline game as one HTML file that links to the site at `address`.

    `address` is not part of the cache key: it may come from the request, so could flood the cache.
    """
    return _packed(language).replace(_SITE, escape(address))


@lru_cache(maxsize=4)
def _packed(language: str) -> str:
    page = _ICON.sub("#icon-", pages.render(pages.GAME, language, site=_SITE))
    # Relative imports fail in a module loaded from a data: URL, so an import map resolves them.
    modules = {name: _data_address(name) for name in assets.needed_by(page) if _is_script(name)}
    page = assets.ADDRESS.sub(lambda found: _data_address(assets.name_in(found)), page)
    head = (
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        f'<script type="importmap">{json.dumps({"imports": modules})}</script>\n'
    )
    icons = assets.content_of("art/icons.svg").decode().replace(' id="', ' id="icon-')
    licence = escape(assets.content_of("fonts/OFL.txt").decode())
    end = f'<div class="unseen" aria-hidden="true">{icons}</div><pre hidden>{licence}</pre>\n'
    return page.replace("<title>", f"{head}<title>", 1).replace("</body>", f"{end}</body>")


def _data_address(name: str) -> str:
    # A script's imports become names in the import map. A stylesheet's url()s become data: URLs.
    content = assets.with_references_replaced(name, str if _is_script(name) else _data_address)
    kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
    return f"data:{kind};charset=utf-8;base64,{b64encode(content).decode()}"


def _is_script(name: str) -> bool:
    return name.endswith(".js")

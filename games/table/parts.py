"""The partials of table/parts.html, without their indentation: updates travel uncompressed."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from django.template.loader import render_to_string
from django.utils.html import conditional_escape
from django.utils.safestring import SafeString

_HOLE = "\0"


def render(part: str, **context: object) -> SafeString:
    html = render_to_string(f"table/parts.html#{part}", context)
    return SafeString(" ".join(html.split()).replace("> <", "><"))


def fill(part: str, language: str, values: Mapping[str, Any], **shape: Any) -> SafeString:
    """Like `render`, for what is drawn at every move.

    The template runs once for each language and `shape`, and leaves holes for the `values`.
    So it may print those, but not test them.
    """
    pieces = list(_compiled(part, language, tuple(values), **shape))
    pieces[1::2] = [conditional_escape(values[name]) for name in pieces[1::2]]
    return SafeString("".join(pieces))


@lru_cache(maxsize=1024)
def _compiled(part: str, language: str, holes: tuple[str, ...], **shape: Any) -> tuple[str, ...]:
    """Text, the name of a hole, text, and so on."""
    markers = {name: f"{_HOLE}{name}{_HOLE}" for name in holes}
    return tuple(render(part, **markers, **shape).split(_HOLE))

"""The partials of table/parts.html. A move changes few of them, so they are cached."""

from collections.abc import Hashable, Mapping
from functools import lru_cache

from django.template.loader import render_to_string
from django.utils import translation
from django.utils.html import escape
from django.utils.safestring import SafeString


@lru_cache(maxsize=8192, typed=True)
def part(name: str, language: str, /, **context: Hashable) -> SafeString:
    """Without its indentation, because updates travel uncompressed."""
    with translation.override(language):
        html = render_to_string(f"table/parts.html#{name}", context)
    return SafeString(" ".join(html.split()).replace("> <", "><"))


def data_attributes(facts: Mapping[str, object]) -> SafeString:
    attributes = (f'data-{name}="{escape(value)}"' for name, value in facts.items())
    return SafeString(" ".join(attributes))


def whole_table(
    facts: SafeString, me: int | None, board: SafeString, dock: SafeString
) -> SafeString:
    """The element round the parts. It differs at every move, so a template would be run afresh."""
    return SafeString(
        f'<div id="table" class="table" data-table {facts} data-me="{"" if me is None else me}">'
        f'<div class="seats">{board}</div>{dock}</div>'
    )

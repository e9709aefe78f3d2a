"""Renders the partials of table/parts.html. They are cached, as a move changes few of them."""

from collections.abc import Hashable, Mapping
from functools import lru_cache
from html import escape

from django.template.loader import render_to_string
from django.utils import translation
from django.utils.safestring import SafeString

from khouki_site.common.template_tags import bdi

# Stands for a player's name in a part, so that all tables can share the part. See `with_name`.
ANY_NAME = "\N{OBJECT REPLACEMENT CHARACTER}"

name_html = lru_cache(maxsize=8192, typed=True)(bdi)


@lru_cache(maxsize=8192, typed=True)
def part(
    name: str, language: str, /, *, template: str = "table/parts.html", **context: Hashable
) -> SafeString:
    """Render a partial without its indentation, because socket messages are not compressed."""
    with translation.override(language):
        return SafeString(render_compact(f"{template}#{name}", context).replace("> <", "><"))


def with_name(html: SafeString, name: str) -> SafeString:
    """Put a name into a part that was rendered with ANY_NAME."""
    return SafeString(html.replace(name_html(ANY_NAME), name_html(name)))


def render_compact(template: str, context: Mapping[str, object]) -> SafeString:
    """Render a template with each run of whitespace collapsed to one space."""
    return SafeString(" ".join(render_to_string(template, context).split()))


def data_attributes(facts: Mapping[str, object]) -> SafeString:
    attributes = (f'data-{name}="{escape(str(value))}"' for name, value in facts.items())
    return SafeString(" ".join(attributes))

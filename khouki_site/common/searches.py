"""Parses text pasted into a search box: links, @names, and the punctuation around them."""

import re
from contextlib import suppress
from urllib.parse import unquote

from django.urls import Resolver404, resolve

from khouki_site.common.persian import tidy

LONGEST_PASTE = 300
MOST_LINKS, MOST_STEPS = 5, 4  # Limited, as each path segment of each link costs a resolve() call.

_PUNCTUATION = " @\"'«»“”‘’<>.,:;!?،؛؟"
_PATH = re.compile(r"(?<![/:])/(?!/)[^\s?#،؟]+")


def linked(text: str) -> dict[str, str]:
    """Return the URL kwargs (such as a match's `code`) of a link in the text. Ignores the host."""
    for path in _PATH.findall(tidy(text[:LONGEST_PASTE]))[:MOST_LINKS]:
        steps = [_trimmed(step) for step in unquote(path).strip("/").split("/")[:MOST_STEPS]]
        # Try the shortest path first, so that stray text at the end of the link is ignored.
        for count in range(1, len(steps) + 1):
            with suppress(Resolver404):
                if arguments := resolve(f"/{'/'.join(steps[:count])}/").kwargs:
                    return {key: str(value) for key, value in arguments.items()}
    return {}


def sought_name(text: str) -> str:
    return linked(text).get("name") or _trimmed(text)


def _trimmed(text: str) -> str:
    text = tidy(text).strip(_PUNCTUATION)
    return text if "(" in text else text.rstrip(_PUNCTUATION + ")]")

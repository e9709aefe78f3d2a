"""Marks up user text that mixes Persian and Latin, so that browsers do not reorder it."""

import re

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

_PERSIAN_WORD = re.compile(r"[\u0621-\u065f\u066e-\u06d5][\u0621-\u065f\u066e-\u06d5\u200c]*")
_LATIN_WORD = re.compile(r"[A-Za-z][!-~]*")
_ARABIC_SCRIPT = re.compile(r"[\u0600-\u06ff]")
# These two patterns find text to force left-to-right. Inside Persian text, a browser would
# otherwise show "@sara" as "sara@", and the phone number "0912 345 6789" as "6789 345 0912".
_HANDLE_OR_LINK = (
    r"(?<![\w@#/.-])(?=[A-Za-z0-9.-]*(?:[@#_/]|:/))(?=[0-9@#_/.-]*[A-Za-z])[!-~]*[A-Za-z0-9_/]"
)
_LONG_NUMBER = (
    r"(?<!\d)(?<!\d[:/])\+?(?:\(\+?\d+\) ?)?(?:\d(?:[ -]?\(\d+\))?[ -]?){6,}\d(?![:/]?\d)"
)
_LEFT_TO_RIGHT = re.compile(f"({_HANDLE_OR_LINK}|{_LONG_NUMBER})")
_BETWEEN_ISOLATES = re.compile("\N{FIRST STRONG ISOLATE}(.*?)\N{POP DIRECTIONAL ISOLATE}")


def isolated(text: str, *, tag: str = "bdi") -> SafeString:
    """Escape the text, and wrap each line in a `tag` element with its own text direction."""
    if "\n" in text:
        return SafeString("<br>\n".join(isolated(line, tag=tag) for line in text.splitlines()))
    if not _ARABIC_SCRIPT.search(text):
        return _element(tag, "auto", text)
    pieces = (
        (format_html('<bdo dir="ltr">{}</bdo>', piece) if index % 2 else piece,)
        for index, piece in enumerate(_LEFT_TO_RIGHT.split(text))
    )
    return _element(tag, _direction(text), format_html_join("", "{}", pieces))


def with_bdi(sentence: str) -> SafeString:
    """Escape a sentence, and turn each part that `bidi_isolated` marked into a <bdi>."""
    pieces = enumerate(_BETWEEN_ISOLATES.split(str(sentence)))
    return format_html_join("", "{}", ((isolated(one) if at % 2 else one,) for at, one in pieces))


def _direction(text: str) -> str:
    """Return the `dir` value for mixed Persian and Latin text: the direction of most words.

    dir="auto" goes by the first word alone, which is often a name in the other script.
    """
    persian, latin = len(_PERSIAN_WORD.findall(text)), len(_LATIN_WORD.findall(text))
    if not persian or not latin or persian == latin:
        return "auto"
    return "rtl" if persian > latin else "ltr"


def _element(tag: str, direction: str, content: str) -> SafeString:
    if tag != "bdi":
        return format_html('<{0} dir="{1}">{2}</{0}>', tag, direction, content)
    # A browser's translator must leave names alone, as many are also ordinary words.
    if direction == "auto":
        return format_html('<bdi translate="no">{}</bdi>', content)
    return format_html('<bdi translate="no" dir="{}">{}</bdi>', direction, content)

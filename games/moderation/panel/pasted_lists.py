"""Reads a list of words as people type it, or paste it from a document, a sheet or a program."""

import re

from khouki_site.common.persian import tidy

_SEPARATOR = re.compile(r"[,،٬，、;؛|/\\\t•·▪◦]|\s[-–—]+\s|(?<=\w\w)\.\s|[\"”»]\s+[\"“«]")
_NUMBERING = re.compile(r"(?<!\S)\(?\d{1,4}\s?[.)\-–:٫](?!\d)")
# From the first letter to the last, without bullets, quotes, brackets and full stops.
_ENTRY = re.compile(r"[^\W_](?:.*[^\W_])?")


def entries(text: str) -> list[str]:
    """The words and phrases, in their order. Spaces alone do not part them."""
    lines = (_NUMBERING.sub(",", line) for line in text.splitlines())
    pieces = [tidy(piece) for line in lines for piece in _SEPARATOR.split(line)]
    found = [entry[0] for piece in pieces if (entry := _ENTRY.search(piece))]
    # Numbers among words are a spreadsheet's row numbers. On their own, they are meant.
    return [entry for entry in found if not entry.isdecimal()] or found


def may_be_spaced_apart(listed: list[str]) -> bool:
    """Whether the entries could as well be rows of words with only spaces between them."""
    lengths = [sum(len(word) > 1 for word in entry.split()) for entry in listed]
    return max(lengths) >= 3 and min(lengths[:-1] or lengths) >= 3

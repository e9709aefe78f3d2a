"""Parses a list of words that was typed, or pasted from a document, a spreadsheet or code."""

import re

from khouki_site.common.persian import tidy

_SEPARATOR = re.compile(r"[,،٬，、;؛|/\\\t•·▪◦]|\s[-–—]+\s|(?<=\w\w)\.\s|[\"”»]\s+[\"“«]")
_NUMBERING = re.compile(r"(?<!\S)\(?\d{1,4}\s?[.)\-–:٫](?!\d)")
# Matches from the first letter or digit to the last, dropping bullets, quotes and punctuation.
_ENTRY = re.compile(r"[^\W_](?:.*[^\W_])?")


def entries(text: str) -> list[str]:
    """Split the text into words and phrases, in order. A space alone is not a separator."""
    lines = (_NUMBERING.sub(",", line) for line in text.splitlines())
    pieces = [tidy(piece) for line in lines for piece in _SEPARATOR.split(line)]
    found = [entry[0] for piece in pieces if (entry := _ENTRY.search(piece))]
    # Drop bare numbers as spreadsheet row numbers, unless the list contains nothing else.
    return [entry for entry in found if not entry.isdecimal()] or found


def may_be_spaced_apart(listed: list[str]) -> bool:
    """Whether the entries look like rows of space-separated words rather than phrases."""
    lengths = [sum(len(word) > 1 for word in entry.split()) for entry in listed]
    return max(lengths) >= 3 and min(lengths[:-1] or lengths) >= 3

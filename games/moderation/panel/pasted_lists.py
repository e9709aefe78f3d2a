"""Splits pasted text into entries for the word list, which a moderator checks before saving."""

import re

from khouki_site.common.persian import tidy

_NUMBER_OR_BULLET = re.compile(r"^(?:\(?\d{1,4}(?: ?[.)/\-–ـ]| )|[-–*•] )")
_SEPARATOR = re.compile(r"[,،;؛|]")
_AROUND_AN_ENTRY = " .\"'«»“”[]"


def entries(text: str) -> list[str]:
    lines = (line.replace("\t", " , ") for line in text.splitlines())
    unnumbered = (_NUMBER_OR_BULLET.sub("", tidy(line)) for line in lines)
    pieces = (piece for line in unnumbered for piece in _SEPARATOR.split(line))
    return [entry for piece in pieces if (entry := piece.strip(_AROUND_AN_ENTRY))]

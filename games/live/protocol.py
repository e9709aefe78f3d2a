"""Parses a move that a page has sent, over a socket or in a POST."""

import json
from typing import Any

from django.utils.translation import gettext_lazy as _

from games.rules import MalformedMove, Move, move_from_json
from games.rules.moves import is_integer
from khouki_site.common.refusals import Invalid

LONGEST_MESSAGE = 1024


class NotAMove(Invalid):
    reason = _("That is not a move. Reload the page and try again.")


def json_object(text: str | None) -> dict[str, Any]:
    if text is None or len(text) > LONGEST_MESSAGE:
        raise NotAMove
    try:
        message = json.loads(text)
    except (ValueError, RecursionError):
        raise NotAMove from None
    if not isinstance(message, dict):
        raise NotAMove
    return message


def numbered_move(message: dict[str, Any]) -> tuple[int, Move]:
    """Return the number of moves that the sender had seen, and their move."""
    if not is_integer(number := message.get("number")):
        raise NotAMove
    try:
        return number, move_from_json(message.get("move"))
    except MalformedMove:
        raise NotAMove from None

"""Sends a move inside its group message, so other processes can show it without a query."""

from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from datetime import datetime
from operator import is_
from typing import Any

from django.conf import settings

from games.matches import snapshots
from games.matches.snapshots import Snapshot
from games.rules import move_from_json, move_to_json

_TIMES = ("turn_started_at", "deadline")


def describe(before: Snapshot, after: Snapshot, changed: Mapping[str, Any]) -> dict[str, Any]:
    """Serialise the change for other processes, if it is one move and nothing else.

    Return {} for any other change, or without Redis, as there are then no other processes.
    """
    is_ordinary = (
        settings.REDIS_URL
        and changed.keys() == {"move_count", *_TIMES}
        and len(after.moved_by) == len(before.moved_by) + 1
        and all(map(is_, before.seats, after.seats))
    )
    if not is_ordinary or after._game is None:
        return {}
    times = {name: changed[name] and changed[name].isoformat() for name in _TIMES}
    return {"move": move_to_json(after._game.history[-1].move), "by": after.moved_by[-1], **times}


def apply(match_id: int, version: int, relayed: Mapping[str, Any]) -> None:
    """Apply a relayed move to this process's cached snapshot, if that is one version behind."""
    known = snapshots.cached(match_id)
    if not (known and known._game and known.match.version == version - 1):
        return
    match = copy(known.match)
    match.version, match.move_count = version, match.move_count + 1
    for name in _TIMES:
        setattr(match, name, relayed[name] and datetime.fromisoformat(relayed[name]))
    game = known._game.after(move_from_json(relayed["move"]))
    snapshots.cache(
        replace(known, match=match, _game=game, moved_by=(*known.moved_by, relayed["by"]))
    )

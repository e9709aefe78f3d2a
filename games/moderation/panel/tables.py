"""Template context for a match in the admin site. Staff see only the cards a spectator sees."""

from typing import Any

from django.utils.translation import get_language

from games.matches import snapshots
from games.models import Match
from games.table.board import Board, Player, move_list


def table_facts(match: Match | None) -> dict[str, Any]:
    if match is None:
        return {}
    snapshot = snapshots.load(match)
    facts: dict[str, Any] = {
        "match": match,
        "seats": [(seat, "") for seat in snapshot.seats],
    }
    if match.first is not None:
        view, players = snapshot.view(None), Player.all_at(snapshot.seats)
        board = Board.of(view, players, snapshot.moved_by, get_language())
        facts["seats"] = list(zip(snapshot.seats, board.seats, strict=True))
        facts["moves"] = move_list(view, players, snapshot.moved_by, get_language())
    return facts

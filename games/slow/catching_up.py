"""Renders the moves made since a player's last move, for their page to animate."""

from django.utils.translation import get_language

from games.matches import snapshots
from games.matches.snapshots import Snapshot
from games.models import Match, Seat
from games.table import frames
from games.table.board import Board, Player
from games.table.facts import markers
from games.table.parts import data_attributes, part

# The most moves to replay: 3 rounds of 6 seats, as 3 timeouts in a row cost a player their seat.
MOST_MOVES = 18


def missed_tables(snapshot: Snapshot, seat: Seat) -> list[frames.Blocks]:
    """Render the table as a spectator saw it before each move that the player missed."""
    if not snapshot.moved_by:
        return []
    players = Player.all_at(snapshot.seats)
    dock, tables = part("catching_up", get_language()), []
    for view in snapshots.earlier_views(snapshot, since=_first_missed(snapshot, seat)):
        facts = markers(snapshot) | {
            "state": Match.State.PLAYING,
            "move": len(view.history),
            "size": len(players),
            "ruleset": snapshot.match.ruleset,
        }
        board = Board.of(view, players, snapshot.moved_by, get_language()).seen_from(seat.index)
        tables.append(frames.table(data_attributes(facts), seat.index, board, [dock]))
    return tables


def _first_missed(snapshot: Snapshot, seat: Seat) -> int:
    """Return the index of the first missed move. Automatic moves for the player count as missed."""
    history = snapshot.view(None).history
    own = {other.index for other in snapshot.on_phone_with(seat)}
    seen = (
        number
        for number, (turn, by) in enumerate(zip(history, snapshot.moved_by, strict=True), start=1)
        if turn.seat in own and not by
    )
    return max([*seen, len(history) - MOST_MOVES, 0])

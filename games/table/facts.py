"""The `data-*` attributes of a table's element, which tell the page's scripts about the match."""

from games.matches import deadlines
from games.matches.snapshots import Snapshot
from games.models import Match
from khouki_site.common.dates import milliseconds


def of_match(snapshot: Snapshot) -> dict[str, object]:
    match = snapshot.match
    return {
        "state": Match.State.FINISHED if match.state == Match.State.CLOSED else match.state,
        "move": match.move_count,
        "version": match.version,
        "size": match.size,
        "ruleset": match.ruleset,
        **markers(snapshot),
    }


def markers(snapshot: Snapshot) -> dict[str, object]:
    """Return values whose change makes a page refetch its controls (the panel) or its deadline."""
    match = snapshot.match
    # Count the writes that can change the panel: all but moves and adjustments to the turn clock.
    # One write can both save a timed-out move and remove its player, so count leavers as well.
    writes = match.version - match.move_count - match.clock_shifts
    others = f"{writes}.{sum(seat.has_left for seat in snapshot.seats)}"
    found: dict[str, object] = {"stamp-panel": f"{match.state}.{others}"}
    if match.is_slow:
        found["stamp-deadline"] = match.version
    return found


def of_turn(snapshot: Snapshot, turn: int) -> dict[str, object]:
    """Return whose turn it is, and when their clock runs out or a bot may move for them."""
    match, on_turn = snapshot.match, snapshot.seats[turn]
    if not (match.deadline and match.turn_started_at):
        return {}
    facts: dict[str, object] = {"turn": turn}
    if match.is_slow:
        pass  # A slow match's deadline is fetched separately, in the reader's time zone.
    elif seconds := deadlines.seconds_to_move(match, on_turn):
        facts |= {"clock": seconds, "deadline": milliseconds(match.deadline)}
        if on_turn.hurried_moves:
            facts["hurried"] = on_turn.hurried_moves
    elif not snapshot.is_solo and not on_turn.played_by_bot:
        facts["idle-from"] = milliseconds(match.turn_started_at + deadlines.IDLE_AFTER)
        if match.policy.part_of_an_evening:
            facts["away-from"] = milliseconds(match.turn_started_at + deadlines.AWAY_AFTER)
    return facts

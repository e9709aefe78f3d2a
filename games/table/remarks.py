"""Picks what a bot says. It depends only on the moves, so every viewer reads the same words."""

from collections.abc import Sequence
from typing import NamedTuple

from games.models import Seat
from games.models.bot_characters import character_index
from games.rules import Card, Play, Turn, View
from games.table.bot_lines import LINES, Lines
from games.table.moods import last_round, washed_by

# Each card that can be played against a rival's pig, and the card that undoes it.
UNDONE_BY = {
    Card.WASH: Card.MUD,
    Card.LIGHTNING: Card.BARN,
    Card.BEAUTY: Card.DASH,
    Card.DASH: Card.BEAUTY,
}
# Bots react to only five moves in every seven. No table has seven seats, so the skipped moves do
# not always belong to the same players.
TALKATIVE, CYCLE = 5, 7


class Remark(NamedTuple):
    bot: Seat
    words: str


def latest(view: View, seats: Sequence[Seat], *, since: int) -> Remark | None:
    """Return the last round's newest remark, ignoring the match's first `since` moves.

    A remark lasts a round, so that a player can read it during their turn.
    """
    if view.winner is not None:
        winner = seats[view.winner]
        return Remark(winner, str(_lines_of(winner).wins)) if winner.bot else None
    for at in last_round(view):
        if at < since or at % CYCLE >= TALKATIVE:
            continue
        turn = view.history[at]
        for earlier in view.history[max(at - len(seats) + 1, since) : at]:
            if (bot := seats[earlier.seat]).bot and _answers(turn, earlier):
                return Remark(bot, str(_lines_of(bot).answered))
        for seat, _pig in washed_by(view, at):
            if (bot := seats[seat]).bot and seat != turn.seat:
                lines = _lines_of(bot).washed
                return Remark(bot, str(lines[at // CYCLE % len(lines)]))
    return None


def _answers(turn: Turn, earlier: Turn) -> bool:
    """Whether `earlier` attacked this turn's player, who now undoes the attack or returns it."""
    move, attack = turn.move, earlier.move
    if not (isinstance(move, Play) and isinstance(attack, Play)):
        return False
    if attack.card not in UNDONE_BY or attack.seat != turn.seat or earlier.seat == turn.seat:
        return False
    undoes = move.card == UNDONE_BY[attack.card] and move.target == attack.target
    return undoes or move.seat == earlier.seat


def _lines_of(bot: Seat) -> Lines:
    return LINES[bot.bot][character_index(bot.bot, bot.bot_number)]

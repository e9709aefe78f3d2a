"""Feats: extra goals in a farm path stage. A win earns one star, and each feat adds another."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from games.rules import Card, Exchange, Game, Move, Pig, Play
from games.rules.reasons import gettext_noop as _

PLAYER = 0  # The player's seat in every stage.

Games = Sequence[Game]  # The game at a stage's starting position, and after each later move.


class Feat(NamedTuple):
    sentence: str  # Describes the goal to the player. Any %(count)s is filled with `number`.
    holds: Callable[[Games], bool]
    number: int = 0
    counts_turns: bool = False


def within(turns: int) -> Feat:
    """Counts moves as turns, so it suits only the classic ruleset, where a turn is one move."""
    sentence = _("Win in %(count)s turns or fewer")
    return Feat(sentence, lambda games: len(_own_moves(games)) <= turns, turns, counts_turns=True)


def ahead_by(clean: int) -> Feat:
    def holds(games: Games) -> bool:
        rivals = games[-1].pigs[PLAYER + 1 :]
        return all(sum(not pig.dirty for pig in row) >= clean for row in rivals)

    return Feat(_("Leave each rival %(count)s clean pigs or more"), holds, clean)


def _playing(card: Card, times: int = 1) -> Callable[[Games], bool]:
    return lambda games: sum(_plays(move, card) for move in _own_moves(games)) >= times


def _without_rain(games: Games) -> bool:
    return not any(_plays(game.history[-1].move, Card.RAIN) for game in games[1:])


def _without_exchanging(games: Games) -> bool:
    return not any(isinstance(move, Exchange) for move in _own_moves(games))


def _never_washed(games: Games) -> bool:
    return not any(before.dirty and not after.dirty for before, after in _own_pigs(games))


def _own_moves(games: Games) -> list[Move]:
    return [move for seat, move in games[-1].history[len(games[0].history) :] if seat == PLAYER]


def _own_pigs(games: Games) -> Iterator[tuple[Pig, Pig]]:
    """Yield each of the player's pigs before and after each move."""
    for before, after in pairwise(games):
        yield from zip(before.pigs[PLAYER], after.pigs[PLAYER], strict=True)


def _plays(move: Move, card: Card) -> bool:
    return isinstance(move, Play) and move.card is card


_SAFE = Pig(dirty=True, barn=True, door=True, rod=True)

BEFORE_THE_RAIN = Feat(_("Win before any rain falls"), _without_rain)
NEVER_WASHED = Feat(_("Let none of your pigs be washed"), _never_washed)
NO_EXCHANGE = Feat(_("Win without exchanging"), _without_exchanging)
STRIKE = Feat(_("Burn down a barn"), _playing(Card.LIGHTNING))
MAKE_IT_RAIN = Feat(_("Play a rain card"), _playing(Card.RAIN))
WASH_TWICE = Feat(_("Play two pig washes"), _playing(Card.WASH, 2))
SHUT_A_DOOR = Feat(_("Put a door on a barn"), _playing(Card.DOOR))
LUCKY_BIRD = Feat(_("Play a lucky bird"), _playing(Card.BIRD))
DASH = Feat(_("Make a pig lose its hat"), _playing(Card.DASH))
SAFE_PIG = Feat(
    _("End with mud, barn, door and rod on one pig"), lambda games: _SAFE in games[-1].pigs[PLAYER]
)
ALL_PRETTY = Feat(
    _("Win with pretty pigs"), lambda games: all(pig.pretty for pig in games[-1].pigs[PLAYER])
)
ALL_MUDDY = Feat(_("Win with muddy pigs"), lambda games: not ALL_PRETTY.holds(games))

"""Measures how much each strategy tip raises the win rate, by simulating games both ways.

A tip is tested wherever it applies, whether or not the expert bot would follow it there.
"""

from collections.abc import Callable, Iterator
from random import Random

from games.bots.arena import play_game
from games.bots.levels import Level
from games.bots.playouts import wins
from games.bots.reasons.facts import Facts
from games.bots.sight import winning_move
from games.bots.tips import Tip
from games.rules import SEAT_COUNTS, Card, Exchange, Move, Pig, Play, view

# A pair of (move that follows a tip, move that ignores it). Either is None if unavailable.
Choice = tuple[Move | None, Move | None]


def chances_with_and_without(tip: Tip, playouts: int, rng: Random) -> Iterator[tuple[float, float]]:
    """Yield win rates (following the tip, ignoring it) endlessly, from one position per game."""
    while True:
        *games, _ = play_game([Level.EXPERT] * rng.choice(SEAT_COUNTS), rng)
        views = (view(game, game.turn) for game in games)
        choices = ((seen, _CHOICES[tip](Facts(seen))) for seen in views if not winning_move(seen))
        fitting = [(seen, [good, bad]) for seen, (good, bad) in choices if good and bad]
        if fitting:
            seen, moves = rng.choice(fitting)
            following, otherwise = wins(seen, moves, playouts, rng.getrandbits(64)).mean(axis=1)
            yield float(following), float(otherwise)


def _stop_the_next_player(facts: Facts) -> Choice:
    washes = [play for play in _plays(facts, Card.WASH) if play.seat == facts.rivals[0]]
    wash = next(iter(washes), None) if facts.rivals[0] in facts.threats else None
    return wash, _on(facts, Card.MUD, lambda pig: pig.barn) or _on(facts, Card.MUD)


def _mud_in_a_barn(facts: Facts) -> Choice:
    return _on(facts, Card.MUD, lambda pig: pig.barn), _mud_in_the_open(facts)


def _barn_before_more_mud(facts: Facts) -> Choice:
    return _on(facts, Card.BARN, lambda pig: pig.dirty), _mud_in_the_open(facts)


def _rain_before_mud(facts: Facts) -> Choice:
    free = not facts.exposed(facts.seat) and facts.exposed(*facts.rivals) >= 2
    return next(_plays(facts, Card.RAIN), None) if free else None, _mud_in_the_open(facts)


def _exchange_for_the_last_mud(facts: Facts) -> Choice:
    exchange = Exchange(facts.hand) if facts.clean(facts.seat) == 1 else None
    return exchange, _on(facts, Card.DOOR) or _on(facts, Card.ROD)


def _mud_in_the_open(facts: Facts) -> Play | None:
    return _on(facts, Card.MUD, lambda pig: not pig.barn)


def _on(facts: Facts, card: Card, fits: Callable[[Pig], bool] = lambda pig: True) -> Play | None:
    return next((play for play in _plays(facts, card) if fits(facts.target(play)[1])), None)


def _plays(facts: Facts, card: Card) -> Iterator[Play]:
    return (move for move in facts.view.legal if isinstance(move, Play) and move.card is card)


_CHOICES = {
    Tip.STOP_THE_NEXT_PLAYER: _stop_the_next_player,
    Tip.MUD_IN_A_BARN: _mud_in_a_barn,
    Tip.BARN_BEFORE_MORE_MUD: _barn_before_more_mud,
    Tip.RAIN_BEFORE_MUD: _rain_before_mud,
    Tip.EXCHANGE_FOR_THE_LAST_MUD: _exchange_for_the_last_mud,
}

"""How exported tables name a move, whatever its target. js/offline/referee.js does the same."""

from functools import cache
from itertools import combinations_with_replacement

from games.rules import HAND_SIZE, Exchange, Move, Play, Ruleset


def move_key(move: Move) -> str:
    return " ".join(["exchange" if isinstance(move, Exchange) else "play", *move.cards])


@cache
def every_move(ruleset: Ruleset) -> list[Move]:
    """One move for each key, in the order of `legal_moves`. Any target is seat 1's first pig."""
    return [
        *(Play(card, 1, 0) if card.needs_target else Play(card) for card in ruleset.cards),
        *(
            Exchange(cards)
            for size in range(1, HAND_SIZE + 1)
            for cards in combinations_with_replacement(ruleset.cards, size)
        ),
    ]

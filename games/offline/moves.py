"""Keys for moves in the exported data, ignoring targets. js/offline/referee.js builds the same."""

from functools import cache
from itertools import combinations_with_replacement

from games.rules import HAND_SIZE, Exchange, Move, Play, Ruleset


def move_key(move: Move) -> str:
    return " ".join(["exchange" if isinstance(move, Exchange) else "play", *move.cards])


@cache
def every_move(ruleset: Ruleset) -> list[Move]:
    """Return an example of each play and exchange, ordered as `legal_moves` orders them.

    A card that needs a target is aimed at seat 1's first pig, as `move_key` ignores the target.
    """
    return [
        *(Play(card, 1, 0) if card.needs_target else Play(card) for card in ruleset.cards),
        *(
            Exchange(cards)
            for size in range(1, HAND_SIZE + 1)
            for cards in combinations_with_replacement(ruleset.cards, size)
        ),
    ]

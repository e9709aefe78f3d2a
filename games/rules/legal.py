"""Legal moves and their effects. They depend only on what the moving seat can see."""

from functools import cache
from itertools import combinations

from games.rules.cards import Card, Cards
from games.rules.errors import Fault, IllegalMove
from games.rules.moves import Exchange, Move, Play
from games.rules.pigs import Pigs, can_take, rained_on, struck


def targets(pigs: Pigs, seat: int, card: Card) -> tuple[tuple[int, int], ...]:
    return tuple(
        (owner, index)
        for owner, row in enumerate(pigs)
        for index, pig in enumerate(row)
        if can_take(pig, card, own=owner == seat)
    )


def legal_moves(pigs: Pigs, seat: int, hand: Cards) -> tuple[Move, ...]:
    """Each distinct move once: the plays, then the exchanges."""
    plays: list[Move] = []
    for card in dict.fromkeys(hand):
        if card is Card.RAIN:
            plays.append(Play(card))
        plays += (Play(card, *target) for target in targets(pigs, seat, card))
    return (*plays, *_exchanges(hand))


def outcome(pigs: Pigs, seat: int, move: Move) -> tuple[Pigs, Cards]:
    """The pigs after a seat's move, and the cards that it discards. Raises IllegalMove."""
    if isinstance(move, Exchange):
        return pigs, move.cards
    if move.target is None:
        return rained_on(pigs), move.cards
    owner, index = move.target
    if not (0 <= owner < len(pigs) and 0 <= index < len(pigs[owner])):
        raise IllegalMove(Fault.NO_SUCH_PIG)
    row = pigs[owner]
    if not can_take(row[index], move.card, own=owner == seat):
        raise IllegalMove(Fault.WRONG_TARGET)
    pig, discarded = struck(row[index], move.card)
    row = (*row[:index], pig, *row[index + 1 :])
    return (*pigs[:owner], row, *pigs[owner + 1 :]), discarded


def without(hand: Cards, cards: Cards) -> Cards:
    kept = list(hand)
    for card in cards:
        if card not in kept:
            raise IllegalMove(Fault.NOT_IN_HAND)
        kept.remove(card)
    return tuple(kept)


@cache
def _exchanges(hand: Cards) -> tuple[Exchange, ...]:
    sizes = range(1, len(hand) + 1)
    return tuple(dict.fromkeys(Exchange(c) for size in sizes for c in combinations(hand, size)))

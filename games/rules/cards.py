from collections.abc import Iterable
from enum import StrEnum


class Card(StrEnum):
    """The seven cards, in canonical order."""

    MUD = "mud"
    RAIN = "rain"
    BARN = "barn"
    WASH = "wash"
    DOOR = "door"
    LIGHTNING = "lightning"
    ROD = "rod"


Cards = tuple[Card, ...]

CARD_COUNTS = {
    Card.MUD: 21,
    Card.RAIN: 4,
    Card.BARN: 12,
    Card.WASH: 8,
    Card.DOOR: 4,
    Card.LIGHTNING: 4,
    Card.ROD: 4,
}
DECK: Cards = tuple(card for card, count in CARD_COUNTS.items() for _ in range(count))
HAND_SIZE = 3

_RANK = {card: rank for rank, card in enumerate(Card)}


def in_order(cards: Iterable[Card]) -> Cards:
    return tuple(sorted(cards, key=_RANK.__getitem__))

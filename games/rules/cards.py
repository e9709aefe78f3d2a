from collections.abc import Iterable
from enum import StrEnum


class Card(StrEnum):
    """Every kind of card, in canonical order. `Ruleset.cards` lists the kinds one ruleset uses."""

    MUD = "mud"
    RAIN = "rain"
    BARN = "barn"
    WASH = "wash"
    DOOR = "door"
    LIGHTNING = "lightning"
    ROD = "rod"
    BEAUTY = "beauty"
    DASH = "dash"
    BIRD = "bird"

    @property
    def needs_target(self) -> bool:
        return self not in _WITHOUT_TARGET


Cards = tuple[Card, ...]

HAND_SIZE = 3

_WITHOUT_TARGET = {Card.RAIN, Card.BIRD}
_RANK = {card: rank for rank, card in enumerate(Card)}


def in_order(cards: Iterable[Card]) -> Cards:
    return tuple(sorted(cards, key=_RANK.__getitem__))

"""The move types (Play and Exchange), and their conversion to and from JSON."""

import reprlib
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeGuard

from games.rules.cards import HAND_SIZE, Card, Cards, in_order
from games.rules.errors import MalformedMove
from games.rules.reasons import Reason
from games.rules.reasons import gettext_noop as _


@dataclass(frozen=True, slots=True)
class Play:
    card: Card
    seat: int | None = None
    pig: int | None = None

    def __post_init__(self) -> None:
        if not self.card.needs_target:
            if self.seat is not None or self.pig is not None:
                raise MalformedMove(Reason(_("%(card)s takes no target"), card=self.card))
        elif self.target is None:
            raise MalformedMove(Reason(_("%(card)s needs a target"), card=self.card))

    @property
    def target(self) -> tuple[int, int] | None:
        return None if self.seat is None or self.pig is None else (self.seat, self.pig)

    @property
    def cards(self) -> Cards:
        return (self.card,)


@dataclass(frozen=True, slots=True)
class Exchange:
    cards: Cards

    def __post_init__(self) -> None:
        if not 1 <= len(self.cards) <= HAND_SIZE:
            raise MalformedMove(Reason(_("an exchange takes 1 to %(most)s cards"), most=HAND_SIZE))
        object.__setattr__(self, "cards", in_order(self.cards))


Move = Play | Exchange


class Turn(NamedTuple):
    seat: int
    move: Move


_CARDS = {card.value: card for card in Card}  # A dict lookup is faster than `Card(name)`.


def is_integer(value: object) -> TypeGuard[int]:
    return type(value) is int  # isinstance() would accept True and False.


def cards_from_json(names: object) -> Cards:
    if not isinstance(names, list):
        raise MalformedMove(_("cards must be a list"))
    return tuple(_card(name) for name in names)


def move_from_json(data: object) -> Move:
    """Parse a move from decoded JSON, ignoring unknown keys. Raises MalformedMove."""
    if not isinstance(data, dict):
        raise MalformedMove(_("a move must be an object"))
    if ("play" in data) == ("exchange" in data):
        raise MalformedMove(_('a move needs either "play" or "exchange"'))
    target = data.get("target")
    if "exchange" in data:
        if target is not None:
            raise MalformedMove(_("an exchange takes no target"))
        return Exchange(cards_from_json(data["exchange"]))
    if target is None:
        return Play(_card(data["play"]))
    if not (isinstance(target, list) and len(target) == 2 and all(map(is_integer, target))):
        raise MalformedMove(_("a target must be [seat, pig]"))
    return Play(_card(data["play"]), *target)


def move_to_json(move: Move) -> dict[str, Any]:
    if isinstance(move, Exchange):
        return {"exchange": [card.value for card in move.cards]}
    if move.target is None:
        return {"play": move.card.value}
    return {"play": move.card.value, "target": list(move.target)}


def _card(name: object) -> Card:
    if not isinstance(name, str):
        raise MalformedMove(_("a card must be given by its name"))
    try:
        return _CARDS[name]
    except KeyError:
        reason = Reason(_("there is no card %(name)s"), name=reprlib.repr(name))
        raise MalformedMove(reason) from None

from enum import StrEnum
from typing import NamedTuple

from games.rules.cards import Card, Cards


class Look(StrEnum):
    """A pig's visible state. A player wins when all their pigs look dirty, or all look pretty."""

    CLEAN = "clean"
    DIRTY = "dirty"
    PRETTY = "pretty"


class Pig(NamedTuple):
    dirty: bool = False
    barn: bool = False
    door: bool = False
    rod: bool = False
    pretty: bool = False

    @property
    def traits(self) -> list[str]:
        """The names of the pig's true fields, such as ["dirty", "barn"], for the JSON formats."""
        return [trait for trait, holds in zip(self._fields, self, strict=True) if holds]

    @property
    def look(self) -> Look:
        return Look.PRETTY if self.pretty else Look.DIRTY if self.dirty else Look.CLEAN

    @property
    def cards(self) -> Cards:
        """The cards that stay on the table with this pig: barn, door, rod and beauty."""
        lying = (self.barn, self.door, self.rod, self.pretty)
        return tuple(card for card, there in zip(_LYING, lying, strict=True) if there)


Row = tuple[Pig, ...]
Pigs = tuple[Row, ...]

_LYING = (Card.BARN, Card.DOOR, Card.ROD, Card.BEAUTY)

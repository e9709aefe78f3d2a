"""A pig, and what each card may do to it."""

from typing import NamedTuple

from games.rules.cards import Card, Cards


class Pig(NamedTuple):
    dirty: bool = False
    barn: bool = False
    door: bool = False
    rod: bool = False

    @property
    def traits(self) -> list[str]:
        """What holds of this pig, as the public formats list it."""
        return [trait for trait, holds in zip(self._fields, self, strict=True) if holds]


Pigs = tuple[tuple[Pig, ...], ...]


def can_take(pig: Pig, card: Card, *, own: bool) -> bool:
    match card:
        case Card.MUD:
            return own and not pig.dirty
        case Card.BARN:
            return own and not pig.barn
        case Card.WASH:
            return not own and pig.dirty and not pig.door
        case Card.DOOR:
            return own and pig.dirty and pig.barn and not pig.door
        case Card.LIGHTNING:
            return pig.barn and not pig.rod
        case Card.ROD:
            return own and pig.barn and not pig.rod
        case Card.RAIN:
            return False


def struck(pig: Pig, card: Card) -> tuple[Pig, Cards]:
    """The pig after the card, and the cards that this sends to the discard pile."""
    match card:
        case Card.MUD:
            return pig._replace(dirty=True), (card,)
        case Card.BARN:
            return pig._replace(barn=True), ()
        case Card.WASH:
            return pig._replace(dirty=False), (card,)
        case Card.DOOR:
            return pig._replace(door=True), ()
        case Card.LIGHTNING:
            rubble = (Card.BARN, Card.DOOR) if pig.door else (Card.BARN,)
            return Pig(dirty=pig.dirty), (*rubble, card)
        case Card.ROD:
            return pig._replace(rod=True), ()
        case Card.RAIN:
            raise ValueError("Rain falls on every pig at once.")


def rained_on(pigs: Pigs) -> Pigs:
    return tuple(tuple(pig if pig.barn else Pig() for pig in row) for row in pigs)

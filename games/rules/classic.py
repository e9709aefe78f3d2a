"""The classic game: the first seat whose pigs are all dirty wins."""

from dataclasses import dataclass
from types import MappingProxyType

from games.rules.cards import Card, Cards
from games.rules.pigs import Look, Pig, Row
from games.rules.ruleset import Ruleset


@dataclass(frozen=True)
class Classic(Ruleset):
    name = "classic"
    pigs_per_seat = MappingProxyType({2: 5, 3: 4, 4: 3, 5: 3, 6: 3})
    card_counts = MappingProxyType(
        {
            Card.MUD: 21,
            Card.RAIN: 4,
            Card.BARN: 12,
            Card.WASH: 8,
            Card.DOOR: 4,
            Card.LIGHTNING: 4,
            Card.ROD: 4,
        }
    )

    def can_take(self, pig: Pig, card: Card, *, own: bool) -> bool:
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
        return False

    def apply_targeted(self, pig: Pig, card: Card) -> tuple[Pig, Cards]:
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
                return pig._replace(barn=False, door=False), (*rubble, card)
            case Card.ROD:
                return pig._replace(rod=True), ()
        raise ValueError(f"No pig takes {card}.")

    def apply_untargeted(self, pig: Pig, card: Card) -> Pig:
        return Pig() if card is Card.RAIN and not pig.barn else pig

    def to_go(self, row: Row) -> dict[Look, int]:
        return {Look.DIRTY: sum(not pig.dirty for pig in row)}


CLASSIC = Classic()

"""The "pretty" ruleset: the classic rules plus three cards, and a second way to win."""

from dataclasses import dataclass
from types import MappingProxyType

from games.rules.cards import HAND_SIZE, Card, Cards
from games.rules.classic import Classic
from games.rules.moves import Move, Play
from games.rules.pigs import Look, Pig, Row

BIRD = Play(Card.BIRD)


@dataclass(frozen=True)
class Pretty(Classic):
    name = "pretty"
    pigs_per_seat = MappingProxyType({2: 3, 3: 3, 4: 3})
    card_counts = MappingProxyType(
        {**Classic.card_counts, Card.BEAUTY: 16, Card.DASH: 12, Card.BIRD: 4}
    )

    # A beauty card covers any player's pig, clean or dirty, until a dash card removes it.

    def can_take(self, pig: Pig, card: Card, *, own: bool) -> bool:
        match card:
            case Card.BEAUTY:
                return not pig.pretty and not pig.door
            case Card.DASH:
                return pig.pretty
            case Card.MUD | Card.WASH | Card.DOOR if pig.pretty:
                return False
        return super().can_take(pig, card, own=own)

    def apply_targeted(self, pig: Pig, card: Card) -> tuple[Pig, Cards]:
        match card:
            case Card.BEAUTY:
                return pig._replace(pretty=True), ()
            case Card.DASH:
                return pig._replace(pretty=False), (Card.BEAUTY, card)
        return super().apply_targeted(pig, card)

    def apply_untargeted(self, pig: Pig, card: Card) -> Pig:
        return pig if pig.pretty else super().apply_untargeted(pig, card)

    # Playing a bird card also discards any other birds in the hand. The player then plays or
    # exchanges the remaining cards, one per move, before drawing.

    def discarded_along(self, move: Move, kept: Cards) -> Cards:
        return (Card.BIRD,) * kept.count(Card.BIRD) if move == BIRD else ()

    def moves_again(self, hand: Cards, move: Move, kept: Cards) -> bool:
        return bool(kept) and (move == BIRD or _during_a_bird(hand))

    def most_to_exchange(self, hand: Cards) -> int:
        return 1 if _during_a_bird(hand) else HAND_SIZE

    # A player wins when all their pigs are pretty, or when all are dirty and none is pretty.

    def to_go(self, row: Row) -> dict[Look, int]:
        ways = {Look.DIRTY: sum(pig.pretty + (not pig.dirty) for pig in row)}
        # A pig behind a barn door cannot be made pretty, and a lightning rod makes that permanent.
        if not any(pig.door and pig.rod for pig in row):
            ways[Look.PRETTY] = sum(pig.door + (not pig.pretty) for pig in row)
        return ways


def _during_a_bird(hand: Cards) -> bool:
    return len(hand) < HAND_SIZE


PRETTY = Pretty()

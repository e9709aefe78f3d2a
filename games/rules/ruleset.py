"""What a ruleset decides. classic.py and pretty.py are the two that there are."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import ClassVar

from games.rules.cards import HAND_SIZE, Card, Cards, in_order
from games.rules.moves import Move
from games.rules.pigs import Look, Pig, Pigs, Row


@dataclass(frozen=True)
class Ruleset(ABC):
    name: ClassVar[str]  # As records, views and matches give it.
    card_counts: ClassVar[Mapping[Card, int]]
    pigs_per_seat: ClassVar[Mapping[int, int]]  # By the number of seats.

    @cached_property
    def cards(self) -> Cards:
        """Each of its cards once."""
        return in_order(self.card_counts)

    @cached_property
    def deck(self) -> Cards:
        return in_order(Counter(self.card_counts).elements())

    @cached_property
    def seat_counts(self) -> tuple[int, ...]:
        return tuple(self.pigs_per_seat)

    @cached_property
    def pig_states(self) -> tuple[Pig, ...]:
        """Every pig that its cards can make."""
        states = [Pig()]
        for pig in states:
            for card in self.cards:
                if self.can_take(pig, card, own=True) or self.can_take(pig, card, own=False):
                    changed, _ = self.apply_targeted(pig, card)
                    states += [] if changed in states else [changed]
        return tuple(sorted(states))

    # The cards

    @abstractmethod
    def can_take(self, pig: Pig, card: Card, *, own: bool) -> bool:
        """Whether the card may be played on this pig, by its owner or by another seat."""

    @abstractmethod
    def apply_targeted(self, pig: Pig, card: Card) -> tuple[Pig, Cards]:
        """The pig after a card that it can take, and the cards that go to the discard pile."""

    @abstractmethod
    def apply_untargeted(self, pig: Pig, card: Card) -> Pig:
        """What a card without a target makes of each pig at the table."""

    # The turn. Unless a ruleset says otherwise, it is one move and a draw.

    def most_to_exchange(self, hand: Cards) -> int:
        return HAND_SIZE

    def discarded_along(self, move: Move, kept: Cards) -> Cards:
        """Which of the cards that a move leaves in the hand are discarded with it."""
        return ()

    def moves_again(self, hand: Cards, move: Move, kept: Cards) -> bool:
        """Whether the seat draws nothing and stays on turn, once its hand is down to `kept`."""
        return False

    # Winning

    @abstractmethod
    def to_go(self, row: Row) -> dict[Look, int]:
        """For each way to win that is open to this row, the fewest cards that it still takes."""

    def winner(self, pigs: Pigs) -> int | None:
        for seat, row in enumerate(pigs):
            if _has_won(self, row):
                return seat
        return None


@lru_cache(maxsize=4096)  # A move leaves most rows as they were.
def _has_won(ruleset: Ruleset, row: Row) -> bool:
    return 0 in ruleset.to_go(row).values()

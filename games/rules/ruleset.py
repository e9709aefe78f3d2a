"""The abstract base class for rule variants. classic.py and pretty.py implement it."""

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
    name: ClassVar[str]  # The ruleset's identifier in records, views and stored matches.
    card_counts: ClassVar[Mapping[Card, int]]
    pigs_per_seat: ClassVar[Mapping[int, int]]  # Keyed by the number of players.

    @cached_property
    def cards(self) -> Cards:
        return in_order(self.card_counts)

    @cached_property
    def deck(self) -> Cards:
        return in_order(Counter(self.card_counts).elements())

    @cached_property
    def seat_counts(self) -> tuple[int, ...]:
        return tuple(self.pigs_per_seat)

    @cached_property
    def pig_states(self) -> tuple[Pig, ...]:
        """Every state that a pig can reach with this ruleset's cards."""
        states = [Pig()]
        for pig in states:
            for card in self.cards:
                if self.can_take(pig, card, own=True) or self.can_take(pig, card, own=False):
                    changed, _ = self.apply_targeted(pig, card)
                    states += [] if changed in states else [changed]
        return tuple(sorted(states))

    @abstractmethod
    def can_take(self, pig: Pig, card: Card, *, own: bool) -> bool:
        """Whether the card may be played on this pig. `own` is true if the pig is the player's."""

    @abstractmethod
    def apply_targeted(self, pig: Pig, card: Card) -> tuple[Pig, Cards]:
        """Return the pig after a legal card is played on it, and the cards to discard."""

    @abstractmethod
    def apply_untargeted(self, pig: Pig, card: Card) -> Pig:
        """Return the pig after a card with no target, such as rain. Called for every pig."""

    # By default a turn is one move and then a draw. Subclasses override these methods to vary it.

    def most_to_exchange(self, hand: Cards) -> int:
        return HAND_SIZE

    def discarded_along(self, move: Move, kept: Cards) -> Cards:
        """Return the cards that this move also discards from `kept`, the rest of the hand."""
        return ()

    def moves_again(self, hand: Cards, move: Move, kept: Cards) -> bool:
        """Whether the player moves again without drawing. `kept` is the hand after the move."""
        return False

    @abstractmethod
    def to_go(self, row: Row) -> dict[Look, int]:
        """Return how many cards this row needs for each way it can still win (dirty, pretty)."""

    def winner(self, pigs: Pigs) -> int | None:
        for seat, row in enumerate(pigs):
            if _has_won(self, row):
                return seat
        return None


@lru_cache(maxsize=4096)  # A move leaves most seats' pigs unchanged, so most calls hit the cache.
def _has_won(ruleset: Ruleset, row: Row) -> bool:
    return 0 in ruleset.to_go(row).values()

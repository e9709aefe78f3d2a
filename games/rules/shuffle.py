"""A verifiable shuffle: the deck order and every reshuffle are derived from one seed."""

import hashlib
import hmac
from collections.abc import Callable
from dataclasses import dataclass, field

from games.rules.cards import Cards, in_order

SEED_BYTES = 32

# A shuffle function maps (cards, shuffle number) to a pile, top card first. Number 0 is the deal.
Shuffle = Callable[[Cards, int], Cards]


@dataclass(frozen=True, slots=True)
class FairShuffle:
    seed: bytes = field(repr=False)

    def __call__(self, cards: Cards, number: int) -> Cards:
        # Avoid hmac.digest(): it releases the GIL, which would allow a thread switch at every card.
        keyed = (
            (hmac.new(self.seed, f"{number}:{index}".encode(), "sha256").digest(), card)
            for index, card in enumerate(in_order(cards))
        )
        return tuple(card for _, card in sorted(keyed))


@dataclass(frozen=True, slots=True)
class ListedShuffle:
    """A shuffle that returns the preset `piles` first, and then delegates to `later`."""

    piles: tuple[Cards, ...] = field(repr=False)
    later: Shuffle

    def __call__(self, cards: Cards, number: int) -> Cards:
        return self.piles[number] if number < len(self.piles) else self.later(cards, number)


def seed_hash(seed: bytes) -> str:
    return hashlib.sha256(seed).hexdigest()

"""Verifies a finished match's shuffles against the seed hash (the seal) shown since the deal."""

from dataclasses import dataclass

from games.matches.reveal import reveal
from games.models import Match
from games.rules import Cards, FairShuffle, IllegalMove, seed_hash
from games.rules.record import Record


@dataclass(frozen=True, slots=True)
class CheckedShuffle:
    move: int  # The move that caused the reshuffle, or 0 for the deal.
    pile: Cards
    follows_from_seed: bool


@dataclass(frozen=True, slots=True)
class Audit:
    seed: str
    seed_fits_seal: bool
    shuffles: tuple[CheckedShuffle, ...]

    @property
    def passed(self) -> bool:
        return self.seed_fits_seal and all(one.follows_from_seed for one in self.shuffles)


def audit_match(match: Match) -> Audit | None:
    """Check the match's shuffles. None if its moves do not fit the seed's deal. Raises NotOver."""
    try:
        return audit_record(reveal(match), seal=match.seed_hash)
    except IllegalMove:
        return None


def audit_record(record: Record, *, seal: str) -> Audit:
    assert record.seed is not None
    shuffle = FairShuffle(record.seed)
    shuffles = [CheckedShuffle(0, record.deck, record.deck == shuffle(record.ruleset.deck, 0))]
    for move, made in enumerate(record.moves, start=1):
        if (pile := made.reshuffle) is not None:
            shuffles.append(CheckedShuffle(move, pile, pile == shuffle(pile, len(shuffles))))
    return Audit(record.seed.hex(), seed_hash(record.seed) == seal, tuple(shuffles))

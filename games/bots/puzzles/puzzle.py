from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum, StrEnum

from games.bots.reasons import Reason, reason_for
from games.bots.sight import on_first_like_pig
from games.rules import Exchange, Move, View
from games.rules.legal import without


class Difficulty(IntEnum):
    EASY = 1  # The normal bot finds the answer.
    MEDIUM = 2  # It does not, but the answer makes a pig muddy or clean at once.
    HARD = 3  # It does not, and the answer pays only later or leaves a threat standing.


class Theme(StrEnum):
    """What the answer does, so it must not be shown before the puzzle is answered."""

    MUD = "mud"
    RAIN = "rain"
    BARN = "barn"
    WASH = "wash"
    DOOR = "door"
    LIGHTNING = "lightning"
    ROD = "rod"
    EXCHANGE = "exchange"

    @classmethod
    def of(cls, answer: Move) -> "Theme":
        return cls.EXCHANGE if isinstance(answer, Exchange) else cls(answer.card.value)


@dataclass(frozen=True, slots=True)
class Puzzle:
    number: int  # Its place in the set, from 0.
    view: View
    difficulty: Difficulty
    theme: Theme
    chances: Mapping[Move, float]  # From playouts. Of like pigs, only the first is listed.

    @property
    def answer(self) -> Move:
        return max(self.chances, key=self.chances.__getitem__)

    def is_right(self, move: Move) -> bool:
        """Like pigs count as one. Raises IllegalMove."""
        return self._listed(move) == self.answer

    def chance(self, move: Move) -> float:
        """The seat's chance to win after any legal move. Raises IllegalMove."""
        return self.chances[self._listed(move)]

    def reason(self, made: Move | None = None) -> Reason:
        """Why the answer beats this legal move, or else why it is good."""
        against = reason_for(self.view, self.answer, made)
        reason = against if against and against.is_specific else reason_for(self.view, self.answer)
        assert reason, "a position without a reason is never made into a puzzle"
        return reason

    def _listed(self, move: Move) -> Move:
        # The rules raise IllegalMove, with the fault that a match would report.
        without(self.view.hand, move.cards)
        self.view.pigs_after(move)
        return on_first_like_pig(move, self.view)

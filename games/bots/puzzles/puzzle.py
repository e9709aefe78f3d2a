from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum, StrEnum

from games.bots.reasons import Reason, reason_for
from games.bots.sight import on_first_like_pig
from games.rules import Exchange, Move, View
from games.rules.legal import without


class Difficulty(IntEnum):
    EASY = 1  # The normal bot finds the answer.
    MEDIUM = 2  # The normal bot can get it wrong, but the right move dirties or cleans a pig.
    HARD = 3  # The right move pays off only later, or leaves an opponent one card from winning.


class Theme(StrEnum):
    """The kind of move that solves a puzzle. It is a spoiler until the puzzle is answered."""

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
    number: int  # The puzzle's zero-based index in the puzzle file.
    view: View
    difficulty: Difficulty
    theme: Theme
    chances: Mapping[Move, float]  # Simulated win rates. Equivalent moves are listed only once.

    @property
    def answer(self) -> Move:
        return max(self.chances, key=self.chances.__getitem__)

    def is_right(self, move: Move) -> bool:
        """Whether the move is the answer, or the same on an identical pig. Raises IllegalMove."""
        return self._listed(move) == self.answer

    def chance(self, move: Move) -> float:
        """The solver's chance to win after this move. Raises IllegalMove."""
        return self.chances[self._listed(move)]

    def reason(self, made: Move | None = None) -> Reason:
        """Explain why the answer beats the move `made`, or failing that, why it is good."""
        against = reason_for(self.view, self.answer, made)
        reason = against if against and against.is_specific else reason_for(self.view, self.answer)
        assert reason, "a position without a reason is never made into a puzzle"
        return reason

    def _listed(self, move: Move) -> Move:
        # These calls only validate the move: they raise the same IllegalMove as a real match.
        without(self.view.hand, move.cards)
        self.view.pigs_after(move)
        return on_first_like_pig(move, self.view)

"""The data classes of a post-game review. Chances are from 0 to 1, and moves count from 1."""

from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Any, Self

from games.bots.review.bands import LuckBand, SkillBand
from games.bots.review.costs import corrected, wins_passed_up
from games.bots.review.options import Option, unpack
from games.rules import Move, move_from_json, move_to_json

# The version of the stored JSON. Version 3 adds each decision's options. Reviews stored without a
# version overstate the win chance that each mistake lost, so `from_json` scales those figures down.
VERSION = 3
# A move that loses less win chance than this is not flagged: the estimate is too unreliable.
NOISE = 0.04


class Verdict(StrEnum):
    SOUND = "sound"  # The move was the best, or within the margin of error of the best.
    MISTAKE = "mistake"
    BLUNDER = "blunder"
    NOT_JUDGED = "not_judged"  # A timeout or a bot made the move on the player's behalf.


class Cause(StrEnum):
    MOVE = "move"
    DRAW = "draw"


@dataclass(frozen=True, slots=True)
class Decision:
    number: int
    seat: int
    move: Move
    verdict: Verdict
    cost: float = 0.0  # How much lower the player's win chance is than after the best move.
    better: Move | None = None  # The recommended move. It is set only for a mistake or a blunder.
    packed_options: str = ""

    @property
    def options(self) -> tuple[Option, ...]:
        """The seat's legal moves, best first. Moves on identical pigs are listed once."""
        return unpack(self.packed_options)

    def corrected(self, *, seats: int, could_win: bool) -> Self:
        """Return a copy with a lower `cost`, as the bots' neural networks overestimate it."""
        return replace(self, cost=corrected(self.cost, seats=seats, could_win=could_win))

    def to_json(self) -> dict[str, Any]:
        return {
            "number": self.number,
            "seat": self.seat,
            "move": move_to_json(self.move),
            "verdict": self.verdict.value,
            "cost": self.cost,
            "better": self.better and move_to_json(self.better),
            "options": self.packed_options,
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(
            number=data["number"],
            seat=data["seat"],
            move=move_from_json(data["move"]),
            verdict=Verdict(data["verdict"]),
            cost=data["cost"],
            better=data["better"] and move_from_json(data["better"]),
            packed_options=data.get("options", ""),
        )


@dataclass(frozen=True, slots=True)
class TurningPoint:
    number: int
    seat: int  # The seat whose win chance changed most on this move.
    swing: float  # The change in the seat's win chance. It is negative for a fall.
    cause: Cause  # Whether the move or the following card draw caused most of the change.

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"cause": self.cause.value}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(data["number"], data["seat"], data["swing"], Cause(data["cause"]))


@dataclass(frozen=True, slots=True)
class SeatScore:
    skill: float | None  # The score is from 0 to 100, or None if the player made too few moves.
    luck: float  # Win chance gained or lost by getting better or worse cards than average.

    @property
    def skill_band(self) -> SkillBand:
        return SkillBand.of(self.skill)

    @property
    def luck_band(self) -> LuckBand:
        return LuckBand.of(self.luck)


@dataclass(frozen=True)
class Review:
    chances: tuple[tuple[float, ...], ...]  # Win chances, indexed by [moves made so far][seat].
    decisions: tuple[Decision, ...]
    turning_points: tuple[TurningPoint, ...]
    scores: tuple[SeatScore, ...]

    @cached_property
    def mistakes(self) -> tuple[Decision, ...]:
        return tuple(decision for decision in self.decisions if decision.better is not None)

    def to_json(self) -> dict[str, Any]:
        return {
            "version": VERSION,
            "chances": [list(row) for row in self.chances],
            "decisions": [decision.to_json() for decision in self.decisions],
            "turning_points": [point.to_json() for point in self.turning_points],
            "scores": [asdict(score) for score in self.scores],
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        """Load the output of `to_json`. The data is not validated, so it must be trusted."""
        decisions = tuple(map(Decision.from_json, data["decisions"]))
        if "version" not in data:
            decisions = _all_corrected(decisions, seats=len(data["scores"]))
        return cls(
            chances=tuple(map(tuple, data["chances"])),
            decisions=decisions,
            turning_points=tuple(map(TurningPoint.from_json, data["turning_points"])),
            scores=tuple(SeatScore(**score) for score in data["scores"]),
        )


def _all_corrected(decisions: tuple[Decision, ...], *, seats: int) -> tuple[Decision, ...]:
    missed = wins_passed_up(((one.seat, one.move, one.better) for one in decisions), seats=seats)
    return tuple(
        decision.corrected(seats=seats, could_win=could_win)
        for decision, could_win in zip(decisions, missed, strict=True)
    )

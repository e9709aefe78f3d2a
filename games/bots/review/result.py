"""A review as plain values. Chances are fractions of 1, and moves are numbered from 1."""

from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from typing import Any, Self

from games.bots.review.bands import LuckBand, SkillBand
from games.bots.review.costs import corrected, wins_passed_up
from games.rules import Move, move_from_json, move_to_json

VERSION = 2  # Release 1.0.0 wrote none, and left the costs uncorrected.


class Verdict(StrEnum):
    SOUND = "sound"  # The best move, or too close to it to tell.
    MISTAKE = "mistake"
    BLUNDER = "blunder"
    NOT_JUDGED = "not_judged"  # The clock or a bot moved for the player.


class Cause(StrEnum):
    MOVE = "move"
    DRAW = "draw"


@dataclass(frozen=True, slots=True)
class Decision:
    number: int
    seat: int
    move: Move
    verdict: Verdict
    cost: float = 0.0  # The chance to win that it gave up, as far as the seat could see.
    better: Move | None = None  # Only for a mistake or a blunder.

    def corrected(self, *, seats: int, could_win: bool) -> Self:
        """For a decision whose cost is still the networks' estimate."""
        return replace(self, cost=corrected(self.cost, seats=seats, could_win=could_win))

    def to_json(self) -> dict[str, Any]:
        return {
            "number": self.number,
            "seat": self.seat,
            "move": move_to_json(self.move),
            "verdict": self.verdict.value,
            "cost": self.cost,
            "better": self.better and move_to_json(self.better),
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
        )


@dataclass(frozen=True, slots=True)
class TurningPoint:
    number: int
    seat: int  # Whose chance changed most.
    swing: float  # By how much: below zero, it fell.
    cause: Cause  # Whether the move itself or the draw after it did more.

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"cause": self.cause.value}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(data["number"], data["seat"], data["swing"], Cause(data["cause"]))


@dataclass(frozen=True, slots=True)
class SeatScore:
    skill: float | None  # From 0 to 100, or None after too few moves.
    luck: float  # The chance to win that its cards brought, beyond what average cards would.

    @property
    def skill_band(self) -> SkillBand:
        return SkillBand.of(self.skill)

    @property
    def luck_band(self) -> LuckBand:
        return LuckBand.of(self.luck)


@dataclass(frozen=True, slots=True)
class Review:
    chances: tuple[tuple[float, ...], ...]  # [moves made][seat]: the deal comes first.
    decisions: tuple[Decision, ...]  # One for each move.
    turning_points: tuple[TurningPoint, ...]
    scores: tuple[SeatScore, ...]  # One for each seat.

    @property
    def mistakes(self) -> tuple[Decision, ...]:
        """The mistakes and the blunders, in the order of play."""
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
        """Reads what `to_json` wrote. It is not meant for files from outside."""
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

"""A review laid over its replay: the graph, the findings, and better moves on the table."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from django.utils.safestring import SafeString

from games.bots.review import Decision, Review, TurningPoint
from games.replays.positions import Viewpoint, position_html, render_compact
from games.replays.timeline import Replay
from games.review import graph, outcome, wording
from games.table import words
from games.table.board import Advice


@dataclass(frozen=True)
class Commentary:
    """Renders a review in the current language, so it must not be shared between requests."""

    replay: Replay
    review: Review

    @classmethod
    def of(cls, replay: Replay, review: Review) -> Self:
        return cls(replay, outcome.fitted(review, replay))

    @cached_property
    def names(self) -> tuple[str, ...]:
        return self.replay.names

    def table_at(self, moves: int, viewpoint: Viewpoint) -> SafeString:
        """Just before a mistake, the better move is marked on the pig and in its player's hand."""
        decision = self.review.decisions[moves] if moves < self.replay.last else None
        if decision is None or (better := decision.better) is None:
            return position_html(self.replay, moves, viewpoint)
        note = _part("advice", mistake=self._mistake(decision))
        advice = Advice(better, made=decision.move)
        return position_html(self.replay, moves, viewpoint, note=note, advice=advice)

    def legend_at(self, moves: int) -> SafeString:
        shares = wording.percents(self.review.chances[moves])
        return _part("legend", shares=zip(self.replay.seats, shares, strict=True))

    def cursor_at(self, moves: int) -> SafeString:
        return _part("cursor", x=graph.across(self.review.chances, moves))

    def fragments_at(self, moves: int, viewpoint: Viewpoint) -> str:
        return self.table_at(moves, viewpoint) + self.legend_at(moves) + self.cursor_at(moves)

    def findings(self) -> dict[str, Any]:
        review = self.review
        mistakes = [self._mistake(decision) for decision in review.mistakes]
        return {
            "view_box": graph.view_box(review.chances),
            "bands": graph.bands(review.chances),
            "rows": [wording.percents(row) for row in review.chances],
            "turning_points": [self._turning_point(point) for point in review.turning_points],
            "mistakes": mistakes,
            "judged": any(
                not seat.bot and score.skill is not None
                for seat, score in zip(self.replay.seats, review.scores, strict=True)
            ),
            "leavings": [
                (self.names[seat], moves) for seat, moves in outcome.leavings(self.replay).items()
            ],
            "players": [
                {
                    "seat": seat,
                    "sentence": wording.how_they_did(self.names[seat.index], score),
                    "skill": None if score.skill is None else round(score.skill),
                    "luck": wording.luck_out_of_five(score),
                    "mistakes": [one for one in mistakes if one["seat"] == seat],
                }
                for seat, score in zip(self.replay.seats, review.scores, strict=True)
            ],
        }

    def _mistake(self, decision: Decision) -> dict[str, Any]:
        assert decision.better is not None
        before = decision.number - 1
        pigs = self.replay.positions[before].table.pigs
        chances = (self.review.chances[at][decision.seat] for at in (before, decision.number))
        return {
            "number": decision.number,
            "before": before,
            "seat": self.replay.seats[decision.seat],
            "name": self.names[decision.seat],
            "verdict": decision.verdict,
            "made": words.sentence(self.replay.turns[before], self.names),
            "better": wording.better_move(decision.better, self.names, pigs),
            "cost": wording.cost(decision.cost, *chances),
            "x": graph.across(self.review.chances, before),
            "y": graph.down(self.review.chances, before, decision.seat),
        }

    def _turning_point(self, point: TurningPoint) -> dict[str, Any]:
        return {
            "number": point.number,
            "made": words.sentence(self.replay.turns[point.number - 1], self.names),
            "effect": wording.turning_point(point, self.review.chances, self.names),
            "x": graph.across(self.review.chances, point.number),
        }


def _part(name: str, **context: object) -> SafeString:
    return render_compact(f"review/parts.html#{name}", context)

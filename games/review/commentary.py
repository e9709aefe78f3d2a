"""Combines a review with its replay for display: the graph, the mistakes and the better moves."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter
from typing import Any, Self

from django.urls import reverse
from django.utils.safestring import SafeString

from accounts.models import User
from games.bots.reasons import reason_for
from games.bots.review import Decision, Review, TurningPoint
from games.replays.positions import Viewpoint, position_html
from games.replays.timeline import Replay
from games.review import graph, outcome, wording
from games.review.wording import Narrator
from games.table import words
from games.table.board import Advice
from games.table.parts import render_compact
from games.table.reasons import why

# Limits on the mistakes listed and the rows in the graph's table. Only very long matches hit them.
MOST_MISTAKES, MOST_ROWS = 60, 150


@dataclass(frozen=True)
class Commentary:
    """Renders a review for one reader in the current language. Never share it between requests."""

    replay: Replay
    review: Review
    you: int | None = None  # The seat of the user viewing the review, if they played.

    @classmethod
    def of(cls, replay: Replay, review: Review, reader: User | None = None) -> Self:
        return cls(replay, outcome.fitted(review, replay), replay.index_of_reader(reader))

    @cached_property
    def narrator(self) -> Narrator:
        return Narrator(self.replay.names, self.you)

    def parts_at(self, moves: int, viewpoint: Viewpoint) -> dict[str, SafeString]:
        """Render the page fragments that depend on the selected move and seat.

        In the position before a mistake, the better move's card and target pig are highlighted.
        """
        review, you, mistake, note, advice = self.review, self.you, None, "", None
        if moves < self.replay.last and (decision := review.decisions[moves]).better:
            mistake, advice = self._mistake(decision), Advice(decision.better, made=decision.move)
            note = _part("note", mistake=mistake)
        shares = zip(self.replay.seats, wording.percents(review.chances[moves]), strict=True)
        return {
            "tutor": _part("tutor", player=self._players[viewpoint.seat], mistake=mistake),
            "table": position_html(
                self.replay, moves, viewpoint, note=note, advice=advice, you=you
            ),
            "legend": _part("legend", shares=shares, you=you),
            "cursor": _part("cursor", x=graph.across(review.chances, moves)),
        }

    def findings(self) -> dict[str, Any]:
        replay, review, narrator = self.replay, self.review, self.narrator
        mistakes = [self._mistake(decision) for decision in self._listed]
        rows = graph.evenly_spaced(replay.last, most=MOST_ROWS)
        players = [
            player | {"mistakes": [one for one in mistakes if one["seat"] == player["seat"]]}
            for player in self._players
        ]
        return {
            "view_box": graph.view_box(review.chances),
            "bands": graph.bands(review.chances),
            "rows": [(moves, wording.percents(review.chances[moves])) for moves in rows],
            "turning_points": [self._turning_point(point) for point in review.turning_points],
            "mistakes": mistakes,
            "judged": any(
                not seat.bot and score.skill is not None
                for seat, score in zip(replay.seats, review.scores, strict=True)
            ),
            "leavings": [
                (narrator.names[seat], moves) for seat, moves in outcome.leavings(replay).items()
            ],
            "players": sorted(players, key=lambda player: not player["is_you"]),
        }

    def reason(self, decision: Decision) -> SafeString | None:
        """A sentence that explains why the suggested move beats the mistake, or None."""
        assert decision.better is not None
        view = self.replay.view_of(decision.seat, decision.number - 1)
        reason = reason_for(view, decision.better, decision.move)
        return why(reason, self.narrator.names, you=decision.seat == self.you) if reason else None

    @cached_property
    def _listed(self) -> list[Decision]:
        """Each seat's costliest mistakes, in the order of the match."""
        by_cost = sorted(self.review.mistakes, key=attrgetter("cost"), reverse=True)
        seats, listed = range(len(self.replay.seats)), []
        for seat in seats:
            listed += [one for one in by_cost if one.seat == seat][: MOST_MISTAKES // len(seats)]
        return sorted(listed, key=attrgetter("number"))

    @cached_property
    def _players(self) -> list[dict[str, Any]]:
        unlisted = Counter(one.seat for one in self.review.mistakes)
        unlisted.subtract(one.seat for one in self._listed)
        return [
            {
                "seat": seat,
                "is_you": seat.index == self.you,
                "sentence": self.narrator.score(seat.index, score),
                "skill": None if score.skill is None else round(score.skill),
                "luck": wording.luck_out_of_five(score),
                "mistakes": [self._link(one) for one in self._listed if one.seat == seat.index],
                "unlisted": unlisted[seat.index],
            }
            for seat, score in zip(self.replay.seats, self.review.scores, strict=True)
        ]

    def _link(self, decision: Decision) -> dict[str, Any]:
        return {
            "number": decision.number,
            "before": decision.number - 1,
            "seat": self.replay.seats[decision.seat],
            "verdict": decision.verdict,
            "retry_url": reverse("try_again", args=[self.replay.match.code, decision.number]),
        }

    def _mistake(self, decision: Decision) -> dict[str, Any]:
        assert decision.better is not None
        before, names = decision.number - 1, self.narrator.names
        chances = (self.review.chances[at][decision.seat] for at in (before, decision.number))
        as_reader = replace(self.replay.view(before), seat=self.you)
        return self._link(decision) | {
            "name": names[decision.seat],
            "is_yours": decision.seat == self.you,
            "made": self.narrator.move(self.replay.turns[before]),
            "better": words.choice(decision.better, as_reader, names),
            "reason": self.reason(decision),
            "cost": wording.cost(decision.cost, *chances),
            "x": graph.across(self.review.chances, before),
            "y": graph.down(self.review.chances, before, decision.seat),
        }

    def _turning_point(self, point: TurningPoint) -> dict[str, Any]:
        return {
            "number": point.number,
            "made": self.narrator.move(self.replay.turns[point.number - 1]),
            "effect": self.narrator.turning_point(point, self.review.chances),
            "x": graph.across(self.review.chances, point.number),
        }


def _part(name: str, **context: object) -> SafeString:
    return render_compact(f"review/parts.html#{name}", context)

"""Lets a player retry a mistake from a review, as an exercise. Nothing is stored."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from django.http import Http404

from games.bots.expert import chances_by_move
from games.bots.reasons import reason_for
from games.bots.review import Decision, Review
from games.bots.sight import on_first_like_pig, winning_move, wins_this_turn
from games.replays.timeline import Replay
from games.rules import Move
from games.table.board import Player
from games.table.exercises import Exercise, RatedMove
from games.table.reasons import why

AS_GOOD = 0.01  # A retried move passes if its winning chance is this near the suggested move's.


@dataclass(frozen=True)
class Retry:
    replay: Replay
    mistake: Decision
    of_the_seat: tuple[Decision, ...]  # All the mistakes of the same seat, including this one.

    @classmethod
    def of(cls, replay: Replay, review: Review, number: int) -> Self:
        mistake = next((one for one in review.mistakes if one.number == number), None)
        if mistake is None:
            raise Http404
        return cls(replay, mistake, tuple(m for m in review.mistakes if m.seat == mistake.seat))

    @cached_property
    def exercise(self) -> Exercise:
        view = self.replay.view_of(self.mistake.seat, self.mistake.number - 1)
        players = [player._replace(has_left=False) for player in Player.all_at(self.replay.seats)]
        return Exercise(view, players)

    @property
    def better(self) -> Move:
        assert self.mistake.better is not None
        return self.mistake.better

    def is_right(self, move: Move) -> bool:
        """Whether the move is as good as the review's suggestion. May run a neural network."""
        if self._alike(move, self.better):
            return True
        if winning_move(self.exercise.view):
            return wins_this_turn(move, self.exercise.view)
        if self._alike(move, self.mistake.move):
            return False
        chances = chances_by_move(self.exercise.view)
        return chances[move] >= chances[self.better] - AS_GOOD

    def context(self) -> dict[str, Any]:
        place = self.of_the_seat.index(self.mistake) + 1
        return {
            "match": self.replay.match,
            "mistake": self.mistake,
            "before": self.mistake.number - 1,
            "place": place,
            "count": len(self.of_the_seat),
            "following": next(iter(self.of_the_seat[place:]), None),
        }

    def verdict_on(self, move: Move) -> dict[str, Any]:
        """Template context for a retried move. It omits the solution, so the user can try again."""
        right = self.is_right(move)
        return self.exercise.verdict_context(made=RatedMove(move), best=None, right=right) | {
            "reason": self._reason(move) if right else None,
            "same_again": self._alike(move, self.mistake.move),
        }

    def solution(self) -> dict[str, Any]:
        made, best = RatedMove(self.mistake.move), RatedMove(self.better)
        verdict = self.exercise.verdict_context(made=made, best=best, right=False)
        return verdict | {"reason": self._reason(self.better), "made_in_the_match": True}

    def _alike(self, move: Move, other: Move) -> bool:
        view = self.exercise.view
        return on_first_like_pig(move, view) == on_first_like_pig(other, view)

    def _reason(self, move: Move) -> str | None:
        reason = reason_for(self.exercise.view, move, self.mistake.move)
        return why(reason, self.exercise.names, you=True) if reason else None

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from django.utils.safestring import SafeString

from accounts.models import User
from games.bots.reasons import reason_for
from games.bots.review import Decision, Review
from games.replays.timeline import Replay
from games.review import outcome
from games.review.wording import Narrator
from games.table.reasons import why


@dataclass(frozen=True)
class Commentary:
    """Puts a review into words. It caches one reader's wording, so make one for each request."""

    replay: Replay
    review: Review
    you: int | None = None  # The seat of the user viewing the review, if they played.

    @classmethod
    def of(cls, replay: Replay, review: Review, reader: User | None = None) -> Self:
        return cls(replay, outcome.fitted(review, replay), replay.index_of_reader(reader))

    @cached_property
    def narrator(self) -> Narrator:
        return Narrator(self.replay.names, self.you)

    def reason(self, decision: Decision) -> SafeString | None:
        """A sentence that explains why the suggested move beats the mistake, or None."""
        assert decision.better is not None
        view = self.replay.view_of(decision.seat, decision.number - 1)
        reason = reason_for(view, decision.better, decision.move)
        return why(reason, self.narrator.names, you=decision.seat == self.you) if reason else None

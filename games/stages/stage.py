"""The two kinds of stage: a lesson, whose every move is fixed, and a challenge, dealt anew."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from games.bots import Level
from games.rules import CLASSIC, Card, Cards, Exchange, Game, Move, Pig, Pigs, Row, Ruleset, View
from games.rules.record import Record
from games.stages.feats import PLAYER, Feat
from games.stages.past import record_leading_to

MOST_STARS = 3


class Rival(NamedTuple):
    level: Level
    character: int  # Picks the bot's name and avatar, like `Seat.bot_number`.
    pigs: Row
    hand: Cards = ()  # If empty, the bot is dealt a random hand at each attempt.


@dataclass(frozen=True, kw_only=True)
class Stage(ABC):
    """A starting position on the farm path. The site translates its English `title` and `story`."""

    number: int
    title: str
    story: str
    pigs: Row
    hand: Cards
    rivals: tuple[Rival, ...]
    ruleset: Ruleset = CLASSIC

    @property
    def all_pigs(self) -> Pigs:
        return (self.pigs, *(rival.pigs for rival in self.rivals))

    @abstractmethod
    def opening(self, rng: Random) -> Record:
        """Return a record whose moves lead to the stage's position, with the player to move."""

    @abstractmethod
    def stars(self, games: Sequence[Game]) -> int:
        """Count the stars for a try, given the game at its start and after each of its moves."""

    def _record(self, rng: Random, draws: Cards = ()) -> Record:
        hands = (self.hand, *(rival.hand for rival in self.rivals))
        return record_leading_to(
            self.all_pigs, hands=hands, draws=draws, ruleset=self.ruleset, rng=rng
        )


@dataclass(frozen=True, kw_only=True)
class Challenge(Stage):
    """A stage where a win earns one star, plus one for each feat (extra goal) achieved."""

    feats: tuple[Feat, Feat]

    def opening(self, rng: Random) -> Record:
        return self._record(rng)

    def stars(self, games: Sequence[Game]) -> int:
        return 1 + sum(feat.holds(games) for feat in self.feats) if _is_won(games) else 0


class Cue(NamedTuple):
    """Describes the moves that a lesson allows at one point."""

    card: Card | None = None  # The card to use. If None, the move is to exchange any cards.
    on: Pig | None = None  # The state of the pigs that the card may go on. None allows any.
    discards: bool = False  # Exchange the card instead of playing it.

    def allows(self, move: Move, view: View) -> bool:
        if isinstance(move, Exchange):
            return self.card is None or (self.discards and move.cards == (self.card,))
        if self.discards or move.card is not self.card:
            return False
        return not (self.on and move.target) or view.pigs[move.target[0]][move.target[1]] == self.on


class Step(NamedTuple):
    line: str  # What the coach says before the player's move.
    move: Cue
    reply: Cue | None = None  # The bot's next move. None in the last step, where the player wins.


@dataclass(frozen=True, kw_only=True)
class Lesson(Stage):
    """A stage with a fixed deck and scripted moves, so it cannot be lost. It earns every star."""

    teaches: Cards
    draws: Cards  # The top of the draw pile.
    steps: tuple[Step, ...]

    def opening(self, rng: Random) -> Record:
        return self._record(Random(self.number), self.draws)

    def stars(self, games: Sequence[Game]) -> int:
        return MOST_STARS if _is_won(games) else 0

    def moves(self, view: View, *, since: int) -> tuple[Move, ...]:
        """Return the moves that the script allows now.

        `since` is the number of preset moves that set up the position before the script starts.
        """
        cues = [cue for step in self.steps for cue in (step.move, step.reply) if cue]
        due = cues[len(view.history) - since :][:1]
        scripted = (move for move in view.legal for cue in due if cue.allows(move, view))
        # If no move fits the script (a release changed the lesson mid-match), allow any legal move.
        return tuple(scripted) or view.legal


def _is_won(games: Sequence[Game]) -> bool:
    return games[-1].winner == PLAYER

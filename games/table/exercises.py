"""An exercise shows one position on the usual table, with no match, and judges the POSTed move.

To use it, extend table/exercise.html with `page_context`, read the move with `posted_move`, and
respond with a template that extends table/verdict.html, given `verdict_context`.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.utils.safestring import SafeString
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from games.matches.refusals import AgainstTheRules
from games.models import Match
from games.rules import Cards, IllegalMove, Move, View, move_from_json
from games.rules.legal import hand_after
from games.table import frames, words
from games.table.board import Board, Highlighted, Player, discard_counts, move_list
from games.table.hand import hand_on_turn
from games.table.parts import data_attributes, part
from khouki_site.common.refusals import Invalid

LONGEST_MOVE = 200  # The maximum length of a posted move's JSON, in characters.


class NotAMove(Invalid):
    reason = _("That is not a move. Reload the page and try again.")


class RatedMove(NamedTuple):
    move: Move
    chance: float | None = None  # The chance of winning after the move, from 0 to 1.


class _Row(NamedTuple):
    cards: Cards
    words: SafeString
    percent: int | None


@dataclass(frozen=True)
class Exercise:
    view: View  # The position as seen by the seat whose turn it is.
    players: Sequence[Player]

    @property
    def seat(self) -> int:
        assert self.view.seat is not None
        return self.view.seat

    @property
    def names(self) -> tuple[str, ...]:
        return words.in_sentences(player.name for player in self.players)

    def posted_move(self, text: str | None) -> Move:
        """The legal move in the form's field `move`. Raises NotAMove or AgainstTheRules."""
        if text is None or len(text) > LONGEST_MOVE:
            raise NotAMove
        try:
            move = move_from_json(json.loads(text))
        except ValueError:
            raise NotAMove from None
        try:
            hand_after(self.view.hand, move, self.view.ruleset)
            self.view.pigs_after(move)
        except IllegalMove as error:
            raise AgainstTheRules(error) from None
        return move

    def page_context(self) -> dict[str, Any]:
        """Context for the exercise page: the table and hand, the earlier moves and the discards."""
        language = get_language()
        dock = part("question", language), *hand_on_turn(self.view, language)
        return {
            "table": self._table({"state": Match.State.PLAYING, "turn": self.seat}, dock),
            "moves": move_list(self.view, self.players, self._moved_by, language),
            "discards": discard_counts(self.view, language),
        }

    def verdict_context(
        self, *, made: RatedMove, best: RatedMove | None, right: bool
    ) -> dict[str, Any]:
        """Template context that highlights the player's move and, if it was wrong, the best one."""
        best = None if right else best
        marked = (made.move, None) if right else (best.move if best else None, made.move)
        return {
            "table": self._table({"state": Match.State.FINISHED}, (), marked),
            "judged": True,
            "right": right,
            "made": self._row(made),
            "best": best and self._row(best),
        }

    @property
    def _moved_by(self) -> tuple[str, ...]:
        return ("",) * len(self.view.history)

    @property
    def _with_next_marked(self) -> list[Player]:
        """The players, with the one who moves next flagged, so the solver knows the turn order."""
        players = list(self.players)
        if len(players) > 2:
            after = (self.seat + 1) % len(players)
            players[after] = players[after]._replace(plays_next=True)
        return players

    def _table(
        self, facts: dict[str, object], dock: Sequence[str], marked: Highlighted | None = None
    ) -> str:
        board = Board.of(
            self.view, self._with_next_marked, self._moved_by, get_language(), advice=marked
        )
        facts = facts | {"move": len(self.view.history), "size": len(self.players)}
        seats = board.seen_from(self.seat)
        return str(frames.table(data_attributes(facts), self.seat, seats, frames.dock(*dock)))

    def _row(self, rated: RatedMove) -> _Row:
        percent = None if rated.chance is None else round(rated.chance * 100)
        said = words.choice(rated.move, self.view, self.names, reader=self.seat)
        return _Row(rated.move.cards, said, percent)

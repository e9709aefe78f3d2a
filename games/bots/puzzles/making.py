"""Arranges verified puzzles into weeks, varying the theme and table size within each week."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from random import Random
from typing import NamedTuple

from games.bots.puzzles.journal import Journal
from games.bots.puzzles.puzzle import Difficulty, Puzzle, Theme
from games.bots.puzzles.scouting import Candidate
from games.bots.reasons import reason_for

# Each day's puzzle difficulty, Saturday to Friday. A day has no fixed theme (the kind of move that
# solves its puzzle), as players could then guess the answer from the weekday.
WEEK = tuple(map(Difficulty, (1, 2, 1, 2, 3, 2, 3)))
# Saturday's puzzle is for children: few players, a simple card and a clearly best answer.
MOST_SEATS_FOR_A_CHILD = 3
LEAD_FOR_A_CHILD = 0.12
THEMES_FOR_A_CHILD = (Theme.MUD, Theme.RAIN, Theme.BARN, Theme.WASH)


class TooFewCandidates(Exception):
    pass


class _Shelf(NamedTuple):
    difficulty: Difficulty
    for_a_child: bool
    theme: Theme
    seats: int


class Maker:
    """Builds weeks of puzzles. Candidates are verified lazily, because playouts are slow."""

    def __init__(self, candidates: Iterable[Candidate], journal: Journal, rng: Random) -> None:
        self._journal, self._rng = journal, rng
        self._used: set[Hashable] = set()
        self._shelves: defaultdict[_Shelf, list[Candidate]] = defaultdict(list)
        for one in candidates:
            shelf = _Shelf(one.difficulty, _suits_a_child(one), one.theme, one.seats)
            self._shelves[shelf].append(one)

    def week(self) -> list[Puzzle]:
        """Pick seven unused puzzles, from Saturday to Friday. Raises TooFewCandidates."""
        week: list[Puzzle] = []
        while len(week) < len(WEEK):
            candidate = self._shelves[self._freshest_shelf(week)].pop()
            # Two puzzles from one game, or with the same pigs and hand, would give each other away.
            marks = {candidate.game, _likeness(candidate)}
            if marks & self._used or not _can_be_explained(candidate):
                continue
            if chances := self._journal.chances(candidate):
                self._used |= marks
                week.append(
                    Puzzle(0, candidate.view, candidate.difficulty, candidate.theme, chances)
                )
        return week

    def _freshest_shelf(self, week: Sequence[Puzzle]) -> _Shelf:
        """Pick the next day's group of candidates, avoiding this week's themes and table sizes."""
        fitting = [
            shelf
            for shelf, candidates in self._shelves.items()
            if candidates and shelf.difficulty is WEEK[len(week)] and (week or shelf.for_a_child)
        ]
        if not fitting:
            raise TooFewCandidates

        def repeats(shelf: _Shelf) -> float:
            # List yesterday's puzzle twice, so that resembling it is penalised twice as much.
            earlier = [*week, *week[-1:]]
            same_theme = sum(puzzle.theme is shelf.theme for puzzle in earlier)
            same_size = sum(len(puzzle.view.pigs) == shelf.seats for puzzle in earlier)
            return same_theme + same_size / 2 + 1.5 * self._rng.random()

        return min(fitting, key=repeats)


def _can_be_explained(candidate: Candidate) -> bool:
    reason = reason_for(candidate.view, candidate.moves[0])
    return reason is not None and reason.is_specific


def _suits_a_child(candidate: Candidate) -> bool:
    return (
        candidate.difficulty is Difficulty.EASY
        and candidate.seats <= MOST_SEATS_FOR_A_CHILD
        and candidate.theme in THEMES_FOR_A_CHILD
        and candidate.lead >= LEAD_FOR_A_CHILD
    )


def _likeness(candidate: Candidate) -> Hashable:
    view = candidate.view
    rows = [tuple(sorted(row)) for row in view.pigs]
    return view.hand, *rows[view.seat :], *rows[: view.seat]

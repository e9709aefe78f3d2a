"""Many positions side by side. In each, the seat on turn comes first and the rest clockwise."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from games.bots.simulator.actions import RAIN, ROW_AFTER_RAIN, action_table
from games.bots.simulator.codes import (
    CARDS_TO_DRAW,
    CLEAN_PIGS,
    HAND_WITH_CARD,
    IMPOSSIBLE,
    Floats,
    Ints,
)
from games.rules import HAND_SIZE


@dataclass(frozen=True, slots=True)
class Positions:
    """A pile has no order here: a draw takes one of its cards at random, which is the same."""

    rows: Ints  # [game, seat]
    hands: Ints  # [game, seat]
    pile: Ints  # [game, card]
    discards: Ints  # [game, card]
    tells: Ints  # [game, seat]

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, games: Ints) -> "Positions":
        arrays = self.rows, self.hands, self.pile, self.discards, self.tells
        return Positions(*(array.take(games, axis=0) for array in arrays))

    @property
    def seats(self) -> int:
        return int(self.rows.shape[1])

    @property
    def won(self) -> NDArray[np.bool_]:
        """Whether the seat on turn has won."""
        return CLEAN_PIGS.take(self.rows[:, 0]) < 1

    def legal(self) -> tuple[Ints, Ints]:
        """Every legal action of every game, as the games and the actions, sorted by game."""
        table = action_table(self.seats)
        held = (table.hand_after != IMPOSSIBLE)[self.hands[:, 0]]
        games, actions = np.divmod(np.flatnonzero(held), held.shape[1])
        fits = table.row_after[self.rows[games, table.owner[actions]], actions] != IMPOSSIBLE
        return games[fits], actions[fits]

    def after(self, actions: Ints) -> "Positions":
        """The positions after one legal action each, and before the draw."""
        table = action_table(self.seats)
        rows, hands, tells = self.rows.copy(), self.hands.copy(), self.tells.copy()
        targets = np.arange(len(self)), table.owner[actions]
        rows[targets] = table.row_after[rows[targets], actions]
        raining = np.flatnonzero(actions == table.numbers[RAIN])
        rows[raining] = ROW_AFTER_RAIN[rows[raining]]
        hands[:, 0] = table.hand_after[hands[:, 0], actions]
        tells[:, 0] = table.tell[actions]
        discards = self.discards + table.discarded.take(actions, axis=0)
        return Positions(rows, hands, self.pile, discards, tells)

    def refilled(self, dice: Floats) -> "Positions":
        """The positions once the seat on turn has drawn. dice[game, draw] lie in [0, 1)."""
        drawn = self[np.arange(len(self))]
        for draw in range(HAND_SIZE):
            games = np.flatnonzero(CARDS_TO_DRAW[drawn.hands[:, 0]])
            if not len(games):
                break
            drawn._reshuffle_if_empty(games)
            bounds = drawn.pile[games].cumsum(axis=1)
            drawn._take(games, (bounds > dice[games, draw, None] * bounds[:, -1:]).argmax(axis=1))
        return drawn

    def every_draw(self) -> tuple["Positions", Floats]:
        """All that `refilled` can make of a single position, and how likely each outcome is."""
        drawn, odds = self[np.arange(1)], np.ones(1)
        for _ in range(CARDS_TO_DRAW[self.hands[0, 0]]):
            drawn._reshuffle_if_empty(np.arange(len(drawn)))
            games, cards = np.nonzero(drawn.pile)
            odds = odds[games] * drawn.pile[games, cards] / drawn.pile[games].sum(axis=1)
            drawn = drawn[games]
            drawn._take(np.arange(len(drawn)), cards)
        return drawn, odds.astype(np.float32)

    def passed_on(self, places: int = 1) -> "Positions":
        """The same positions with the turn moved on clockwise."""
        order = (np.arange(self.seats) + places) % self.seats
        return replace(
            self, rows=self.rows[:, order], hands=self.hands[:, order], tells=self.tells[:, order]
        )

    # These two change the arrays in place, so they are only called on a fresh copy.

    def _reshuffle_if_empty(self, games: Ints) -> None:
        empty = games[~self.pile[games].any(axis=1)]
        self.pile[empty], self.discards[empty] = self.discards[empty], 0

    def _take(self, games: Ints, cards: Ints) -> None:
        self.pile[games, cards] -= 1
        self.hands[games, 0] = HAND_WITH_CARD[self.hands[games, 0], cards]


def roll_dice(games: int, rng: np.random.Generator) -> Floats:
    return rng.random((games, HAND_SIZE), dtype=np.float32)

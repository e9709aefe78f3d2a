"""A batch of game positions as numpy arrays. Seat 0 is always the player whose turn it is."""

from dataclasses import dataclass, replace

import numpy as np

from games.bots.simulator.actions import action_table
from games.bots.simulator.codes import IMPOSSIBLE, Codes, Flags, Floats, Ints, codes_of
from games.rules import HAND_SIZE, Ruleset

NOBODY = -1


@dataclass(frozen=True, slots=True)
class Positions:
    """A batch of positions. Piles are card counts, and a random draw replaces shuffling."""

    ruleset: Ruleset
    rows: Ints  # The integer code of each player's row of pigs, indexed by [game, seat].
    hands: Ints  # The integer code of each player's hand, indexed by [game, seat].
    pile: Ints  # The count of each kind of card in the draw pile, indexed by [game, card].
    discards: Ints  # The count of each kind of card in the discard pile, indexed by [game, card].
    tells: Ints  # What each player's last turn hints about their hand, indexed by [game, seat].
    mid_turn: Flags  # For each game, whether the current player must move again before drawing.

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, games: Ints) -> "Positions":
        rows, hands, pile, discards, tells = (
            array.take(games, axis=0)
            for array in (self.rows, self.hands, self.pile, self.discards, self.tells)
        )
        return Positions(self.ruleset, rows, hands, pile, discards, tells, self.mid_turn[games])

    @property
    def seats(self) -> int:
        return int(self.rows.shape[1])

    @property
    def codes(self) -> Codes:
        return codes_of(self.ruleset)

    @property
    def winners(self) -> Ints:
        """The seat that has won each game, or NOBODY."""
        winners = np.full(len(self), NOBODY)
        games, seats = np.nonzero(self.codes.has_won.take(self.rows))
        winners[games] = seats
        return winners

    def legal(self) -> tuple[Ints, Ints]:
        """Return all legal moves as parallel arrays (game index, action number), sorted by game."""
        table = action_table(self.ruleset, self.seats)
        held = (table.hand_after != IMPOSSIBLE)[self.hands[:, 0]]
        games, actions = np.divmod(np.flatnonzero(held), held.shape[1])
        fits = table.row_after[self.rows[games, table.owner[actions]], actions] != IMPOSSIBLE
        return games[fits], actions[fits]

    def after(self, actions: Ints) -> "Positions":
        """Apply one legal action to each game, and return the positions before the draw."""
        table = action_table(self.ruleset, self.seats)
        rows, hands, tells = self.rows.copy(), self.hands.copy(), self.tells.copy()
        targets = np.arange(len(self)), table.owner[actions]
        rows[targets] = table.row_after[rows[targets], actions]
        for action, row_after in table.sweeps.items():
            affected = np.flatnonzero(actions == action)
            rows[affected] = row_after[rows[affected]]
        hand, held = self.hands[:, 0], self.codes.cards_in_hand
        hands[:, 0] = table.hand_after[hand, actions]
        tells[:, 0] = np.where(self.mid_turn, tells[:, 0], table.tell[actions])
        discards = self.discards + table.taken_off.take(actions, axis=0)
        discards += held.take(hand, axis=0) - held.take(hands[:, 0], axis=0)
        mid_turn = table.moves_again[hand, actions]
        return Positions(self.ruleset, rows, hands, self.pile, discards, tells, mid_turn)

    def refilled(self, dice: Floats) -> "Positions":
        """Refill the current player's hand. dice[game, draw] is a random number in [0, 1)."""
        drawn = self[np.arange(len(self))]
        for draw in range(HAND_SIZE):
            games = np.flatnonzero(drawn._cards_to_draw)
            if not len(games):
                break
            drawn._reshuffle_if_empty(games)
            bounds = drawn.pile[games].cumsum(axis=1)
            drawn._take(games, (bounds > dice[games, draw, None] * bounds[:, -1:]).argmax(axis=1))
        return drawn

    def every_draw(self) -> tuple["Positions", Floats]:
        """Return every possible result of drawing in a single position, with its probability."""
        drawn, odds = self[np.arange(1)], np.ones(1)
        for _ in range(self._cards_to_draw[0]):
            drawn._reshuffle_if_empty(np.arange(len(drawn)))
            games, cards = np.nonzero(drawn.pile)
            odds = odds[games] * drawn.pile[games, cards] / drawn.pile[games].sum(axis=1)
            drawn = drawn[games]
            drawn._take(np.arange(len(drawn)), cards)
        return drawn, odds.astype(np.float32)

    def passed_on(self) -> "Positions":
        """Pass the turn to the next player, except in games where the same player moves again."""
        passed, stays = self.seen_from(1), self.mid_turn
        passed.rows[stays] = self.rows[stays]
        passed.hands[stays] = self.hands[stays]
        passed.tells[stays] = self.tells[stays]
        return replace(passed, mid_turn=stays)

    def seen_from(self, seat: int) -> "Positions":
        """Rotate the seats so that `seat` becomes seat 0, at the start of its turn."""
        order = (np.arange(self.seats) + seat) % self.seats
        return replace(
            self,
            rows=self.rows[:, order],
            hands=self.hands[:, order],
            tells=self.tells[:, order],
            mid_turn=np.zeros_like(self.mid_turn),
        )

    @property
    def _cards_to_draw(self) -> Ints:
        return np.where(self.mid_turn, 0, self.codes.cards_to_draw[self.hands[:, 0]])

    # _reshuffle_if_empty and _take mutate the arrays, so call them only on a fresh copy.

    def _reshuffle_if_empty(self, games: Ints) -> None:
        empty = games[~self.pile[games].any(axis=1)]
        self.pile[empty], self.discards[empty] = self.discards[empty], 0

    def _take(self, games: Ints, cards: Ints) -> None:
        self.pile[games, cards] -= 1
        self.hands[games, 0] = self.codes.hand_with_card[self.hands[games, 0], cards]


def roll_dice(games: int, rng: np.random.Generator) -> Floats:
    return rng.random((games, HAND_SIZE), dtype=np.float32)

from dataclasses import dataclass, field
from typing import Self

from games.rules.cards import HAND_SIZE, Cards, in_order
from games.rules.errors import Fault, IllegalMove
from games.rules.legal import hand_after, legal_moves, outcome
from games.rules.moves import Move, Turn
from games.rules.pigs import Pig, Pigs
from games.rules.ruleset import Ruleset
from games.rules.shuffle import Shuffle

MOVE_LIMIT = 2000


@dataclass(frozen=True, slots=True)
class Game:
    """The full state of a game. The repr omits hidden cards, to keep them out of logs."""

    pigs: Pigs
    hands: tuple[Cards, ...] = field(repr=False)
    draw_pile: Cards = field(repr=False)
    shuffle: Shuffle = field(repr=False, compare=False)
    turn: int | None
    discard_pile: Cards = ()
    history: tuple[Turn, ...] = field(default=(), repr=False)
    reshuffles: int = 0
    winner: int | None = None
    ruleset: Ruleset = field(kw_only=True)

    @classmethod
    def deal(cls, *, seats: int, first: int, shuffle: Shuffle, ruleset: Ruleset) -> Self:
        deck = shuffle(ruleset.deck, 0)
        dealt = seats * HAND_SIZE
        return cls(
            pigs=((Pig(),) * ruleset.pigs_per_seat[seats],) * seats,
            hands=tuple(in_order(deck[at : at + HAND_SIZE]) for at in range(0, dealt, HAND_SIZE)),
            draw_pile=deck[dealt:],
            shuffle=shuffle,
            turn=first,
            ruleset=ruleset,
        )

    @property
    def over(self) -> bool:
        return self.winner is not None or len(self.history) >= MOVE_LIMIT

    @property
    def legal_moves(self) -> tuple[Move, ...]:
        if self.turn is None or self.over:
            return ()
        return legal_moves(self.pigs, self.turn, self.hands[self.turn], self.ruleset)

    def after(self, move: Move) -> "Game":
        """Return the game after the current player's move and draw. Raises IllegalMove."""
        seat = self.turn
        if seat is None or self.over:
            raise IllegalMove(Fault.GAME_OVER)
        hand, along = hand_after(self.hands[seat], move, self.ruleset)
        pigs, discarded = outcome(self.pigs, seat, move, self.ruleset)
        winner = self.ruleset.winner(pigs)
        passes = winner is None and not self.ruleset.moves_again(self.hands[seat], move, hand)

        pile, reshuffles = self.draw_pile, self.reshuffles
        discards = self.discard_pile + discarded + along
        needed = HAND_SIZE - len(hand) if passes else 0
        if needed > len(pile):
            reshuffles += 1
            pile, discards = pile + self.shuffle(discards, reshuffles), ()
        return Game(
            pigs=pigs,
            hands=(*self.hands[:seat], in_order(hand + pile[:needed]), *self.hands[seat + 1 :]),
            draw_pile=pile[needed:],
            shuffle=self.shuffle,
            turn=(seat + passes) % len(pigs) if winner is None else None,
            discard_pile=discards,
            history=self.history + (Turn(seat, move),),  # noqa: RUF005 - `+` copies only once.
            reshuffles=reshuffles,
            winner=winner,
            ruleset=self.ruleset,
        )

from dataclasses import dataclass, field
from typing import Self

from games.rules.cards import DECK, HAND_SIZE, Cards, in_order
from games.rules.errors import Fault, IllegalMove
from games.rules.legal import legal_moves, outcome, without
from games.rules.moves import Move, Turn
from games.rules.pigs import Pig, Pigs
from games.rules.shuffle import Shuffle

PIGS_PER_SEAT = {2: 5, 3: 4, 4: 3, 5: 3, 6: 3}
SEAT_COUNTS = tuple(PIGS_PER_SEAT)
MOVE_LIMIT = 2000


@dataclass(frozen=True, slots=True)
class Game:
    """A whole position. Hidden cards are left out of its repr, to keep them out of logs."""

    pigs: Pigs
    hands: tuple[Cards, ...] = field(repr=False)
    draw_pile: Cards = field(repr=False)
    shuffle: Shuffle = field(repr=False, compare=False)
    turn: int | None
    discard_pile: Cards = ()
    history: tuple[Turn, ...] = field(default=(), repr=False)
    reshuffles: int = 0
    winner: int | None = None

    @classmethod
    def deal(cls, *, seats: int, first: int, shuffle: Shuffle) -> Self:
        deck = shuffle(DECK, 0)
        dealt = seats * HAND_SIZE
        return cls(
            pigs=((Pig(),) * PIGS_PER_SEAT[seats],) * seats,
            hands=tuple(in_order(deck[at : at + HAND_SIZE]) for at in range(0, dealt, HAND_SIZE)),
            draw_pile=deck[dealt:],
            shuffle=shuffle,
            turn=first,
        )

    @property
    def over(self) -> bool:
        return self.winner is not None or len(self.history) >= MOVE_LIMIT

    @property
    def legal_moves(self) -> tuple[Move, ...]:
        if self.turn is None or self.over:
            return ()
        return legal_moves(self.pigs, self.turn, self.hands[self.turn])

    def after(self, move: Move) -> "Game":
        """The game once the seat on turn has made this move and drawn. Raises IllegalMove."""
        seat = self.turn
        if seat is None or self.over:
            raise IllegalMove(Fault.GAME_OVER)
        hand = without(self.hands[seat], move.cards)
        pigs, discarded = outcome(self.pigs, seat, move)
        won = all(pig.dirty for pig in pigs[seat])

        pile, discards, reshuffles = self.draw_pile, self.discard_pile + discarded, self.reshuffles
        needed = 0 if won else HAND_SIZE - len(hand)
        if needed > len(pile):
            reshuffles += 1
            pile, discards = pile + self.shuffle(discards, reshuffles), ()
        return Game(
            pigs=pigs,
            hands=(*self.hands[:seat], in_order(hand + pile[:needed]), *self.hands[seat + 1 :]),
            draw_pile=pile[needed:],
            shuffle=self.shuffle,
            turn=None if won else (seat + 1) % len(pigs),
            discard_pile=discards,
            history=(*self.history, Turn(seat, move)),
            reshuffles=reshuffles,
            winner=seat if won else None,
        )

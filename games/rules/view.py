"""A seat's view of a game: the position without the cards hidden from that seat."""

from dataclasses import dataclass

from games.rules.cards import Cards
from games.rules.game import Game
from games.rules.legal import legal_moves
from games.rules.moves import Move, Turn
from games.rules.pigs import Pigs


@dataclass(frozen=True, slots=True)
class View:
    """What one seat may know. A spectator's seat is None, and their hand is empty."""

    seat: int | None
    hand: Cards
    pigs: Pigs
    draw_pile: int
    discard_pile: Cards
    history: tuple[Turn, ...]
    turn: int | None  # None once the game is over.
    winner: int | None = None

    @property
    def legal(self) -> tuple[Move, ...]:
        if self.seat is None or self.seat != self.turn:
            return ()
        return legal_moves(self.pigs, self.seat, self.hand)


def view(game: Game, seat: int | None) -> View:
    return View(
        seat=seat,
        hand=() if seat is None else game.hands[seat],
        pigs=game.pigs,
        draw_pile=len(game.draw_pile),
        discard_pile=game.discard_pile,
        history=game.history,
        turn=None if game.over else game.turn,
        winner=game.winner,
    )

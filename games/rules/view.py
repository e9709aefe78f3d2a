"""A seat's view of a game: the position without the cards hidden from that seat."""

from dataclasses import dataclass, field

from games.rules.cards import HAND_SIZE, Cards
from games.rules.game import Game
from games.rules.legal import hand_after, legal_moves, outcome
from games.rules.moves import Move, Turn
from games.rules.pigs import Pigs
from games.rules.ruleset import Ruleset


@dataclass(frozen=True, slots=True)
class View:
    """The game state visible to one player. For a spectator, `seat` is None and `hand` is empty."""

    seat: int | None
    hand: Cards
    pigs: Pigs
    draw_pile: int
    discard_pile: Cards
    history: tuple[Turn, ...]
    turn: int | None  # The seat to move, or None once the game is over.
    winner: int | None = None
    ruleset: Ruleset = field(kw_only=True)
    # The size of the current player's hand. It is below HAND_SIZE only after a bird card, which
    # lets its player use the rest of their hand before drawing.
    cards_on_turn: int = HAND_SIZE

    @property
    def legal(self) -> tuple[Move, ...]:
        if self.seat is None or self.seat != self.turn:
            return ()
        return legal_moves(self.pigs, self.seat, self.hand, self.ruleset)

    @property
    def in_mid_turn(self) -> bool:
        """Whether the current player has already moved in this turn, and has yet to draw."""
        return self.cards_on_turn < HAND_SIZE

    def pigs_after(self, move: Move) -> Pigs:
        """Return all pigs after this move. Raises IllegalMove if the target is invalid."""
        assert self.seat is not None
        return outcome(self.pigs, self.seat, move, self.ruleset)[0]

    def winner_after(self, move: Move) -> int | None:
        """Return the seat that wins after this move, if any. A move can make an opponent win."""
        return self.ruleset.winner(self.pigs_after(move))

    def going_on_after(self, move: Move) -> "View | None":
        """Return the view after this move if the same player moves again at once, else None."""
        assert self.seat is not None
        kept, along = hand_after(self.hand, move, self.ruleset)
        if not self.ruleset.moves_again(self.hand, move, kept):
            return None
        pigs, discarded = outcome(self.pigs, self.seat, move, self.ruleset)
        if self.ruleset.winner(pigs) is not None:
            return None
        return View(
            seat=self.seat,
            hand=kept,
            pigs=pigs,
            draw_pile=self.draw_pile,
            discard_pile=self.discard_pile + discarded + along,
            history=(*self.history, Turn(self.seat, move)),
            turn=self.turn,
            ruleset=self.ruleset,
            cards_on_turn=len(kept),
        )


def view(game: Game, seat: int | None) -> View:
    turn = None if game.over else game.turn
    return View(
        seat=seat,
        hand=() if seat is None else game.hands[seat],
        pigs=game.pigs,
        draw_pile=len(game.draw_pile),
        discard_pile=game.discard_pile,
        history=game.history,
        turn=turn,
        winner=game.winner,
        ruleset=game.ruleset,
        cards_on_turn=HAND_SIZE if turn is None else len(game.hands[turn]),
    )

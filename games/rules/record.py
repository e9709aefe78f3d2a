"""The game record: a whole game as one JSON object. docs/formats.md describes the format."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from games.rules.cards import Cards, in_order
from games.rules.classic import CLASSIC
from games.rules.errors import BadRecord, IllegalMove
from games.rules.game import Game
from games.rules.moves import Move, move_to_json
from games.rules.reasons import Reason
from games.rules.reasons import gettext_noop as _
from games.rules.ruleset import Ruleset
from games.rules.shuffle import FairShuffle

FORMAT = "khouki-record"
VERSION = 2  # Version 2 adds the "ruleset" key. Classic games are still written as version 1.


@dataclass(frozen=True, slots=True)
class Player:
    name: str
    bot: str | None = None


@dataclass(frozen=True, slots=True)
class RecordedMove:
    seat: int
    move: Move
    reshuffle: Cards | None = None
    at: str | None = None
    by: str | None = None


@dataclass(frozen=True, slots=True)
class Ending:
    reason: str
    places: tuple[int, ...] | None = None


@dataclass(frozen=True, slots=True)
class Record:
    players: tuple[Player, ...]
    first: int
    deck: Cards = field(repr=False)
    moves: tuple[RecordedMove, ...] = field(repr=False)
    seed: bytes | None = field(default=None, repr=False)
    ended: Ending | None = None
    # How many opening moves were preset: copied from another match for practice, or made up to
    # reach the starting position of a farm path stage.
    practice_from: int | None = None
    ruleset: Ruleset = field(kw_only=True)

    @property
    def piles(self) -> tuple[Cards, ...]:
        """The card order of every shuffle: first the initial deck, then each reshuffle."""
        reshuffles = (made.reshuffle for made in self.moves if made.reshuffle is not None)
        return (self.deck, *reshuffles)

    def games(self) -> Iterator[Game]:
        """Yield the game after the deal and after each move. Raises BadRecord on any error."""
        deck = self.ruleset.deck
        if in_order(self.deck) != deck:
            raise BadRecord(Reason(_("the deck is not the game's %(all)s cards"), all=len(deck)))
        if self.seed is not None and self.deck != FairShuffle(self.seed)(deck, 0):
            raise BadRecord(_("the deck does not follow from the seed"))
        game = Game.deal(
            seats=len(self.players),
            first=self.first,
            shuffle=self._listed_pile,
            ruleset=self.ruleset,
        )
        yield game
        for number, recorded in enumerate(self.moves, start=1):
            try:
                game = self._after(game, recorded)
            except IllegalMove as error:
                raise BadRecord(error.fault.value, number) from None
            except BadRecord as error:
                raise BadRecord(error.reason, number) from None
            yield game

    def replay(self) -> Game:
        return deque(self.games(), maxlen=1).pop()

    def to_json(self) -> dict[str, Any]:
        is_classic = self.ruleset == CLASSIC
        return _present(
            format=FORMAT,
            version=1 if is_classic else VERSION,
            ruleset=None if is_classic else self.ruleset.name,
            players=[_present(name=player.name, bot=player.bot) for player in self.players],
            first=self.first,
            practice_from=self.practice_from,
            seed=None if self.seed is None else self.seed.hex(),
            deck=_names(self.deck),
            moves=[
                _present(
                    seat=made.seat,
                    **move_to_json(made.move),
                    reshuffle=None if made.reshuffle is None else _names(made.reshuffle),
                    at=made.at,
                    by=made.by,
                )
                for made in self.moves
            ],
            ended=self.ended
            and {
                "reason": self.ended.reason,
                "places": self.ended.places and list(self.ended.places),
            },
        )

    def _listed_pile(self, cards: Cards, number: int) -> Cards:
        if number == 0:
            return self.deck
        raise BadRecord(_("the draw pile ran out, but the move lists no reshuffle"))

    def _after(self, game: Game, recorded: RecordedMove) -> Game:
        if not game.over and recorded.seat != game.turn:
            raise BadRecord(Reason(_("it is seat %(seat)s's turn"), seat=game.turn))
        listed = recorded.reshuffle
        if listed is None:
            return game.after(recorded.move)

        def checked_pile(cards: Cards, number: int) -> Cards:
            if in_order(listed) != in_order(cards):
                raise BadRecord(_("the reshuffle does not hold the cards of the discard pile"))
            if self.seed is not None and listed != FairShuffle(self.seed)(cards, number):
                raise BadRecord(_("the reshuffle does not follow from the seed"))
            return listed

        after = replace(game, shuffle=checked_pile).after(recorded.move)
        if after.reshuffles == game.reshuffles:
            raise BadRecord(_("the move lists a reshuffle, but its draw needs none"))
        return replace(after, shuffle=game.shuffle)


def record_moves(deal: Game, moves: Iterable[Move]) -> Iterator[RecordedMove]:
    """Replay the moves from the deal, and yield each with the reshuffle it caused, if any."""
    piles: list[Cards] = []

    def noting(cards: Cards, number: int) -> Cards:
        piles.append(deal.shuffle(cards, number))
        return piles[-1]

    game = replace(deal, shuffle=noting)
    for move in moves:
        game = game.after(move)
        yield RecordedMove(game.history[-1].seat, move, piles.pop() if piles else None)


def position(game: Game) -> dict[str, Any]:
    """Summarise the game state as the JSON object that the `check_record` command prints."""
    return {
        "moves": len(game.history),
        "turn": game.turn,
        "winner": game.winner,
        "pigs": [[pig.traits for pig in row] for row in game.pigs],
        "hands": [_names(hand) for hand in game.hands],
        "draw_pile": len(game.draw_pile),
        "discard_pile": _names(in_order(game.discard_pile)),
    }


def _names(cards: Cards) -> list[str]:
    return [card.value for card in cards]


def _present(**values: object) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}

"""The part of the table that everyone sees, live or replayed.

A move changes little, so each piece's HTML is cached by the values that it shows.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

from django.utils.safestring import SafeString
from django.utils.translation import get_language

from games.models import Seat
from games.rules import Card, Cards, Exchange, Move, Pig, Play, Turn, View
from games.table import words
from games.table.parts import fill, render
from khouki_site.common.persian import local_digits
from khouki_site.common.template_tags import bdi

RECENT_MOVES = 5


class Player(NamedTuple):
    """Whoever holds a seat, in the reader's language."""

    name: str
    face: str
    is_bot: bool = False
    has_left: bool = False
    wins: int = 0  # In the matches of which this is a rematch.

    @classmethod
    def at(cls, seat: Seat) -> Self:
        return cls(seat.name, seat.face, bool(seat.bot), seat.has_left, seat.earlier_wins)


class Advice(NamedTuple):
    """A review's suggestion for the next move, to be marked on the table."""

    better: Move
    made: Move


class _Marks(NamedTuple):
    """Which of one seat's pigs the last move, and the two moves of an Advice, are aimed at."""

    last: int | None
    better: int | None
    made: int | None


@dataclass(frozen=True, slots=True)
class Board:
    seats: tuple[SafeString, ...]
    centre: SafeString

    @classmethod
    def of(
        cls,
        view: View,
        players: Sequence[Player],
        moved_by: Sequence[str],
        *,
        open_hands: Sequence[Cards] | None = None,
        advice: Advice | None = None,
    ) -> Self:
        language, moves = get_language(), len(view.history)
        last = view.history[-1].move if moves else None
        better, made = advice or (None, None)
        seats = tuple(
            _seat(
                language,
                index,
                player,
                view.pigs[index],
                on_turn=index == view.turn,
                marks=_Marks(*(_pig_hit(move, index) for move in (last, better, made))),
                hand=open_hands[index] if open_hands else (),
            )
            for index, player in enumerate(players)
        )
        top = view.discard_pile[-1] if view.discard_pile else None
        piles = _piles(language, view.draw_pile, len(view.discard_pile), top)
        recent = move_list(view, players, moved_by, after=max(moves - RECENT_MOVES, 0))
        centre = fill("centre", language, {"piles": piles, "moves": recent})
        return cls(seats, centre)

    def seen_from(self, bottom: int) -> SafeString:
        """The seats clockwise from the one at the bottom, and then the centre."""
        return SafeString("".join((*self.seats[bottom:], *self.seats[:bottom], self.centre)))


def move_list(
    view: View, players: Sequence[Player], moved_by: Sequence[str], *, after: int = 0
) -> SafeString:
    language, names = get_language(), tuple(player.name for player in players)
    return SafeString(
        "".join(
            _move(language, at + 1, view.history[at], names, moved_by[at])
            for at in range(after, len(view.history))
        )
    )


def _pig_hit(move: Move | None, seat: int) -> int | None:
    return move.pig if isinstance(move, Play) and move.seat == seat else None


@lru_cache(maxsize=2048)
def _seat(
    language: str,
    index: int,
    player: Player,
    pigs: tuple[Pig, ...],
    *,
    on_turn: bool,
    marks: _Marks,
    hand: Cards,
) -> SafeString:
    clean = sum(not pig.dirty for pig in pigs)
    pen = (_pig(language, index, at, pig, marks) for at, pig in enumerate(pigs))
    cards = (fill("open_card", language, {"card": c, "name": words.CARD_NAMES[c]}) for c in hand)
    values = {
        "index": index,
        "name": bdi(player.name),
        "face": player.face,
        "pen": SafeString("".join(pen)),
        "hand": SafeString("".join(cards)),
    }
    return fill(
        "seat",
        language,
        values,
        is_bot=player.is_bot,
        has_left=player.has_left,
        wins=player.wins,
        on_turn=on_turn,
        about_to_win=clean == 1,
        won=clean == 0,
        shows_hand=bool(hand),
    )


@lru_cache(maxsize=1024)
def _pig(language: str, seat: int, index: int, pig: Pig, marks: _Marks) -> SafeString:
    return render(
        "pig",
        place=f"{seat}-{index}",
        looks=" ".join(["pig", *pig.traits, *["marked"] * (index == marks.last)]),
        name=words.pig_name(pig, index),
        better=index == marks.better,
        instead=index == marks.made,
    )


def _piles(language: str, draw: int, discards: int, top: Card | None) -> SafeString:
    values = {"draw": local_digits(draw), "discards": local_digits(discards), "top": top or ""}
    return fill("piles", language, values, has_cards=draw > 0)


@lru_cache(maxsize=2048)
def _move(language: str, number: int, turn: Turn, names: tuple[str, ...], by: str) -> SafeString:
    move = turn.move
    if isinstance(move, Exchange):
        what = f"exchange {turn.seat} {' '.join(move.cards)}"
    else:
        what = f"{move.card} {turn.seat}" + (f" {move.seat}-{move.pig}" if move.target else "")
    values = {"number": number, "what": what, "sentence": words.sentence(turn, names)}
    return fill("move", language, values, by=by)

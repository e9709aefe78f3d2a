"""The part of the table that everyone sees, live or replayed.

A move changes little, so each piece is rendered once for what it shows, and then looked up.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from games.models import Seat
from games.rules import Card, Cards, Exchange, Pig, Play, Turn, View
from games.table import words

RECENT_MOVES = 5


class Player(NamedTuple):
    """Whoever holds a seat, in the reader's language."""

    name: str
    face: str
    is_bot: bool = False
    has_left: bool = False

    @classmethod
    def at(cls, seat: Seat) -> Self:
        return cls(seat.name, seat.face, bool(seat.bot), seat.has_left)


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
    ) -> Self:
        language, moves = get_language(), len(view.history)
        last = view.history[-1].move if moves else None
        marked = last.target if isinstance(last, Play) else None
        seats = tuple(
            _seat(
                language,
                index,
                player,
                view.pigs[index],
                on_turn=index == view.turn,
                marked=marked[1] if marked and marked[0] == index else None,
                hand=open_hands[index] if open_hands else (),
            )
            for index, player in enumerate(players)
        )
        top = view.discard_pile[-1] if view.discard_pile else None
        centre = render(
            "centre",
            piles=_piles(language, view.draw_pile, len(view.discard_pile), top),
            moves=move_list(view, players, moved_by, after=max(moves - RECENT_MOVES, 0)),
        )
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


def render(part: str, **context: object) -> SafeString:
    """A partial of the table, without its indentation: updates travel uncompressed."""
    html = render_to_string(f"table/parts.html#{part}", context)
    return SafeString(" ".join(html.split()).replace("> <", "><"))


@lru_cache(maxsize=2048)
def _seat(
    language: str,
    index: int,
    player: Player,
    pigs: tuple[Pig, ...],
    *,
    on_turn: bool,
    marked: int | None,
    hand: Cards,
) -> SafeString:
    clean = sum(not pig.dirty for pig in pigs)
    pen = (_pig(language, index, at, pig, at == marked) for at, pig in enumerate(pigs))
    return render(
        "seat",
        index=str(index),
        player=player,
        pen=SafeString("".join(pen)),
        on_turn=on_turn,
        about_to_win=clean == 1,
        won=clean == 0,
        hand=[(card, words.CARD_NAMES[card]) for card in hand],
    )


@lru_cache(maxsize=1024)
def _pig(language: str, seat: int, index: int, pig: Pig, marked: bool) -> SafeString:
    looks = " ".join(["pig", *pig.traits, *["marked"] * marked])
    return render("pig", place=f"{seat}-{index}", looks=looks, name=words.pig_name(pig, index))


@lru_cache(maxsize=2048)
def _piles(language: str, draw: int, discards: int, top: Card | None) -> SafeString:
    return render("piles", draw=draw, discards=discards, top=top)


@lru_cache(maxsize=2048)
def _move(language: str, number: int, turn: Turn, names: tuple[str, ...], by: str) -> SafeString:
    move = turn.move
    if isinstance(move, Exchange):
        what = f"exchange {turn.seat} {' '.join(move.cards)}"
    else:
        what = f"{move.card} {turn.seat}" + (f" {move.seat}-{move.pig}" if move.target else "")
    return render(
        "move", number=str(number), what=what, sentence=words.sentence(turn, names), by=by
    )

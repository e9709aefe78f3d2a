"""Renders the board: the part of a table that every viewer sees, live or in a replay.

A move changes little, so each piece's HTML is cached by the values that it shows.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

from django.utils.safestring import SafeString
from django.utils.translation import get_language

from games.models import Seat
from games.rules import Cards, Exchange, Move, Pig, Play, Ruleset, Turn, View, in_order
from games.table import frames, moods, words
from games.table.parts import part
from games.table.shared_phones import SharedPhone, shared_phones

RECENT_MOVES = 5


class Player(NamedTuple):
    """What the board shows of a seat's player, with the name in the reader's language."""

    name: str
    face: str
    is_bot: bool = False
    has_left: bool = False
    wins: int = 0  # Wins in the earlier matches of this series of rematches.
    phone: SharedPhone | None = None
    plays_next: bool = False

    @classmethod
    def all_at(cls, seats: Sequence[Seat]) -> list[Self]:
        return [
            cls(seat.name, seat.face, bool(seat.bot), seat.has_left, seat.earlier_wins, phone)
            for seat, phone in zip(seats, shared_phones(seats), strict=True)
        ]


class Advice(NamedTuple):
    """From a post-match review: the move that was made, and a better one to show beside it."""

    better: Move
    made: Move


Marked = tuple[Move | None, Move | None]  # The (better, made) moves to highlight, if any.


class _Marks(NamedTuple):
    """Indexes of one seat's pigs to highlight: the targets of the last, better and made moves."""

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
        advice: Marked | None = None,
        reason: SafeString | None = None,
    ) -> Self:
        language, moves = get_language(), len(view.history)
        last = view.history[-1].move if moves else None
        better, made = advice or (None, None)
        worried, sulky = moods.worried_seats(view), moods.sulky_pigs(view)
        seats = tuple(
            _seat(
                language,
                index,
                player,
                view.pigs[index],
                view.ruleset,
                on_turn=index == view.turn,
                moves_left=view.cards_on_turn if index == view.turn and view.in_mid_turn else 0,
                marks=_Marks(*(_pig_hit(move, index) for move in (last, better, made))),
                worried=index in worried,
                sulky=sulky[index],
                hand=open_hands[index] if open_hands else (),
            )
            for index, player in enumerate(players)
        )
        top = view.discard_pile[-1] if view.discard_pile else ""
        draw = part("draw_pile", language, count=view.draw_pile)
        discards = part("discard_pile", language, count=len(view.discard_pile), top=top)
        recent = move_list(view, players, moved_by, after=max(moves - RECENT_MOVES, 0))
        return cls(seats, frames.centre(draw + discards, recent, reason or ""))

    def seen_from(self, bottom: int) -> SafeString:
        """Return the board's HTML, rotated so that this seat is at the bottom."""
        return SafeString("".join((*self.seats[bottom:], *self.seats[:bottom], self.centre)))


def move_list(
    view: View, players: Sequence[Player], moved_by: Sequence[str], *, after: int = 0
) -> SafeString:
    language, names = get_language(), words.in_sentences(player.name for player in players)
    return SafeString(
        "".join(
            _move(language, at + 1, view.history[at], names, moved_by[at])
            for at in range(after, len(view.history))
        )
    )


def discard_counts(view: View) -> SafeString:
    return SafeString(
        "".join(
            part("discard_count", get_language(), card=card, name=words.CARD_NAMES[card], count=n)
            for card, n in Counter(in_order(view.discard_pile)).items()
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
    ruleset: Ruleset,
    *,
    on_turn: bool,
    moves_left: int,
    marks: _Marks,
    worried: bool,
    sulky: tuple[int, ...],
    hand: Cards,
) -> SafeString:
    to_go = ruleset.to_go(pigs)
    looks = "seat" + " turn" * on_turn + " won" * (0 in to_go.values()) + " worried" * worried
    pen = "".join(
        _pig(language, index, at, pig, at in sulky, *(at == mark for mark in marks))
        for at, pig in enumerate(pigs)
    )
    flags = "".join(part("about_to_win", language, way=way) for way in to_go if to_go[way] == 1)
    if moves_left:
        flags += part("moves_left", language, count=moves_left)
    header = part("seat_header", language, index=index, player=player, flags=SafeString(flags))
    cards = "".join(
        part("open_card", language, card=card, name=words.CARD_NAMES[card]) for card in hand
    )
    open_hand = f'<p class="open-hand">{cards}</p>' if hand else ""
    return frames.seat(looks, index, header, pen, open_hand)


@lru_cache(maxsize=1024)
def _pig(
    language: str,
    seat: int,
    index: int,
    pig: Pig,
    sulky: bool,
    marked: bool,
    better: bool,
    instead: bool,
) -> SafeString:
    return part(
        "pig",
        language,
        place=f"{seat}-{index}",
        looks=" ".join(["pig", *pig.traits, *["marked"] * marked]),
        name=words.pig_name(pig, index),
        sulky=sulky,
        better=better,
        instead=instead,
    )


@lru_cache(maxsize=2048)
def _move(language: str, number: int, turn: Turn, names: tuple[str, ...], by: str) -> SafeString:
    move = turn.move
    if isinstance(move, Exchange):
        what = f"exchange {turn.seat} {' '.join(move.cards)}"
    else:
        what = f"{move.card} {turn.seat}" + (f" {move.seat}-{move.pig}" if move.target else "")
    sentence = words.sentence(turn, names) + part("moved_by", language, by=by)
    return frames.logged_move(number, what, sentence)

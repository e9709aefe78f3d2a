"""Renders the board: the part of a table that every viewer sees, live or in a replay.

A move changes little, so each piece's HTML is cached by the values that it shows.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

from django.utils import translation
from django.utils.safestring import SafeString

from games.models import Seat
from games.rules import Cards, Exchange, Move, Pig, Play, Ruleset, Turn, View, in_order
from games.rules.pigs import Row
from games.table import frames, moods, words
from games.table.parts import ANY_NAME, part, with_name
from games.table.shared_phones import SharedPhone, shared_phones

RECENT_MOVES = 5


class Player(NamedTuple):
    """What the board shows of a seat's player, with the name in the reader's language."""

    name: str
    face: str
    is_bot: bool = False
    has_left: bool = False
    wins: int = 0  # Earlier wins in this series of rematches, or in this sitting in a room.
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


Highlighted = tuple[Move | None, Move | None]  # The (better, made) moves to highlight, if any.


# One seat's highlights, as (pig index, kind). The kinds: "marked" (the last move's target), "sulky"
# (just washed) and, in a review, "better" and "instead" (the better and the actual move's targets).
_Marks = tuple[tuple[int, str], ...]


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
        language: str,
        *,
        open_hands: Sequence[Cards] | None = None,
        advice: Highlighted | None = None,
        reason: SafeString | None = None,
    ) -> Self:
        worried, marks = moods.worried_seats(view), _marks(view, advice)
        moves_left = view.cards_on_turn if view.in_mid_turn else 0
        seats = tuple(
            _seat(
                language,
                index,
                player,
                view.pigs[index],
                view.ruleset,
                marks[index],
                on_turn=index == view.turn,
                moves_left=moves_left if index == view.turn else 0,
                worried=index in worried,
                hand=open_hands[index] if open_hands else (),
            )
            for index, player in enumerate(players)
        )
        top = view.discard_pile[-1] if view.discard_pile else ""
        draw = part("draw_pile", language, count=view.draw_pile)
        discards = part("discard_pile", language, count=len(view.discard_pile), top=top)
        earlier = max(len(view.history) - RECENT_MOVES, 0)
        recent = move_list(view, players, moved_by, language, after=earlier)
        return cls(seats, frames.centre(draw + discards, recent, reason or ""))

    def seen_from(self, bottom: int) -> tuple[SafeString, ...]:
        """Return the seats, starting with the one that is drawn at the bottom, and the centre."""
        return (*self.seats[bottom:], *self.seats[:bottom], self.centre)


def move_list(
    view: View, players: Sequence[Player], moved_by: Sequence[str], language: str, *, after: int = 0
) -> SafeString:
    names = words.in_sentences([player.name for player in players])
    return SafeString(
        "".join(
            _move(language, at + 1, view.history[at], names, moved_by[at])
            for at in range(after, len(view.history))
        )
    )


def discard_counts(view: View, language: str) -> SafeString:
    return SafeString(
        "".join(
            part("discard_count", language, card=card, name=words.CARD_NAMES[card], count=n)
            for card, n in Counter(in_order(view.discard_pile)).items()
        )
    )


def _marks(view: View, advice: Highlighted | None) -> list[_Marks]:
    marks: list[_Marks] = [()] * len(view.pigs)
    last = view.history[-1].move if view.history else None
    better, made = advice or (None, None)
    for move, mark in ((last, "marked"), (better, "better"), (made, "instead")):
        if isinstance(move, Play) and (target := move.target):
            marks[target[0]] += ((target[1], mark),)
    for seat, index in moods.sulky_pigs(view):
        marks[seat] += ((index, "sulky"),)
    return marks


@lru_cache(maxsize=2048)
def _seat(
    language: str,
    index: int,
    player: Player,
    pigs: Row,
    ruleset: Ruleset,
    marks: _Marks,
    *,
    on_turn: bool,
    moves_left: int,
    worried: bool,
    hand: Cards,
) -> SafeString:
    has_won, flags = _near_to_winning(language, pigs, ruleset)
    if moves_left:
        flags += part("moves_left", language, count=moves_left)
    anyone = player._replace(name=ANY_NAME)
    header = part("seat_header", language, index=index, player=anyone, flags=flags)
    return frames.seat(
        "seat" + " turn" * on_turn + " won" * has_won + " worried" * worried,
        index,
        with_name(header, player.name),
        _pen(language, index, pigs, marks),
        _open_hand(language, hand) if hand else "",
    )


@lru_cache(maxsize=2048)
def _near_to_winning(language: str, pigs: Row, ruleset: Ruleset) -> tuple[bool, SafeString]:
    """Return whether these pigs have won, and a flag for each win that is one card away."""
    to_go = ruleset.to_go(pigs)
    flags = "".join(part("about_to_win", language, way=way) for way in to_go if to_go[way] == 1)
    return 0 in to_go.values(), SafeString(flags)


def _open_hand(language: str, hand: Cards) -> str:
    cards = (part("open_card", language, card=card, name=words.CARD_NAMES[card]) for card in hand)
    return f'<p class="open-hand">{"".join(cards)}</p>'


@lru_cache(maxsize=2048)
def _pen(language: str, seat: int, pigs: Row, marks: _Marks) -> str:
    return "".join(
        _pig(language, seat, index, pig, *(mark for at, mark in marks if at == index))
        for index, pig in enumerate(pigs)
    )


@lru_cache(maxsize=2048)
def _pig(language: str, seat: int, index: int, pig: Pig, *marks: str) -> SafeString:
    with translation.override(language):
        name = words.pig_name(pig, index)
    return part(
        "pig",
        language,
        place=f"{seat}-{index}",
        looks=" ".join(["pig", *pig.traits]) + " marked" * ("marked" in marks),
        name=name,
        sulky="sulky" in marks,
        better="better" in marks,
        instead="instead" in marks,
    )


@lru_cache(maxsize=2048)
def _move(language: str, number: int, turn: Turn, names: tuple[str, ...], by: str) -> SafeString:
    move = turn.move
    if isinstance(move, Exchange):
        what = f"exchange {turn.seat} {' '.join(move.cards)}"
    else:
        what = f"{move.card} {turn.seat}" + (f" {move.seat}-{move.pig}" if move.target else "")
    sentence = words.sentence(turn, names, language) + part("moved_by", language, by=by)
    return frames.logged_move(number, what, sentence)

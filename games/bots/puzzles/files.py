"""The puzzle file format: gzipped JSON Lines, one puzzle per line, with the daily puzzles first.

A line has the player's hand and the moves so far, but no hidden cards. Each card is one letter. A
play is the card and its target ("w10" washes pig 0 of seat 1), and an exchange is "x" and the
cards. Win chances are stored in thousandths.
"""

import gzip
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

from games.bots.puzzles.puzzle import Difficulty, Puzzle, Theme
from games.rules import (
    CLASSIC,
    HAND_SIZE,
    Cards,
    Exchange,
    Move,
    Pig,
    Play,
    Turn,
    View,
)
from games.rules.legal import outcome

_CARDS = dict(zip("mrbwdlo", CLASSIC.cards, strict=True))
_LETTERS = {card: letter for letter, card in _CARDS.items()}
_EXCHANGE = "x"


class PuzzleSet:
    """A loaded puzzle file. Lines are stored as text, and each Puzzle is built on access."""

    def __init__(self, lines: Sequence[bytes]) -> None:
        self._lines = lines
        entries = [json.loads(line) for line in lines]
        self.days: int = sum(entry["daily"] for entry in entries)
        self.pool = {
            difficulty: tuple(
                number
                for number in range(self.days, len(lines))
                if entries[number]["difficulty"] == difficulty
            )
            for difficulty in Difficulty
        }

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(gzip.decompress(path.read_bytes()).splitlines())

    def __len__(self) -> int:
        return len(self._lines)

    def __getitem__(self, number: int) -> Puzzle:
        entry = json.loads(self._lines[number])
        moves = map(_move, entry["moves"].split())
        return Puzzle(
            number=number,
            view=_view(entry["seats"], entry["first"], moves, _cards(entry["hand"])),
            difficulty=Difficulty(entry["difficulty"]),
            theme=Theme(entry["theme"]),
            chances={_move(code): chance / 1000 for code, chance in entry["chances"].items()},
        )


def save(path: Path, *, daily: Sequence[Puzzle], pool: Sequence[Puzzle]) -> None:
    lines = [_line(one, daily=True) for one in daily] + [_line(one, daily=False) for one in pool]
    # mtime=0 omits gzip's timestamp, so the same puzzles always give an identical file.
    path.write_bytes(gzip.compress("".join(lines).encode(), mtime=0))


def _line(puzzle: Puzzle, *, daily: bool) -> str:
    view = puzzle.view
    entry = {
        "daily": daily,
        "difficulty": puzzle.difficulty,
        "theme": puzzle.theme,
        "seats": len(view.pigs),
        "first": view.history[0].seat,
        "moves": " ".join(_code(turn.move) for turn in view.history),
        "hand": _letters(view.hand),
        "chances": {_code(move): round(1000 * chance) for move, chance in puzzle.chances.items()},
    }
    return json.dumps(entry, separators=(",", ":")) + "\n"


def _view(seats: int, first: int, moves: Iterable[Move], hand: Cards) -> View:
    """Rebuild what the player to move sees, from their hand and the moves made so far."""
    pigs = ((Pig(),) * CLASSIC.pigs_per_seat[seats],) * seats
    pile, seat, history = len(CLASSIC.deck) - seats * HAND_SIZE, first, []
    discards: Cards = ()
    for move in moves:
        pigs, discarded = outcome(pigs, seat, move, ruleset=CLASSIC)
        pile, discards = pile - len(move.cards), discards + discarded
        if pile < 0:
            pile, discards = pile + len(discards), ()
        history.append(Turn(seat, move))
        seat = (seat + 1) % seats
    return View(seat, hand, pigs, pile, discards, tuple(history), turn=seat, ruleset=CLASSIC)


def _code(move: Move) -> str:
    if isinstance(move, Exchange):
        return _EXCHANGE + _letters(move.cards)
    return _letters(move.cards) + "".join(map(str, move.target or ()))


def _move(code: str) -> Move:
    if code[0] == _EXCHANGE:
        return Exchange(_cards(code[1:]))
    return Play(_CARDS[code[0]], *map(int, code[1:]))


def _letters(cards: Cards) -> str:
    return "".join(_LETTERS[card] for card in cards)


def _cards(letters: str) -> Cards:
    return tuple(_CARDS[letter] for letter in letters)

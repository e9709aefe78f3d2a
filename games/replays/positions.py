"""Renders a replay's positions with the same table markup as live play."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import NamedTuple
from urllib.parse import urlencode

from django.utils.html import escape
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from games.models import Match
from games.replays.timeline import Replay
from games.rules import Card, Cards, Turn
from games.table import frames, words
from games.table.board import Advice, Board, Player
from games.table.parts import data_attributes, render_compact

BATCH = 32  # Positions per response, which is a few kilobytes once compressed.


class Viewpoint(NamedTuple):
    seat: int
    open_hands: bool = False

    @property
    def query(self) -> str:
        return urlencode({"seat": self.seat} | ({"hands": "open"} if self.open_hands else {}))


def batch_around(replay: Replay, moves: int) -> range:
    start = moves - moves % BATCH
    return range(start, min(start + BATCH, replay.last + 1))


class Notes(NamedTuple):
    """What a match's review adds to the replayed table at one position."""

    you: int | None = None  # The reader's seat.
    holder: int | None = None  # Whose hand to show below the board. None means `Viewpoint.seat`.
    advice: Advice | None = None
    headline: SafeString | None = None  # Replaces the line that says whose turn it is.
    buttons: SafeString | None = None
    reason: SafeString | None = None  # Replaces the last move, in the table's centre.


NO_NOTES = Notes()


def position_html(replay: Replay, moves: int, viewpoint: Viewpoint, notes: Notes = NO_NOTES) -> str:
    you, advice = notes.you, notes.advice
    view, position, me = replay.view(moves), replay.positions[moves], viewpoint.seat
    players = [
        player._replace(has_left=index in position.absent)
        for index, player in enumerate(Player.all_at(replay.seats))
    ]
    names = replay.names
    holder = me if notes.holder is None else notes.holder
    # A replay shows the hand of seat `me` below the board, so omit it from the board. A review puts
    # each mover's hand there in turn, so keep all hands on the board, or seats would keep resizing.
    others = [
        () if seat == me and notes.holder is None else hand
        for seat, hand in enumerate(position.hands)
    ]
    board = Board.of(
        view,
        players,
        replay.moved_by,
        get_language(),
        open_hands=others if viewpoint.open_hands else None,
        advice=advice,
        reason=notes.reason,
    )
    # Omit `data-version`: the page's script ignores older versions, so stepping back would fail.
    facts = {
        "state": Match.State.FINISHED if moves == replay.last else Match.State.PLAYING,
        "move": moves,
        "size": len(players),
        "turn": view.turn,
        "hands": "open" if viewpoint.open_hands else None,
    }
    dock = {
        "match": replay.match,
        "notes": notes,
        "on_turn": None if view.turn is None else names[view.turn],
        "winners": replay.winners,
        "owner": names[holder],
        "your_turn": you is not None and view.turn == you,
        "your_hand": holder == you,
        "hand": list(_hand(position.hands[holder], advice)),
    }
    known = data_attributes({name: value for name, value in facts.items() if value is not None})
    controls = render_compact("replays/dock.html", dock)
    return str(frames.table(known, me, board.seen_from(me), [controls]))


def _hand(cards: Cards, advice: Advice | None) -> Iterator[tuple[Card, object, bool]]:
    """Yield each card, its name, and whether the review's suggested move uses it."""
    suggested = Counter(advice.better.cards if advice else ())
    for card in cards:
        yield card, words.CARD_NAMES[card], suggested[card] > 0
        suggested[card] -= 1


def move_list(
    replay: Replay,
    moves: int,
    viewpoint: Viewpoint,
    *,
    describe: Callable[[Turn], SafeString] | None = None,
    marks: Mapping[int, SafeString] | None = None,
) -> SafeString:
    """Render a link to each move, followed by any HTML that `marks` has for that move's number.

    A template loop would be too slow for 2,000 moves.
    """
    describe = describe or partial(words.sentence, names=replay.names, language=get_language())
    marks = marks or {}
    sentences = {turn: describe(turn) for turn in set(replay.turns)}
    tags = {by: render_compact("replays/moved_by.html", {"by": by}) for by in ("", "clock", "bot")}
    query, items = escape(viewpoint.query), []
    for number, (turn, by) in enumerate(zip(replay.turns, replay.moved_by, strict=True), 1):
        tag = tags.get(by, tags["bot"])
        current = ' aria-current="step"' if number == moves else ""
        link = f'<a data-goes href="?move={number}&amp;{query}"{current}>'
        items.append(
            f"<li>{link}<span>{sentences[turn]} {tag}</span></a>{marks.get(number, '')}</li>"
        )
    return SafeString("\n".join(items))
